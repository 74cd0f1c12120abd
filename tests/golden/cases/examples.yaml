# Each manifest of examples/envs is planned and locked. The flags describe the whole machine, so the host does not count.
cupy:
  run:
    - plan -f examples/envs/cupy.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 4090' --driver 580
    - plan -f examples/envs/cupy.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 4090' --driver 580 --json
    - lock -f examples/envs/cupy.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 4090' --driver 580
extension:
  run:
    - plan -f examples/envs/extension.yaml
    - plan -f examples/envs/extension.yaml --json
    - lock -f examples/envs/extension.yaml
hello:
  run:
    - plan -f examples/envs/hello.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
    - plan -f examples/envs/hello.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580 --json
    - lock -f examples/envs/hello.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
jax:
  run:
    - plan -f examples/envs/jax.yaml --platform linux-64 --glibc 2.28 --gpu H100 --driver 580
    - plan -f examples/envs/jax.yaml --platform linux-64 --glibc 2.28 --gpu H100 --driver 580 --json
    - lock -f examples/envs/jax.yaml --platform linux-64 --glibc 2.28 --gpu H100 --driver 580
onnxruntime:
  run:
    - plan -f examples/envs/onnxruntime.yaml --platform linux-64 --glibc 2.28 --gpu L4 --driver 580
    - plan -f examples/envs/onnxruntime.yaml --platform linux-64 --glibc 2.28 --gpu L4 --driver 580 --json
    - lock -f examples/envs/onnxruntime.yaml --platform linux-64 --glibc 2.28 --gpu L4 --driver 580
paddle240-cuda112:
  run:
    - plan -f examples/envs/paddle240-cuda112.yaml --platform linux-64 --glibc 2.28 --gpu V100 --driver 470
    - plan -f examples/envs/paddle240-cuda112.yaml --platform linux-64 --glibc 2.28 --gpu V100 --driver 470 --json
    - lock -f examples/envs/paddle240-cuda112.yaml --platform linux-64 --glibc 2.28 --gpu V100 --driver 470
paddle26:
  run:
    - plan -f examples/envs/paddle26.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 535
    - plan -f examples/envs/paddle26.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 535 --json
    - lock -f examples/envs/paddle26.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 535
paddle260-cuda112:
  run:
    - plan -f examples/envs/paddle260-cuda112.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 470
    - plan -f examples/envs/paddle260-cuda112.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 470 --json
    - lock -f examples/envs/paddle260-cuda112.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 470
pytorch:
  run:
    - plan -f examples/envs/pytorch.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
    - plan -f examples/envs/pytorch.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580 --json
    - lock -f examples/envs/pytorch.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
tensorflow:
  run:
    - plan -f examples/envs/tensorflow.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
    - plan -f examples/envs/tensorflow.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580 --json
    - lock -f examples/envs/tensorflow.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 580
tf114:
  run:
    - plan -f examples/envs/tf114.yaml --platform linux-64 --glibc 2.28 --gpu V100 --driver 470
    - plan -f examples/envs/tf114.yaml --platform linux-64 --glibc 2.28 --gpu V100 --driver 470 --json
    - lock -f examples/envs/tf114.yaml --platform linux-64 --glibc 2.28 --gpu V100 --driver 470
tf25:
  run:
    - plan -f examples/envs/tf25.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 470
    - plan -f examples/envs/tf25.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 470 --json
    - lock -f examples/envs/tf25.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 470
toolkit112:
  run:
    - plan -f examples/envs/toolkit112.yaml --platform linux-64 --glibc 2.28 --gpu T4 --driver 470
    - plan -f examples/envs/toolkit112.yaml --platform linux-64 --glibc 2.28 --gpu T4 --driver 470 --json
    - lock -f examples/envs/toolkit112.yaml --platform linux-64 --glibc 2.28 --gpu T4 --driver 470
toolkit113:
  run:
    - plan -f examples/envs/toolkit113.yaml --platform linux-64 --glibc 2.28 --gpu T4 --driver 470
    - plan -f examples/envs/toolkit113.yaml --platform linux-64 --glibc 2.28 --gpu T4 --driver 470 --json
    - lock -f examples/envs/toolkit113.yaml --platform linux-64 --glibc 2.28 --gpu T4 --driver 470
toolkit126:
  run:
    - plan -f examples/envs/toolkit126.yaml --platform linux-64 --glibc 2.28 --gpu H100 --driver 560
    - plan -f examples/envs/toolkit126.yaml --platform linux-64 --glibc 2.28 --gpu H100 --driver 560 --json
    - lock -f examples/envs/toolkit126.yaml --platform linux-64 --glibc 2.28 --gpu H100 --driver 560
torch112-cuda113:
  run:
    - plan -f examples/envs/torch112-cuda113.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 470
    - plan -f examples/envs/torch112-cuda113.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 470 --json
    - lock -f examples/envs/torch112-cuda113.yaml --platform linux-64 --glibc 2.28 --gpu 'RTX 3090' --driver 470
torch113:
  run:
    - plan -f examples/envs/torch113.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 535
    - plan -f examples/envs/torch113.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 535 --json
    - lock -f examples/envs/torch113.yaml --platform linux-64 --glibc 2.28 --gpu A100 --driver 535
