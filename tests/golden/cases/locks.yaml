# These manifests reach parts of the resolver that the examples do not.

# Targets and platforms.
several-targets:
  manifest: |
    framework: pytorch 2.7
    python: 3.12
    pip: [numpy]
    env: {OMP_NUM_THREADS: "4"}
    targets:
      cluster: {driver: 560, gpus: [A100, V100]}
      laptop: {driver: 570, gpus: [RTX 4070], wsl: true, pip: [tqdm], env: {OMP_NUM_THREADS: "1"}}
      ci: {gpus: none}
  run: [plan, lock]
targets-share-versions:
  manifest: |
    python: 3.12
    pip: [numpy]
    targets:
      old: {glibc: 2.17, gpus: none, pip: [numpy<2.3]}
      new: {glibc: 2.36, gpus: none}
  run: [lock, lock --json]
three-platforms:
  manifest: |
    python: 3.12
    pip: [numpy, tqdm]
    targets:
      linux: {gpus: none}
      arm: {platform: linux-aarch64, gpus: none}
      windows: {platform: win-64, gpus: none}
  run: [lock]
windows-bundles-cuda:
  manifest: |
    framework: pytorch 2.7
    python: 3.12
    cuda: 12.6
    targets:
      desk: {platform: win-64, gpus: [RTX 4070], driver: 560}
  run: [lock]
aarch64-with-wheels:
  manifest: |
    framework: cupy
    targets:
      grace: {platform: linux-aarch64, glibc: 2.34, gpus: [GH200], driver: 580}
  run: [lock]
no-gpu:
  manifest: |
    framework: [jax, onnxruntime]
    targets:
      ci: {gpus: none}
  run: [lock]
no-gpu-and-no-cpu-build:
  manifest: |
    framework: cupy
    targets:
      ci: {gpus: none}
  run: [plan, lock]
nothing-asked:
  manifest: |
    targets:
      ci: {gpus: none}
  run: [lock]

# Where CUDA, cuDNN and NCCL come from.
cuda-from-conda:
  manifest: |
    framework: onnxruntime 1.20
    targets:
      lab: {gpus: [T4], driver: 560}
  run: [lock]
cuda-from-wheels-of-another-framework:
  manifest: |
    framework: [pytorch 2.7, onnxruntime 1.20]
    python: 3.12
    targets:
      lab: {gpus: [A100], driver: 560}
  run: [lock]
cuda-bundled-and-beside:
  manifest: |
    framework: [pytorch 1.12.1, paddle 2.4.0]
    python: 3.10
    cuda: 11.3
    targets:
      lab: {gpus: [A100], driver: 470}
  run: [lock]
cudnn-from-archives:
  manifest: |
    cuda: 10.0
    cudnn: 7.4
    targets:
      lab: {gpus: [V100], driver: 470}
  run: [lock, lock --refresh]
compiler-from-archives:
  manifest: |
    cuda: 11.8
    toolkit: full
    targets:
      lab: {gpus: [A100], driver: 535}
  run: [lock]
compiler-from-wheels:
  manifest: |
    framework: pytorch
    toolkit: full
    targets:
      lab: {gpus: [H100], driver: 580}
  run: [lock]
newer-cuda-for-a-newer-gpu:
  manifest: |
    framework: tensorflow 2.5.0
    python: 3.8
    targets:
      lab: {gpus: [H100], driver: 535}
  run: [lock]

# Recipes.
extension-with-a-recipe:
  manifest: |
    framework: pytorch 2.7
    python: 3.12
    pip: [flash-attn==2.8.3]
    targets:
      lab: {gpus: [A100, H100], driver: 560}
  run: [lock]
framework-under-pip:
  manifest: |
    python: 3.12
    pip: [torchvision==0.22.1]
    targets:
      lab: {gpus: [A100], driver: 560}
  run: [lock]

# Python packages, and conda packages beside them.
conda-provides-numpy:
  manifest: |
    python: 3.12
    conda: [numpy<2]
    pip: [h5py, scipy]
    targets:
      ci: {gpus: none}
  run: [lock]
conda-bound-by-framework:
  manifest: |
    framework: tensorflow 2.5.0
    python: 3.8
    conda: [numpy, protobuf]
    targets:
      lab: {gpus: [A100], driver: 470}
  run: [lock]
conda-backtracks:
  manifest: |
    conda: [python, scipy, openssl 1.1.1*]
    targets:
      ci: {gpus: none}
  run: [lock]
pypi-backtracks:
  manifest: |
    python: 3.12
    pip: [numba, numpy<1.26.3, scipy, requests, idna<3, urllib3<1.26]
    targets:
      ci: {gpus: none}
  run: [lock]
python-follows-wheels:
  manifest: |
    pip: [numpy==1.24.4]
    targets:
      ci: {gpus: none}
  run: [lock]
extras:
  manifest: |
    python: 3.12
    pip: ["requests[socks]", "jinja2[i18n,unknown]", "tqdm; sys_platform == 'win32'"]
    targets:
      ci: {gpus: none}
  run: [lock]
overrides:
  manifest: |
    framework: tensorflow 2.5.0
    python: 3.8
    overrides: [numpy>=1.22, protobuf>=4]
    targets:
      lab: {gpus: [A100], driver: 470}
  run: [lock]
yanked:
  manifest: |
    python: 3.12
    pip: [requests==2.32.0]
    targets:
      ci: {gpus: none}
  run: [lock]
prereleases:
  manifest: |
    python: 3.12
    pip: [numpy]
    prereleases: true
    targets:
      ci: {gpus: none}
  run: [lock]
exclude-newer:
  manifest: |
    conda: [python, numpy]
    pip: [requests]
    exclude-newer: 2023-06-30
    targets:
      ci: {gpus: none}
  run: [lock]

# Locking again. Each lockfile that differs from the one before it is kept, with a number.
relock-and-update:
  - manifest: |
      python: 3.12
      conda: [openssl<3.4]
      pip: [numpy<2, idna<3]
      targets:
        ci: {gpus: none}
    run: [lock, lock, lock --check, lock --refresh]
  - manifest: |
      python: 3.12
      conda: [openssl]
      pip: [numpy, idna, requests]
      targets:
        ci: {gpus: none}
    run: [lock --check, lock, update numpy --no-install, update --no-install]
relock-keeps-the-stack:
  - manifest: |
      framework: tensorflow 2.5.0
      python: 3.8
      cuda: 11.3
      targets:
        lab: {gpus: [A100], driver: 470}
    run: [lock]
  - manifest: |
      framework: tensorflow
      pip: [tqdm]
      targets:
        lab: {gpus: [A100], driver: 470}
    run: [lock, add numpy>=1.22 python==3.8 tensorflow==2.5.0 --no-install]
