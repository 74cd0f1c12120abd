# yaml-language-server: $schema=../../schemas/recipe.schema.json
# The wheels of xformers pin their PyTorch themselves. The build settings are for releases and Pythons without a wheel.
format: 4
kind: extension
name: xformers
build-requires: [torch]
job-memory: 6
releases:
  - {versions: ">=0.0.31", capability: "7.5", cuda: ">=11.8"}
  - {versions: "<0.0.31", capability: "5.0"}
