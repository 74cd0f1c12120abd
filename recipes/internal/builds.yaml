# yaml-language-server: $schema=../../schemas/internal.schema.json
# These facts are about building a wheel inside an environment, where it can be compiled against the framework.
kind: internal

# A row is a framework's helper for compiling extensions. A project whose setup.py contains one of the texts under
# 'imports' is built inside the environment, and needs the packages under 'requires' although it seldom says so.
extension-helpers:
  - {imports: [torch.utils.cpp_extension, torch.utils import cpp_ext], requires: torch ninja}
  - {imports: [paddle.utils.cpp_extension]}

# These have CUDA sources and name such a helper, but compile nothing unless a variable asks for it. They are built in
# isolation, and so need no nvcc.
not-extensions: basicsr

# A row is a pattern for a project's build-backend, and the packages that the backend needs without declaring them.
# A backend with 'ignores-setup-py' does not get the packages of an extension helper.
backends:
  - {backend: setuptools*, requires: wheel}
  - {backend: scikit_build*, requires: cmake ninja, ignores-setup-py: true}

# The environment's packages with these names affect the compiled code, so a change to one of them calls for a new
# build. The frameworks, the components, the toolkit and the build's own requirements always do. Editing these lists
# changes the keys of the wheels in users' stores, which are then built again.
abi-packages:
  conda: gxx sysroot_*
  pypi: numpy
