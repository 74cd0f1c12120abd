# yaml-language-server: $schema=../../schemas/recipe.schema.json
# It compiles its operators at first use, with the environment's nvcc. DS_BUILD_OPS=1 under 'build' does so at once.
format: 4
kind: extension
name: deepspeed
build-requires: [torch, packaging, psutil, py-cpuinfo]
releases:
  - capability: "6.0"
