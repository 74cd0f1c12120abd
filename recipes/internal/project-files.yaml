# yaml-language-server: $schema=../../schemas/internal.schema.json
# These lists decide which files of a local project its build gets. In a name, * matches any run of characters.
kind: internal

project-files:
  # Tools leave these behind at any depth, or only at the top of the project. They are never part of the source.
  generated: .git __pycache__ .tox .nox .mypy_cache .pytest_cache *.egg-info
  generated-at-top: build dist

  # An editable installation is built again when a file with one of these extensions or names changes.
  compiled-extensions: .c .cc .cpp .cxx .cu .cuh .h .hh .hpp .inl .pyx .pxd .rs .f90 .cmake
  compiled-names: CMakeLists.txt meson.build Cargo.toml
  # Such files in these directories do not mean that installing the project takes a compiler.
  not-built: test tests testdata doc docs example examples demo demos

  # The remaining lists apply only to files that git does not track.
  # A top-level directory is source if it holds a compiled file, or a file with one of these extensions in any case.
  code-extensions: .py .pyi .pxi .i .f .s .go .js .ts .proto .sh .mk .ac .am .in .so .a
  # A top-level file or directory with one of these names, in any case, is source too.
  customary: >-
    src lib include readme* licen* copying* notice* authors* change* history* version* requirements* constraints*
    *makefile configure meson* cargo.lock package*.json .cargo .git* *.toml *.cfg *.ini *.md *.rst
  # These are left out at any depth. Experiment trackers are listed because their logs hold copies of the code.
  logs-and-secrets: >-
    *.log nohup.out slurm-*.out events.out.tfevents.* wandb mlruns .ipynb_checkpoints .env .env.* .envrc .netrc .pypirc
  # Whatever one of these files mentions by name is source, even if it looks like a log or a secret.
  build-scripts: >-
    pyproject.toml setup.cfg setup.py MANIFEST.in CMakeLists.txt meson.build Makefile Cargo.toml build.rs build.py
    hatch_build.py pdm_build.py backend.py
