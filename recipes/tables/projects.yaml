# yaml-language-server: $schema=../../schemas/recipe.schema.json
# A row gives the PyPI name of the Python package that a conda package installs, where the two names differ.
format: 1
kind: tables
projects:
  brotli-python: brotli
  dask-core: dask
  matplotlib-base: matplotlib
  msgpack-python: msgpack
  py-opencv: opencv-python
  py-xgboost: xgboost
  pyqt: pyqt5
  pytables: tables
  python-build: build
  python-duckdb: duckdb
  python-fastjsonschema: fastjsonschema
  python-flatbuffers: flatbuffers
  python-graphviz: graphviz
  python-tzdata: tzdata
  python-xxhash: xxhash
  pytorch: torch
  seaborn-base: seaborn
