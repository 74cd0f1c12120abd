# yaml-language-server: $schema=../../schemas/recipe.schema.json
# These messages appear when the versions of Python packages do not fit each other.
format: 3
kind: messages
messages:
  - match:
      - "compiled using NumPy 1.x cannot be run in"
      - "_ARRAY_API not found"
      - "numpy.core._multiarray_umath failed to import"
      - "numpy.core.multiarray failed to import"
      - "numpy.core.umath failed to import"
      - "numpy.dtype size changed, may indicate binary incompatibility"
      - "RuntimeError: Numpy is not available"
      - "Unable to convert function return value to a Python type! The signature was"
    cause: python-package-conflict
    rank: root
    means: A package was compiled against another NumPy than the one installed, usually 1 against 2.
    fix: Install numpy<2, or upgrade that package.
  - match: "was removed in the NumPy 2.0 release"
    cause: python-package-conflict
    rank: root
    means: The code uses a name that NumPy 2 has removed.
    fix: Install numpy<2, or upgrade the package that uses the name.
  - match: ["module compiled against API version", "numpy.ndarray size changed, may indicate"]
    cause: python-package-conflict
    rank: root
    means: A package was compiled against a newer NumPy than the one installed.
    fix: Upgrade NumPy as far as the framework allows, or install an older release of that package.
  - match: "module 'numpy' has no attribute '{name}'"
    where: {name: bool int float complex object str long unicode typeDict}
    cause: python-package-conflict
    means: This NumPy has no np.{name}. Version 1.24 removed object, bool, int, float and typeDict.
    fix: Install numpy<1.24, or upgrade the package that uses the name.
  - match: "Cannot convert a symbolic Tensor"
    cause: python-package-conflict
    means: TensorFlow before 2.5 does not go with NumPy 1.20 and later.
    fix: Install numpy<1.20.
  - match: ["Descriptors cannot not be created directly", "Descriptors cannot be created directly"]
    cause: python-package-conflict
    rank: root
    means: The package's generated code is too old for protobuf 4 and later.
    fix: Install protobuf<3.21.
  - match:
      - "cannot import name 'builder' from 'google.protobuf"
      - "cannot import name 'runtime_version' from 'google.protobuf"
      - "Detected incompatible Protobuf Gencode/Runtime versions"
      - "Detected mismatched Protobuf Gencode/Runtime"
    cause: python-package-conflict
    rank: root
    means: protobuf is older than a package's generated code.
    fix: Upgrade protobuf as far as the framework allows, or install an older release of that package.
  - match: "module 'gast' has no attribute"
    cause: python-package-conflict
    means: This gast is too new for TensorFlow's AutoGraph.
    fix: For TensorFlow 1.14 to 2.1, install gast==0.2.2.
  - match: "'str' object has no attribute 'decode'"
    cause: python-package-conflict
    rank: symptom
    means: If a Keras model was being loaded, h5py 3 is too new for it.
    fix: Install h5py<3.
  - match:
      - Another metric with the same name already exists
      - "Keras requires TensorFlow {needed} or higher"
      - "Your currently installed version of Keras is Keras 3"
      - "cannot import name 'dtensor' from 'tensorflow"
      - "No module named 'keras.engine"
      - "No module named 'keras.src"
      - "No module named 'tf_keras'"
      - "is not supported in Keras 3"
    cause: python-package-conflict
    rank: root
    means: Keras is of another release than TensorFlow, or the program expects.
    fix: Up to TensorFlow 2.15, install Keras of the same minor version. Later, for Keras 2 code, install tf-keras and set TF_USE_LEGACY_KERAS=1.
  - match: ["No module named 'tensorflow.contrib'", "module 'tensorflow' has no attribute '{name}'"]
    cause: python-package-conflict
    rank: symptom
    means: The program was written for another TensorFlow, most often for version 1.
    fix: Use tf.compat.v1, or TensorFlow 1.15, which needs Python 3.7 and a GPU before Ampere.
  - match:
      - "No module named 'pkg_resources'"
      - "cannot import name 'packaging' from 'pkg_resources'"
      - "module 'distutils' has no attribute 'version'"
    cause: python-package-conflict
    rank: root
    means: This setuptools has dropped something that the package uses.
    fix: Install setuptools<70; for PyTorch before 1.11, setuptools==59.5.0.
  - match: ["No module named 'distutils'", "No module named 'imp'", "module 'collections' has no attribute '{name}'", "module 'pkgutil' has no attribute 'ImpImporter'"]
    cause: python-mismatch
    means: The package uses something that this Python has removed.
    fix: Use an older Python, or a newer release of the package. setuptools brings distutils back.
  - match:
      - "operator torchvision::nms does not exist"
      - "Couldn't load custom C++ ops"
      - "No such operator torchvision::"
      - "No module named 'torchvision.transforms.functional_tensor'"
      - "No module named 'torch._six'"
      - "cannot import name 'PILLOW_VERSION'"
    cause: python-package-conflict
    rank: root
    means: A package was made for another release of torch, torchvision or Pillow.
    fix: Install torch and torchvision in one command from one index, in the releases that the package names.
  - match:
      - "jaxlib is version {found}, but this version of jax requires"
      - "jaxlib version {found} is newer than and incompatible with jax"
      - "is not compatible with the installed jaxlib version"
      - "Mismatched PJRT plugin PJRT API version"
    cause: python-package-conflict
    rank: root
    means: jax, jaxlib and the CUDA plugin are of different releases.
    fix: Install them in one command, through the extra cuda12 or cuda13 of jax.
  - match: "module 'scipy.linalg' has no attribute 'tril'"
    cause: python-package-conflict
    rank: root
    means: JAX before 0.4.24 uses a function that SciPy 1.13 removed.
    fix: Install scipy<1.13.
  - match: ["{package}=={found} is used but incompatible. Please install {wanted*}", "{package} {found} is incompatible with *. Please use {wanted*}"]
    cause: python-package-conflict
    rank: root
    means: A package checks the version of {package} itself, and refuses {found}.
    fix: Install {wanted}, or another release of the package that refuses it.
  - match: "multiple CuPy packages are installed"
    cause: python-package-conflict
    rank: root
    means: Several builds of CuPy have overwritten each other.
    fix: Uninstall them all, then install the one for your CUDA.
  - match: "Initializing libiomp5*, but found * already initialized"
    cause: python-package-conflict
    means: Two packages each bring their own OpenMP, often conda's NumPy and pip's PyTorch.
    fix: Install both with the same tool.
  - match: ["EOFError: marshal data too short", "ValueError: bad marshal data"]
    cause: files-damaged
    rank: root
    means: A file of Python's bytecode is damaged, often by a power failure or a full disk.
    fix: Run 'gpuenv create --rebuild'. Outside gpuenv, delete the package's __pycache__ directories.
