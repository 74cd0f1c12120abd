# yaml-language-server: $schema=../../schemas/manifest.schema.json
# With no CUDA version given, gpuenv prefers the build on PyPI, which is for CUDA 11.7.
name: torch113
framework: pytorch 1.13.1
