"""`toolkit: full` compiles and links real programs, on a PATH that has no other CUDA."""

import json
import shutil
import subprocess
import tarfile
import urllib.request
import zipfile
from pathlib import Path

import pytest
import yaml

PROGRAMS = Path(__file__).parent / "programs"
NCCL_WHEEL = "nvidia-nccl-cu11/nvidia_nccl_cu11-2.15.5-py3-none-manylinux1_x86_64.whl"
# With the classic layout's directories, as NVIDIA's own has them.
PROFILE = """TOP = $(_HERE_)/..
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/nvvm/bin:$(_HERE_):
INCLUDES += "-I$(TOP)/$(_TARGET_DIR_)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/$(_TARGET_DIR_)/lib$(_TARGET_SIZE_)"
"""


def create(machine, name):
    machine.shell(f"gpuenv lock -f examples/envs/{name}.yaml")
    machine.fill_mirror(f"examples/envs/{name}.lock")
    created = json.loads(machine.shell(f"gpuenv create -f examples/envs/{name}.yaml --json").stdout)
    assert created["findings"] == []
    assert {"nvcc", "libraries"} <= {check["name"] for check in created["checks"] if check["status"] == "passed"}
    # The compilers are large relocated binaries, whose digests are checked by undoing the relocation.
    verified = json.loads(machine.shell(f"gpuenv verify {name} --deep --json").stdout)
    files = next(check for check in verified["checks"] if check["name"] == "files")
    assert files["status"] == "passed" and files["detail"].endswith("with their hashes")
    return created


def add_mocks(machine):
    """The runfile of 11.2 holds the oldest nvcc that conda-forge has. NCCL is the real one, out of NVIDIA's wheel."""
    parts = machine.directory / "parts"
    specs = "cuda-nvcc-tools cuda-nvcc-dev_linux-64 cuda-cudart-dev_linux-64 cuda-cudart-static_linux-64 libcublas-dev"
    specs += " cuda-cccl_linux-64"
    channel = "--override-channels -c $GPUENV_SOURCE_CONDA_FORGE"
    specs = " ".join(f"{spec}=12.0" for spec in specs.split())
    machine.shell(f"{shutil.which('micromamba')} create --no-rc -qy -r mamba -p {parts} --no-deps {channel} {specs}")
    (parts / "bin/nvcc.profile").unlink()
    (parts / "bin/nvcc.profile").write_text(PROFILE)
    runfile = machine.vendors.directory / "nvidia/cuda/11.2.2/local_installers/cuda_11.2.2_460.32.03_linux.run"
    runfile.parent.mkdir(parents=True)
    with runfile.open("wb") as file:
        file.write(b'#!/bin/sh\nskip="3"\nexit 1\n')
        with tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as tar:
            for directory in ("bin", "nvvm", "targets/x86_64-linux/include", "targets/x86_64-linux/lib"):
                tar.add(parts / directory, f"builds/cuda_nvcc/{directory}")

    top = "nccl_2.15.5-1+cuda11.8_x86_64"
    wheel, _ = urllib.request.urlretrieve(machine.vendors.pypi.removesuffix("simple") + "files/" + NCCL_WHEEL)
    zipfile.ZipFile(wheel).extractall(parts)
    urllib.request.urlcleanup()
    archive = machine.vendors.directory / f"nvidia/redist/nccl/v2.15.5/{top}.txz"
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w:xz", preset=0) as tar:
        tar.add(parts / "nvidia/nccl", top)


@pytest.fixture(scope="module")
def machine(new_machine):
    machine = new_machine("gpuenv-real-", "--fill")
    shutil.copytree(PROGRAMS, machine.directory, dirs_exist_ok=True)
    create(machine, "toolkit126")
    return machine


@pytest.fixture(scope="module")
def old(machine):
    add_mocks(machine)
    return create(machine, "toolkit112")


def inside(machine, script):
    return machine.shell(f"eval $(gpuenv activate toolkit126); {script}").stdout


def test_the_habitual_checks(machine):
    assert "release 12.6" in inside(machine, "nvcc -V")
    assert json.loads(inside(machine, "cat $CUDA_HOME/version.json"))["cuda"]["version"].startswith("12.6.")
    assert "CUDNN_MAJOR 9" in inside(machine, "grep CUDNN_MAJOR $CUDA_HOME/include/cudnn_version.h")
    machine.shell("gpuenv audit toolkit126")


def test_nvcc_compiles_and_links_cublas_cudnn_and_nccl(machine):
    assert inside(machine, "nvcc versions.cu -o direct -lcublas -lcudnn -lnccl; ./direct") == "12060 6 1 1\n"


def test_so_does_cmake(machine):
    output = inside(machine, "cmake -G Ninja -B build .; cmake --build build -v; ldd build/versions; build/versions")
    assert output.endswith("12060 6 1 1\n")
    assert "Toolkit 12.6" in output
    assert "/usr/local" not in output


def test_what_conda_lacks_comes_from_nvidias_layout(machine, old):
    target = yaml.safe_load((machine.directory / "examples/envs/toolkit112.lock").read_text())["targets"][0]
    stack = {part["name"]: (part["version"], part.get("from", "conda")) for part in target["stack"]}
    assert stack == {"cuda": ("11.2.2", "conda"), "cudnn": ("8.4.1.50", "conda"), "nccl": ("2.15.5", "archives")}
    assert {package["name"] for package in old["packages"] if package["kind"] == "archive"} == {"cuda", "nccl"}


@pytest.mark.usefixtures("old")
def test_two_toolkits_compile_in_two_shells_at_once(machine):
    script = "eval $(gpuenv activate $0); nvcc versions.cu -o $0 -lcublas -lcudnn -lnccl; ./$0; ldd $0"
    options = {"cwd": machine.directory, "env": machine.env, "stdout": subprocess.PIPE, "text": True}
    shells = [subprocess.Popen(["bash", "-euc", script, name], **options) for name in ("toolkit112", "toolkit126")]
    first, second = (shell.communicate()[0] for shell in shells)
    assert [shell.returncode for shell in shells] == [0, 0]
    assert ("libcublas.so.11 " in first, "libcudnn.so.8 " in first, "toolkit126" in first) == (True, True, False)
    assert ("libcublas.so.12 " in second, "libcudnn.so.9 " in second, "toolkit112" in second) == (True, True, False)
