# yaml-language-server: $schema=../../schemas/manifest.schema.json
# This environment has only the CUDA and cuDNN libraries, without Python.
name: toolkit113
cuda: 11.3
cudnn: 8.2.0.53
