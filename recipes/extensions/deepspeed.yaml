# yaml-language-server: $schema=../../schemas/recipe.schema.json
# DeepSpeed compiles its operators at first use, with the environment's nvcc. With DS_BUILD_OPS=1 under the manifest's
# 'build', it compiles them during installation instead.
format: 4
kind: extension
name: deepspeed
build-requires: [torch, packaging, psutil, py-cpuinfo]
releases:
  - capability: "6.0"
