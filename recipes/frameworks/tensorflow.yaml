# yaml-language-server: $schema=../../schemas/recipe.schema.json
format: 1
kind: framework
name: tensorflow
title: TensorFlow
projects: [tensorflow, tensorflow-gpu]
module: tensorflow

releases:
  - version: "2.5"
    platforms: [linux-64, win-64]
    python: ">=3.6,<3.10"
    # It opens libraries by name, and the names stay the same up to CUDA 11.8 and cuDNN 8.9.
    cuda: {tested: "11.2", loads: ">=11.2,<12"}
    cudnn: {tested: "8.1", loads: ">=8.1,<9"}
    sass: 3.5 5.0 6.0 7.0 7.5 8.0
    ptx: "8.0"
    libraries: >-
      libcudart.so.11.0 libcublas.so.11 libcublasLt.so.11 libcufft.so.10 libcurand.so.10
      libcusolver.so.11 libcusparse.so.11 libcudnn.so.8
    checked: architectures and library names, in the 2.5.0 wheel for Python 3.8 on linux-64

constraints:
  - releases: "<2.12"
    require: protobuf<3.21
    reason: its generated code fails with "Descriptors cannot be created directly"
  - releases: "2.5"
    forbid: keras
    reason: it uses keras-nightly, and both own the keras module
  - releases: "<2.21"
    require: setuptools<82
    reason: its TensorBoard imports pkg_resources

env:
  # XLA looks for nvvm/libdevice here. A later flag wins, so the user's own stay in force.
  XLA_FLAGS: --xla_gpu_cuda_data_dir="${CUDA_HOME}" ${XLA_FLAGS}

verify: |
  def is_cuda_build():
      import tensorflow as tf
      return tf.test.is_built_with_cuda()

  def compute_on_gpus():
      import numpy as np
      import tensorflow as tf

      gpus = tf.config.experimental.list_physical_devices("GPU")
      for gpu in gpus:
          tf.config.experimental.set_memory_growth(gpu, True)
      tf.config.set_soft_device_placement(False)

      # Small whole numbers are exact in every precision, TF32 included.
      random = np.random.RandomState(0)
      matrix = random.randint(-4, 5, (64, 64)).astype("float32")
      images = random.randint(-4, 5, (2, 16, 16, 4)).astype("float32")
      filters = random.randint(-4, 5, (3, 3, 4, 8)).astype("float32")

      def results(device):
          with tf.device(device):
              return {
                  "element-wise product": tf.multiply(matrix, matrix),
                  "matrix product": tf.matmul(matrix, matrix),
                  "convolution": tf.nn.conv2d(images, filters, 1, "SAME"),
              }

      expected = results("/CPU:0")
      for index in range(len(gpus)):
          for name, found in results("/GPU:%d" % index).items():
              if "GPU:%d" % index not in found.device:
                  raise RuntimeError("the %s ran on %s, not on GPU %d" % (name, found.device, index))
              if not np.allclose(found.numpy(), expected[name].numpy(), atol=0.25):
                  raise RuntimeError("the %s on GPU %d differs from the CPU's" % (name, index))
      return len(gpus)
