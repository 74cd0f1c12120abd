# yaml-language-server: $schema=../../schemas/manifest.schema.json
# nvcc, headers and a host compiler, with no Python.
name: toolkit126
cuda: 12.6
cudnn: 9
nccl: true
toolkit: full
