# No manifest here has a solution.

# The recipes rule these out, so plan refuses them too.
driver-too-old:
  manifest: |
    framework: pytorch 2.7
    targets:
      lab: {gpus: [V100], driver: 440}
  run: &commands [plan, lock, lock --json]
driver-too-old-for-cuda:
  manifest: |
    framework: pytorch
    cuda: 13.0
    targets:
      lab: {gpus: [A100], driver: 535}
  run: *commands
gpu-too-old:
  manifest: |
    framework: pytorch 2.7
    targets:
      lab: {gpus: [K40], driver: 470}
  run: *commands
gpu-too-new:
  manifest: |
    framework: tensorflow-gpu 1.14
    python: 3.6
    cuda: 10.0
    cudnn: 7.6
    targets:
      lab: {gpus: [RTX 3090], driver: 535}
  run: *commands
gpu-too-new-for-pytorch:
  manifest: |
    framework: pytorch 1.13.1
    targets:
      lab: {gpus: [RTX 5090], driver: 580}
  run: *commands
gpus-too-far-apart:
  manifest: |
    framework: pytorch
    targets:
      lab: {gpus: [K80, B200], driver: 580}
  run: *commands
python-too-new:
  manifest: |
    framework: tensorflow 2.5
    python: 3.12
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
python-too-old:
  manifest: |
    framework: jax 0.6
    python: 3.8
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
glibc-too-old:
  manifest: |
    framework: pytorch 2.7
    targets:
      lab: {gpus: [A100], driver: 580, glibc: 2.17}
  run: *commands
cuda-against-framework:
  manifest: |
    framework: tensorflow 2.4
    cuda: 12.2
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
cuda-against-cudnn:
  manifest: |
    cuda: 12.6
    cudnn: 7.6
    targets:
      lab: {gpus: [V100], driver: 580}
  run: *commands
cudnn-against-framework:
  manifest: |
    framework: tensorflow 2.10
    cudnn: 9
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
nccl-against-framework:
  manifest: |
    framework: pytorch 2.5
    nccl: 2.8
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
cuda-turned-off:
  manifest: |
    framework: tensorflow 2.5
    cuda: false
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
two-frameworks:
  manifest: |
    framework: [tensorflow 2.5, pytorch 2.7]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
two-frameworks-on-cudnn:
  manifest: |
    framework: [tensorflow 2.15, pytorch 2.5]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
platform:
  manifest: |
    framework: tensorflow 2.15
    targets:
      lab: {platform: win-64, gpus: [RTX 4070], driver: 560}
  run: *commands
extension-gpu-too-old:
  manifest: |
    framework: pytorch 2.7
    pip: [flash-attn]
    targets:
      lab: {gpus: [V100], driver: 580}
  run: *commands
companion:
  manifest: |
    framework: pytorch 2.7
    pip: [torchvision==0.15.2]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
second-target:
  manifest: |
    framework: tensorflow 1.15
    targets:
      lab: {gpus: [V100], driver: 470}
      desk: {gpus: [RTX 4090], driver: 550}
  run: *commands

# Most of these show only in the packages of an index.
pypi-direct:
  manifest: |
    python: 3.12
    pip: [requests==2.31.0, urllib3<1.21]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
pypi-range:
  manifest: |
    python: 3.12
    pip: ["requests>=2.30,<2.33", "idna<2.5"]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
pypi-against-framework:
  manifest: |
    framework: tensorflow 2.5.0
    python: 3.8
    pip: [numpy>=1.22]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
pypi-against-recipe:
  manifest: |
    framework: tensorflow 2.5.0
    python: 3.8
    pip: [protobuf>=4]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
pypi-against-nvidia-wheel:
  manifest: |
    framework: pytorch 2.7.1
    python: 3.12
    cuda: 12.6
    pip: [nvidia-cublas-cu12==12.1.3.1]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
pypi-python:
  manifest: |
    python: 3.8
    pip: [numpy>=2]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
pypi-glibc:
  manifest: |
    python: 3.12
    pip: [triton==3.3.1]
    targets:
      lab: {gpus: [A100], driver: 580, glibc: 2.17}
  run: *commands
pypi-platform:
  manifest: |
    python: 3.12
    pip: [triton==3.3.1]
    targets:
      lab: {platform: win-64, gpus: none}
  run: *commands
# A directory without packages is the index here, so that recording does not ask PyPI for an invented name.
pypi-missing-package:
  manifest: |
    python: 3.12
    pip: [{name: trainer, source: wheels}]
    sources: {wheels: ./examples}
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
pypi-missing-version:
  manifest: |
    python: 3.12
    pip: [numpy==1.26.9]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
framework-missing-version:
  manifest: |
    framework: tensorflow 2.5.9
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
conda-direct:
  manifest: |
    python: 3.12
    conda: [openssl 1.1.1*]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
conda-against-cuda:
  manifest: |
    cuda: 11.2
    cudnn: 8.1
    conda: [cudatoolkit 10.2.*]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
conda-glibc:
  manifest: |
    python: 3.13
    targets:
      lab: {gpus: none, glibc: 2.12}
  run: *commands
conda-missing-package:
  manifest: |
    conda: [cudatoolkitt]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
conda-missing-version:
  manifest: |
    conda: [openssl 2.5.*]
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
python-missing-version:
  manifest: |
    python: 3.12.99
    targets:
      lab: {gpus: [A100], driver: 580}
  run: *commands
cuda-on-no-source:
  manifest: |
    cuda: 9.0
    targets:
      lab: {gpus: [V100], driver: 470}
  run: *commands
