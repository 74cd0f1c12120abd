"""`doctor` on environments that micromamba and pip made from real packages, broken in one way at a time."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import pytest

MICROMAMBA = shutil.which("micromamba")


class Patient:
    def __init__(self, machine, name):
        self.machine = machine
        self.root = machine.directory / name

    def conda(self, verb, specs, root=None):
        channel = "" if verb == "remove" else "--override-channels -c $GPUENV_SOURCE_CONDA_FORGE"
        # An empty mirror is silent while it fetches a file, for longer than its clients wait by default.
        client = f"MAMBA_NO_LOW_SPEED_LIMIT=1 {MICROMAMBA}"
        self.machine.shell(f"{client} {verb} --no-rc -qy -r mamba -p {root or self.root} {channel} {specs}")

    def pip(self, words):
        index = "PIP_CONFIG_FILE=/dev/null PIP_INDEX_URL=$GPUENV_SOURCE_PYPI PIP_NO_CACHE_DIR=1 PIP_TIMEOUT=900"
        self.machine.shell(f"{index} {self.root}/bin/python -m pip --disable-pip-version-check -q {words}")

    @contextlib.contextmanager
    def with_pip(self, broken, repaired):
        self.pip(f"install --no-deps {broken}")
        try:
            yield
        finally:
            self.pip(repaired)

    def findings(self, flags="", path=None, status=6):
        variable = "" if path is None else f"LD_LIBRARY_PATH={path}"
        result = self.machine.shell(f"{variable} gpuenv doctor --python {self.root} --json {flags}", status=status)
        return json.loads(result.stdout)["findings"]

    def assert_first(self, cause, words, flags="", **how):
        findings = self.findings(flags, **how)
        assert findings[0]["cause"] == cause, findings
        assert words in findings[0]["detail"] + " " + findings[0]["fix"], findings


@pytest.fixture(scope="module")
def machine(new_machine):
    return new_machine("gpuenv-real-", "--fill")


@pytest.fixture(scope="module")
def tensorflow(machine):
    """As TensorFlow's own instructions had it: the toolkit from conda, and `lib` on LD_LIBRARY_PATH."""
    patient = Patient(machine, "tensorflow")
    patient.conda("create", "python=3.8 pip cudatoolkit=11.2 cudnn=8.1")
    patient.pip("install tensorflow==2.5.0 'protobuf<3.21'")
    return patient


@pytest.fixture(scope="module")
def torch(machine, tensorflow):
    patient = Patient(machine, "torch")
    patient.conda("create", "python=3.10", machine.directory / "python")
    machine.shell(f"python/bin/python -m venv {patient.root}")
    patient.pip("install --no-compile torch==1.13.1 'numpy<2' 'setuptools<70'")
    return patient


@pytest.fixture(scope="module")
def cuda10(machine, tensorflow):
    tensorflow.conda("create", "cudatoolkit=10.0 cudnn=7.6", machine.directory / "cuda10")
    return machine.directory / "cuda10/lib"


def test_sound_environments_have_no_findings(tensorflow, torch):
    assert tensorflow.findings("--gpu A100 --driver 535", path=tensorflow.root / "lib", status=0) == []
    assert tensorflow.findings(status=0) == []  # conda's Python searches its own `lib`
    assert torch.findings("--gpu A100 --driver 535", status=0) == []


def test_a_protobuf_that_is_too_new(tensorflow):
    with tensorflow.with_pip("protobuf==4.25.3", "install 'protobuf<3.21'"):
        tensorflow.assert_first("python-package-conflict", "protobuf<3.21", path=tensorflow.root / "lib")


def test_a_cpu_build(tensorflow):
    patient = Patient(tensorflow.machine, "onnx")
    patient.machine.shell(f"{tensorflow.root}/bin/python -m venv {patient.root}")
    patient.pip("install onnxruntime")
    patient.assert_first("cpu-only-build", "onnxruntime")


def test_a_gpu_that_is_too_new(torch):
    torch.assert_first("gpu-too-new", "libtorch_cuda", "--gpu H100 --driver 535")


def test_a_driver_that_is_too_old(torch):
    torch.assert_first("driver-too-old", "450.80.02", "--gpu V100 --driver 440.33")


def test_torchvision_of_another_release(torch):
    with torch.with_pip("torchvision==0.15.2", "uninstall -y torchvision"):
        torch.assert_first("python-package-conflict", "torch==2.0.1")


def test_numpy_2_under_an_older_torch(torch):
    with torch.with_pip("numpy==2.0.2", "install 'numpy<2'"):
        torch.assert_first("python-package-conflict", "numpy<2", status=0)


def test_another_toolkit_hides_the_wheels(torch, tensorflow):
    torch.assert_first("library-shadowed", "LD_LIBRARY_PATH", path=tensorflow.root / "lib")


def test_one_of_nvidias_wheels_is_gone(torch):
    torch.pip("uninstall -y nvidia-cudnn-cu11")
    try:
        torch.assert_first("library-missing", "libcudnn.so.8")
    finally:
        torch.pip("install --no-deps nvidia-cudnn-cu11==8.5.0.96")


def test_the_stub_of_the_driver_is_on_the_path(torch, machine):
    torch.conda("create", "--no-deps cuda-driver-dev_linux-64=12.6", machine.directory / "stub")
    (stub,) = (machine.directory / "stub").rglob("stubs/libcuda.so")
    Path(f"{stub}.1").symlink_to(stub)
    torch.assert_first("library-shadowed", "stub", path=stub.parent)


# These two leave the environment broken, and so come last.


def test_cudnn_7_for_a_build_that_needs_8(tensorflow, cuda10):
    tensorflow.conda("remove", "--force cudnn")
    for file in cuda10.glob("libcudnn*"):
        os.link(file, tensorflow.root / "lib" / file.name)
    tensorflow.assert_first("cudnn-mismatch", "libcudnn.so.7", path=tensorflow.root / "lib")


def test_cuda_10_for_a_build_that_needs_11(tensorflow, cuda10):
    tensorflow.conda("remove", "--force cudatoolkit")
    tensorflow.conda("install", "--no-deps cudatoolkit=10.0")
    tensorflow.assert_first("cuda-mismatch", "libcudart.so.11.0", path=tensorflow.root / "lib")
