# yaml-language-server: $schema=../../schemas/recipe.schema.json
# These messages come from pip and conda, while they install packages.
format: 3
kind: messages
messages:
  - match: ["Could not fetch URL", "after connection broken by", "CERTIFICATE_VERIFY_FAILED", "CondaHTTPError"]
    cause: network
    rank: root
    means: The index could not be reached, so any package seems not to exist.
    fix: Check the index's URL, the proxy and the certificates.
  - match: &not_found "Could not find a version that satisfies the requirement {requirement*} (from versions:{offered*})"
    where: {python_fits: "no"}
    cause: python-mismatch
    rank: root
    means: "{requirement} has no wheel for Python {python}."
    fix: Use Python {pythons}, or another release.
  - match: *not_found
    where: {other_labels: "*"}
    cause: cuda-mismatch
    rank: root
    means: "{requirement} was never built for that CUDA."
    fix: "Its builds are: {other_labels}."
  - match: *not_found
    where: {label: "*", vendor_index: "yes"}
    unless: {offered: "*+* *.post* none"}
    cause: platform-unsupported
    rank: root
    means: The framework's own index offers this machine no CUDA build of any release, as on macOS.
    fix: Leave out {label}, or use Linux or Windows on x86-64.
  - match: *not_found
    where: {label: "*"}
    unless: {offered: "*+* *.post*", vendor_index: "yes"}
    cause: index-missing
    rank: root
    means: Builds with a label such as {label} are on the framework's own index, and pip looked elsewhere.
    fix: ["Give pip that index with --extra-index-url.", "'gpuenv plan {recipe}' names it."]
  - match: *not_found
    where: {python_fits: "yes"}
    cause: platform-unsupported
    rank: root
    means: "{requirement} has wheels for Python {python}, but none for this system."
    fix: It needs a 64-bit Python on Linux with glibc, or on Windows. An old pip or glibc also hides wheels.
  - match: *not_found
    where: {recipe: "*"}
    cause: python-mismatch
    rank: root
    means: "{requirement} has no wheel for this Python. Old releases lack new Pythons, and a new Python waits months for wheels."
    fix: ["Use Python {pythons}.", "'gpuenv plan {recipe}' names a Python that works. It must be a 64-bit one."]
  - match: *not_found
    where: {project: "nvidia-* triton tensorrt*"}
    cause: platform-unsupported
    means: "{requirement} has no wheel for this system or Python. Many of NVIDIA's are for Linux alone."
    fix: Use Linux or WSL 2, or leave the requirement out on this system.
  - match: *not_found
    cause: python-mismatch
    rank: symptom
    means: The index has no {requirement} for this Python and system, or none at all.
    fix: Check its name and version, and which Pythons it has wheels for.
  - match: ["requires a different Python: {python} not in '{pythons*}'", "requires Python '{pythons*}' but the running Python is {python}"]
    cause: python-mismatch
    rank: root
    means: The package does not run on Python {python}.
    fix: Use Python {pythons}, or another release of the package.
  - match: ["is not a supported wheel on this platform", "has no wheels with a matching Python ABI tag"]
    cause: python-mismatch
    means: The wheel is for another Python, or for another system. The tags in its name say which.
    fix: Take the wheel whose tags 'pip debug --verbose' lists, or upgrade an old pip.
  - match: ['The "tensorflow-gpu" package has been removed']
    cause: python-package-conflict
    rank: root
    means: tensorflow-gpu 2.12 is an empty package that refuses to install.
    fix: Install tensorflow, which has the GPU code.
  - match:
      - ResolutionImpossible
      - "because these package versions have conflicting dependencies"
      - "but you have {project} {found} which is incompatible"
      - "UnsatisfiableError"
    cause: python-package-conflict
    rank: symptom
    means: Two packages want different versions of a third.
    fix: Loosen the pins, and install all packages in one command so that the resolver sees them together.
  - match: "ModuleNotFoundError: No module named 'torch'"
    cause: package-missing
    means: torch is not in the Python that ran. While pip builds an extension, that is a separate one.
    fix: Install torch first, then the extension with --no-build-isolation.
  - match: "No module named '{module}'"
    cause: package-missing
    rank: symptom
    means: The Python that ran has no module {module}.
    fix: Install its package with that same Python, as 'python -m pip install'.
