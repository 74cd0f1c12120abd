# yaml-language-server: $schema=../../schemas/manifest.schema.json
# `gpuenv create` compiles the CUDA extension in ../extension against the locked PyTorch, for the target's GPUs.
name: extension
framework: pytorch 2.7
python: 3.12
cuda: 12.6
toolkit: full
pip: [numpy, ../extension]
targets:
  lab: {gpus: [T4, RTX 4090]}
