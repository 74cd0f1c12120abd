# yaml-language-server: $schema=../../schemas/recipe.schema.json
# Its wheels pin their PyTorch. The build's settings are for releases and Pythons that have none.
format: 4
kind: extension
name: xformers
build-requires: [torch]
job-memory: 6
releases:
  - {versions: ">=0.0.31", capability: "7.5", cuda: ">=11.8"}
  - {versions: "<0.0.31", capability: "5.0"}
