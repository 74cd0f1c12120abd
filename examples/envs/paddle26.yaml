# yaml-language-server: $schema=../../schemas/manifest.schema.json
# PyPI's build, which is the one for CUDA 11.8.
name: paddle26
framework: paddlepaddle-gpu 2.6
python: 3.10
