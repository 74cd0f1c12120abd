# yaml-language-server: $schema=../../schemas/manifest.schema.json
# This small environment has no GPU stack. Python comes from conda-forge, and NumPy comes from PyPI.
name: hello
python: 3.12
pip: [numpy]
