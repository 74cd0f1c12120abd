# yaml-language-server: $schema=../../schemas/manifest.schema.json
# The CUDA version selects the build 1.12.1+cu113, which comes from PyTorch's own index.
name: torch112-cuda113
framework: pytorch 1.12.1
cuda: 11.3
