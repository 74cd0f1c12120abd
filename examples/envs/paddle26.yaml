# yaml-language-server: $schema=../../schemas/manifest.schema.json
# With no CUDA version given, gpuenv prefers the build on PyPI, which is for CUDA 11.8.
name: paddle26
framework: paddlepaddle-gpu 2.6
python: 3.10
