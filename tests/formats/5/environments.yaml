name: sample
sync: true
pip: [lib]
groups:
  dev: {pip: [tester], env: {MODE: dev}}
environments:
  default: {groups: [dev]}
  serve: {}
  old: {python: "3.8", pip: [lib<2], targets: [cluster]}
targets:
  laptop: {gpus: none}
  cluster: {driver: 535, gpus: [A100]}
tasks:
  train: python train.py
  test: {run: [pytest, -q], needs: [train], env: default, vars: {OUT: $HOME/out}, cwd: tests}
path: [scripts]
vars: {PYTHONPATH: "${GPUENV_PROJECT}/src"}
