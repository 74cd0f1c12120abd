# yaml-language-server: $schema=../../schemas/manifest.schema.json
# A small environment without a GPU stack: Python from conda-forge, and NumPy from PyPI.
name: hello
python: 3.12
pip: [numpy]
