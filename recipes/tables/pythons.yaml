# yaml-language-server: $schema=../../schemas/recipe.schema.json
# `gpuenv plan` chooses from these versions of Python. `gpuenv lock` takes those that the conda channel has instead.
format: 2
kind: tables
pythons: ["2.7", "3.5", "3.6", "3.7", "3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
