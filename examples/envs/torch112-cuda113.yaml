# yaml-language-server: $schema=../../schemas/manifest.schema.json
# 1.12.1+cu113, from PyTorch's own index.
name: torch112-cuda113
framework: pytorch 1.12.1
cuda: 11.3
