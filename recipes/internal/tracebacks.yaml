# yaml-language-server: $schema=../../schemas/internal.schema.json
# These rules say what a Python exception blames, while its frames say which package's code failed. The first rule that
# matches the exception counts. docs/diagnosis.md describes the patterns, 'where' and the reasoning.
#
# 'blames' is one of these:
#   package: the package that 'package' names, or Python
#   module: the package that has {module}
#   missing-module: the same, unless no package has {module}
#   missing-package: nothing, but {package} is not installed
#   library: nothing, but the shared library or the program {library} is missing
#   callee: the package that the failing line calls
#   newer-python: the failing package, which is written for a later Python
#   gpu, display, network: nothing, but the code wants this of the machine
#   nothing: no package, since another check or a known message explains it
# 'age' says whether the culprit is too new or too old, and 'bound' gives its versions that do not fail so. The pattern
# 'code' must match the failing line. A rule with 'printed' matches what an import prints without raising.
kind: internal

tracebacks:
  - blames: gpu
    match:
      - "libcuda.so*: cannot open shared object file"
      - "libnvidia-*: cannot open shared object file"
      - Found no NVIDIA driver
      - No CUDA GPUs are available
      - no CUDA-capable device
      - CUDA driver version is insufficient
      - CUDA driver library cannot be found
      - NVML Shared Library Not Found
      - "0 active drivers"
      - "libcuda.so cannot found"
      - CUDA_HOME does not exist
      - CUDA_HOME environment variable is not set
      - "No such file or directory: '*nvidia-smi'"
      - "No such file or directory: '*/nvcc'"
      - cannot find any NVIDIA GPU
      - Unknown compute capability
      - "CUDA is not available"
      - "only works on NVIDIA"
      - "requires a GPU"
      - "requires a CUDA"
  - blames: display
    match:
      - "KeyError: 'DISPLAY'"
      - "no $DISPLAY environment variable"
      - "connect to display"
      - "cannot open display"
      - "Bad display name"
      - "failed to acquire X connection"
      - NoSuchDisplayException
      - "as 'headless' is currently running"
  - blames: network
    match: the imports check does not use the network

  - {blames: package, package: torch, match: ["libtorch*: cannot open shared object", "libc10*: cannot open shared object"]}
  - {blames: library, match: ["{library}: cannot open shared object file", "cannot load library '{library}'"]}
  - {blames: library, library: libsndfile.so.1, match: sndfile library not found}
  - {blames: library, library: libportaudio.so.2, match: PortAudio library not found}
  - {blames: library, library: libmagic.so.1, match: failed to find libmagic}
  - {blames: library, library: libzbar.so.0, match: Unable to find zbar shared library}
  - {blames: library, library: libmpi.so.12, match: cannot load MPI library}
  - {blames: library, library: libGLU.so.1, match: 'Library "GLU" not found'}
  - {blames: library, library: libGL.so.1, match: 'Library "GL" not found'}
  - {blames: library, library: git, match: Bad git executable}
  - blames: library
    library: ffmpeg
    match:
      - ffmpeg or ffprobe could not be found
      - No ffmpeg exe could be found
      - "No such file or directory: 'ffmpeg'"
      - "No such file or directory: 'ffprobe'"

  - blames: package
    package: numpy
    age: too-new
    bound: <2
    match:
      - compiled using NumPy 1.x cannot be run in
      - _ARRAY_API not found
      - "numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88"
      - was removed in the NumPy 2.0 release
  - blames: package
    package: numpy
    age: too-new
    bound: <2.6
    match: "'builtin_function_or_method' object has no attribute '_tf_api_names'"
  - {blames: package, package: numpy, age: too-new, bound: <2, printed: true, match: "Failed to initialize NumPy: _ARRAY_API not found"}
  - blames: package
    package: numpy
    age: too-old
    match: [module compiled against API version, "numpy.ndarray size changed", "numpy.ufunc size changed", "No module named 'numpy._core"]
  - blames: package
    package: numpy
    match: ["numpy.dtype size changed", "numpy.dtype has the wrong size", "numpy.core.* failed to import", "numpy._core.* failed to import"]
  - blames: package
    package: numpy
    age: too-new
    bound: <1.24
    match: "module 'numpy' has no attribute '{name}'"
    where: {name: bool int float complex object str long unicode typeDict}
  - blames: package
    package: protobuf
    age: too-new
    bound: <3.21
    match: [Descriptors cannot not be created directly, Descriptors cannot be created directly]
  - blames: package
    package: protobuf
    age: too-old
    match:
      - "cannot import name 'builder' from 'google.protobuf"
      - "cannot import name 'runtime_version' from 'google.protobuf"
      - Detected incompatible Protobuf Gencode/Runtime versions
  - {blames: package, package: setuptools, age: too-new, bound: <81, match: "No module named 'pkg_resources'"}
  - {blames: package, package: setuptools, age: too-new, bound: <70, match: "cannot import name 'packaging' from 'pkg_resources'"}
  - {blames: package, package: setuptools, age: too-new, bound: <59.6, match: "module 'distutils' has no attribute 'version'"}
  - {blames: package, package: mkl, age: too-new, bound: <2024.1, match: "undefined symbol: iJIT_"}
  - blames: package
    package: torch
    match:
      - "undefined symbol: _ZN*2at"
      - "undefined symbol: _Z*3c10"
      - "undefined symbol: _Z*5torch"
      - "undefined symbol: _Z*6caffe2"
      - "undefined symbol: torch_"
      - "undefined symbol: aoti_torch"
      - "operator torchvision::nms does not exist"
  - {blames: package, package: tensorflow, match: ["undefined symbol: _Z*10tensorflow", "undefined symbol: _Z*3tsl"]}
  - {blames: package, package: torch, age: too-old, bound: ">={version}", printed: true, match: "Disabling PyTorch because PyTorch >= {version} is required"}

  - {blames: package, package: python, age: too-new, bound: <3.7, match: "SyntaxError: ", code: "*async*=*"}
  - {blames: package, package: python, age: too-new, bound: <3, match: "SyntaxError: Missing parentheses in call to"}
  - blames: package
    package: python
    age: too-new
    bound: <3.10
    match: ["module 'collections' has no attribute '{name}'", "cannot import name '{name}' from 'collections'"]
    where: {name: "*Mapping *Set *Sequence *View Iterable Iterator Callable Hashable Sized Container Generator"}
  - blames: package
    package: python
    age: too-new
    bound: <3.11
    match:
      - "module 'inspect' has no attribute '*argspec'"
      - "cannot import name '*argspec' from 'inspect'"
      - "module 'asyncio' has no attribute 'coroutine'"
      - "mutable default * is not allowed: use default_factory"
      - global flags not at the start of the expression
  - blames: package
    package: python
    age: too-new
    bound: <3.12
    match: ["No module named '{module}'"]
    where: {module: imp distutils distutils.* asyncore asynchat smtpd}
  - blames: package
    package: python
    age: too-new
    bound: <3.12
    match:
      - "module 'pkgutil' has no attribute 'ImpImporter'"
      - "object has no attribute 'find_module'"
      - "has no attribute 'SafeConfigParser'"
      - "No module named '*.six.moves'"
  - blames: package
    package: python
    age: too-new
    bound: <3.13
    match: "No module named '{module}'"
    where: {module: aifc audioop pyaudioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nntplib pipes sndhdr sunau telnetlib uu xdrlib}
  - blames: package
    package: python
    age: too-new
    bound: <3.14
    match: ["module 'ast' has no attribute '{name}'", "cannot import name '{name}' from 'ast'", "module 'pkgutil' has no attribute '{name}'"]
    where: {name: Num Str Bytes NameConstant Ellipsis find_loader get_loader}
  - blames: newer-python
    match: "No module named '{module}'"
    where: {module: contextvars dataclasses graphlib importlib.metadata importlib.resources* tomllib zoneinfo}
  - blames: newer-python
    match:
      - "SyntaxError: "
      - "'type' object is not subscriptable"
      - "'ABCMeta' object is not subscriptable"
      - "unsupported operand type(s) for |: '*type"
      - "unsupported operand type(s) for |: '*GenericAlias'"
      - "cannot import name '*' from 'typing' "
      - "cannot import name '*' from 'functools' "
      - "module 'typing' has no attribute"
      - "module 'functools' has no attribute"
      - "dataclass() got an unexpected keyword argument"
  - {blames: package, package: python, match: ["undefined symbol: _Py", "undefined symbol: Py"]}
  - {blames: nothing, match: ["undefined symbol: ", "version `*' not found", executable stack, invalid ELF header, file too short]}

  - blames: package
    package: "{package}"
    age: too-old
    bound: ">={version}"
    match:
      - "requires {package} {version} or higher"
      - "requires {package} {version} or later"
      - "requires {package} {version} or newer"
      - "requires {package} version {version} or"
      - "requires version '{version}' or newer of '{package}'"
  - {blames: package, package: "{package}", age: too-new, bound: "<={version}.999", match: "needs {package} {version} or less"}
  - blames: missing-package
    match: ["No package metadata was found for {package}", "The '{package}*' distribution was not found"]
  - {blames: missing-module, match: ["No module named '{module}'", "No module named {module}"]}
  - blames: module
    match:
      - "cannot import name '{name}' from '{module}'"
      - "cannot import name '{name}' from partially initialized module '{module}'"
      - "module '{module}' has no attribute '{name}'"
      - "module {module} has no attribute {name}"
  - blames: callee
    match:
      - got an unexpected keyword argument
      - got multiple values for
      - "missing * required * argument"
      - "positional argument* but * given"
      - "cannot import name"
