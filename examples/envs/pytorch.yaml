# yaml-language-server: $schema=../../schemas/manifest.schema.json
# gpuenv chooses the newest PyTorch release that fits the machine, and takes CUDA from NVIDIA's wheels.
name: pytorch
framework: pytorch
pip: [torchvision]
