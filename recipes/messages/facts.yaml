# yaml-language-server: $schema=../../schemas/recipe.schema.json
# These lines are no errors, but set variables that the explanations use. The first value of each variable counts.
format: 3
kind: messages
facts:
  - match:
      - "compute capability: {capability}"
      - "computeCapability: {capability}"
      - "GPU Compute Capability: {capability}"
      - "with CUDA capability sm_{sm}"
      - "which is of cuda capability {capability}"
      - "which is of compute capability (CC) {capability}"
      - "major: {major} minor: {minor} memoryClockRate"
  - match:
      - "Driver Version: {driver} "
      - "kernel reported version is: {driver}"
      - "Nvidia driver version: {driver}"
  - match: "Driver API Version: {driver_cuda}"
  - match: "supports CUDA capabilities {built*}"
  - match: ["(python {python})", "/python{python}/site-packages", "/python{python}/dist-packages"]
  - {match: ['\site-packages\', ".dll not found", "[WinError "], set: {os: windows}}
  - match: ["-packages/torch/", '-packages\torch\', "PyTorch installation", "Compile with `TORCH_USE_CUDA_DSA"]
    set: {framework: pytorch}
  - match: ["-packages/jax/", "-packages/jaxlib/", "jaxlib.xla_extension", "jax._src."]
    set: {framework: jax}
  - match: ["-packages/tensorflow/", '-packages\tensorflow\', " tensorflow/core/", " tensorflow/stream_executor/", "errors_impl."]
    set: {framework: tensorflow}
  - {match: ["-packages/paddle/", '-packages\paddle\', "/paddle/phi/", "/paddle/fluid/"], set: {framework: paddle}}
  - {match: ["[ONNXRuntimeError]", ":onnxruntime:"], set: {framework: onnxruntime}}
  - {match: ["-packages/cupy/", "cupy_backends"], set: {framework: cupy}}
  - {match: ["Looking in *pytorch.org/whl", "Looking in *paddlepaddle.org"], set: {vendor_index: "yes"}}
  - {match: "/usr/lib/wsl", set: {wsl: "yes"}}
