# yaml-language-server: $schema=../../schemas/manifest.schema.json
# conda-forge has neither this nvcc nor this NCCL, so those come from NVIDIA's archives.
name: toolkit112
cuda: 11.2
cudnn: 8.4.1
nccl: 2.15.5
toolkit: full
