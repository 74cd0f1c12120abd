# yaml-language-server: $schema=../../schemas/recipe.schema.json
# Before 2.0, the package with this name has no compiled operators.
format: 4
kind: extension
name: mmcv
build-requires: [torch, packaging, psutil, setuptools<81]  # Its setup.py imports pkg_resources.
env: {MMCV_WITH_OPS: "1"}
releases:
  - versions: ">=2.0.0rc1"
    checked: variables and requirements, in the source distribution of 2.2.0
