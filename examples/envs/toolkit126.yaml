# yaml-language-server: $schema=../../schemas/manifest.schema.json
# This environment has nvcc, the headers and a C++ compiler, without Python.
name: toolkit126
cuda: 12.6
cudnn: 9
nccl: true
toolkit: full
