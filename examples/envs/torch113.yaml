# yaml-language-server: $schema=../../schemas/manifest.schema.json
# PyPI's build, which is the one for CUDA 11.7.
name: torch113
framework: pytorch 1.13.1
