name: places
cuda: 11.2
cudnn: {file: cudnn-11.2-linux-x64-v8.1.0.77.tgz}
toolkit: full
pip:
  - ./ext
  - -e ./tool
  - app-1.0-py3-none-any.whl
  - lib @ git+https://git.example/lib@main#subdirectory=py
build: {ext: {isolation: false}}
targets:
  lab: {gpus: [A100]}
