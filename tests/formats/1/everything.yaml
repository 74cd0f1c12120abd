name: everything
framework: [toy 1]
python: ">=3.8,<3.9"
cuda: 11.2
cudnn: true
nccl: false
toolkit: runtime
pip: [{name: "old[fast]>=1; os_name == 'posix'", source: corp}]
conda: ["conda-forge::tool >=1"]
env: {COLOUR: "red and blue"}
targets:
  cluster: {platform: linux-64, driver: 470.57.02, glibc: 2.17, gpus: [A100, "7.0", Toy 9], pip: [protobuf]}
  ci: {gpus: none, conda: [tool], env: {CI: "1"}}
sources: {corp: }
recipes: recipes
exclude-newer: 2026-12-25
overrides: [protobuf<4]
build: {old: {isolation: true, env: {FLAVOUR: mint}}}
