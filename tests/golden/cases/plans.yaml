# Plans come from the recipes alone. The flags describe the whole machine, so the host does not count.
pytorch-pascal:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu 'GTX 1080 Ti' --driver 580
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu 'GTX 1080 Ti' --driver 580 --json
pytorch-kepler:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu K80 --driver 470
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu K80 --driver 470 --json
pytorch-blackwell:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu 'RTX 5090' --driver 570
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu 'RTX 5090' --driver 570 --json
pytorch-driver-525:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu A100 --driver 525
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu A100 --driver 525 --json
pytorch-mixed-gpus:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu V100 --gpu B200 --driver 580
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu V100 --gpu B200 --driver 580 --json
pytorch-old-glibc:
  run:
    - plan pytorch --platform linux-64 --glibc 2.17 --gpu A100 --driver 535
    - plan pytorch --platform linux-64 --glibc 2.17 --gpu A100 --driver 535 --json
pytorch-windows:
  run:
    - plan pytorch --platform win-64 --gpu 'RTX 4070' --driver 560
    - plan pytorch --platform win-64 --gpu 'RTX 4070' --driver 560 --json
pytorch-wsl:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --wsl --gpu 'RTX 4070' --driver 560
    - plan pytorch --platform linux-64 --glibc 2.28 --wsl --gpu 'RTX 4070' --driver 560 --json
pytorch-aarch64:
  run:
    - plan pytorch --platform linux-aarch64 --glibc 2.34 --gpu GH200 --driver 580
    - plan pytorch --platform linux-aarch64 --glibc 2.34 --gpu GH200 --driver 580 --json
pytorch-cuda-118:
  run:
    - plan pytorch --cuda 11.8 --platform linux-64 --glibc 2.28 --gpu T4 --driver 535
    - plan pytorch --cuda 11.8 --platform linux-64 --glibc 2.28 --gpu T4 --driver 535 --json
pytorch-python-38:
  run:
    - plan pytorch --python 3.8 --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
    - plan pytorch --python 3.8 --platform linux-64 --glibc 2.28 --gpu A100 --driver 580 --json
pytorch-unknown-release:
  run:
    - plan pytorch 9.0 --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
    - plan pytorch 9.0 --platform linux-64 --glibc 2.28 --gpu A100 --driver 580 --json
pytorch-unknown-gpu:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu Z9000 --driver 580
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu Z9000 --driver 580 --json
pytorch-no-gpu:
  run:
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu none
    - plan pytorch --platform linux-64 --glibc 2.28 --gpu none --json
tensorflow-driver-470:
  run:
    - plan tensorflow --platform linux-64 --glibc 2.28 --gpu V100 --driver 470
    - plan tensorflow --platform linux-64 --glibc 2.28 --gpu V100 --driver 470 --json
tensorflow-ptx-only:
  run:
    - plan tensorflow 2.5 --platform linux-64 --glibc 2.28 --gpu H100 --driver 535
    - plan tensorflow 2.5 --platform linux-64 --glibc 2.28 --gpu H100 --driver 535 --json
tensorflow-blackwell:
  run:
    - plan tensorflow --platform linux-64 --glibc 2.28 --gpu 'RTX 5090' --driver 580
    - plan tensorflow --platform linux-64 --glibc 2.28 --gpu 'RTX 5090' --driver 580 --json
tensorflow-1:
  run:
    - plan tensorflow 1.15 --platform linux-64 --glibc 2.28 --gpu T4 --driver 440
    - plan tensorflow 1.15 --platform linux-64 --glibc 2.28 --gpu T4 --driver 440 --json
tensorflow-windows:
  run:
    - plan tensorflow --platform win-64 --gpu 'RTX 3060' --driver 560
    - plan tensorflow --platform win-64 --gpu 'RTX 3060' --driver 560 --json
jax-driver-535:
  run:
    - plan jax --platform linux-64 --glibc 2.28 --gpu A100 --driver 535
    - plan jax --platform linux-64 --glibc 2.28 --gpu A100 --driver 535 --json
jax-cuda-11:
  run:
    - plan jax --cuda 11 --platform linux-64 --glibc 2.28 --gpu V100 --driver 470
    - plan jax --cuda 11 --platform linux-64 --glibc 2.28 --gpu V100 --driver 470 --json
paddle-hopper:
  run:
    - plan paddle --platform linux-64 --glibc 2.28 --gpu H100 --driver 560
    - plan paddle --platform linux-64 --glibc 2.28 --gpu H100 --driver 560 --json
paddle-known-problem:
  run:
    - plan paddle 2.5.1 --platform linux-64 --glibc 2.28 --gpu A100 --driver 535
    - plan paddle 2.5.1 --platform linux-64 --glibc 2.28 --gpu A100 --driver 535 --json
onnxruntime-cudnn-8:
  run:
    - plan onnxruntime --cudnn 8 --platform linux-64 --glibc 2.28 --gpu T4 --driver 535
    - plan onnxruntime --cudnn 8 --platform linux-64 --glibc 2.28 --gpu T4 --driver 535 --json
cupy-kepler:
  run:
    - plan cupy --platform linux-64 --glibc 2.28 --gpu K80 --driver 470
    - plan cupy --platform linux-64 --glibc 2.28 --gpu K80 --driver 470 --json
pytorch-with-tensorflow:
  run:
    - plan pytorch tensorflow --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
    - plan pytorch tensorflow --platform linux-64 --glibc 2.28 --gpu A100 --driver 580 --json
pytorch-with-jax-and-cupy:
  run:
    - plan pytorch jax cupy --platform linux-64 --glibc 2.28 --gpu H100 --driver 560
    - plan pytorch jax cupy --platform linux-64 --glibc 2.28 --gpu H100 --driver 560 --json
toolkit-alone:
  run:
    - plan --cuda 11.8 --cudnn 8 --nccl 2 --platform linux-64 --glibc 2.28 --gpu A100 --driver 535
    - plan --cuda 11.8 --cudnn 8 --nccl 2 --platform linux-64 --glibc 2.28 --gpu A100 --driver 535 --json
refused-gpu-too-new:
  run:
    - plan tensorflow 1.14 --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 535
    - plan tensorflow 1.14 --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 535 --json
refused-driver:
  run:
    - plan jax 0.6 --platform linux-64 --glibc 2.28 --gpu V100 --driver 450
    - plan jax 0.6 --platform linux-64 --glibc 2.28 --gpu V100 --driver 450 --json
refused-platform:
  run:
    - plan jax --platform win-64 --gpu 'RTX 4070' --driver 560
    - plan jax --platform win-64 --gpu 'RTX 4070' --driver 560 --json
