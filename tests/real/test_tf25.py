"""TensorFlow 2.5 with CUDA 11.2, cuDNN 8.1 and NCCL, from the real packages."""

import json
import os
import re
import shlex
import shutil
import urllib.request
from pathlib import Path

import pytest
import yaml

LOCK = "examples/envs/tf25.lock"
HERE = Path(__file__).parent

TRAIN = """
import numpy as np, tensorflow as tf
tf.random.set_seed(0)
x = np.random.RandomState(0).rand(512, 4).astype("float32")
with tf.device("/CPU:0"):
    model = tf.keras.Sequential([tf.keras.layers.Dense(16, activation="relu"), tf.keras.layers.Dense(1)])
    model.compile("adam", "mse")
    losses = model.fit(x, x.sum(axis=1), epochs=30, verbose=0).history["loss"]
print(losses[-1] / losses[0])
"""

# Without a GPU, TensorFlow gives up before it opens most libraries. This calls its own routine that opens them all.
OPEN_LIBRARIES = """
import ctypes, tensorflow as tf
runtime = ctypes.CDLL(tf.sysconfig.get_lib() + "/libtensorflow_framework.so.2")
status = ctypes.c_void_p(1)
runtime._ZN15stream_executor8internal9DsoLoader22TryDlopenCUDALibrariesEv(ctypes.byref(status))
assert not status.value
print(open("/proc/self/maps").read())
"""

ASK_BOARD = (
    "import sys, urllib.request as web; assert b'scalars' in web.urlopen(sys.argv[1] + '/data/plugins_listing').read()"
)


@pytest.fixture(scope="module")
def machine(new_machine):
    machine = new_machine("gpuenv-real-", "--fill")
    machine.shell("gpuenv lock -f examples/envs/tf25.yaml")
    machine.fill_mirror(LOCK)
    machine.created = machine.shell("gpuenv create -f examples/envs/tf25.yaml")
    return machine


def prefix_of(machine):
    return Path(json.loads(machine.shell("gpuenv list tf25 --json").stdout)["prefix"])


def python(machine, code):
    return machine.shell(f"eval $(gpuenv activate tf25); python -c {shlex.quote(code)}")


def test_it_is_a_cuda_build_and_says_what_was_not_verified(machine):
    assert python(machine, "import tensorflow as tf; print(tf.test.is_built_with_cuda())").stdout == "True\n"
    assert "CUDA End User License Agreement" in machine.created.stderr
    report = json.loads(machine.shell("gpuenv verify tf25 --json").stdout)
    statuses = {check["name"]: check["status"] for check in report["checks"]}
    on_gpu = "passed" if json.loads(machine.shell("gpuenv host --json").stdout)["gpus"] else "skipped"
    assert {statuses[name] for name in ("files", "libraries", "architectures", "nvrtc", "framework")} == {"passed"}
    assert {statuses[name] for name in ("kernel", "cublas", "cudnn", "nccl", "framework-gpu")} == {on_gpu}
    machine.shell("gpuenv verify tf25 --deep --require-gpu --skip framework", status=0 if on_gpu == "passed" else 7)


def test_a_login_node_learns_what_the_binaries_hold(machine):
    report = json.loads(machine.shell("gpuenv verify tf25 --gpu H100 --driver 535 --skip framework --json").stdout)
    (found,) = (check for check in report["checks"] if check["name"] == "architectures")
    assert (found["status"], found["cause"]) == ("warning", "gpu-too-new")
    assert any("libcufft" in each["detail"] and "has no code" in each["detail"] for each in report["findings"])
    (cudnn,) = (each for each in found["facts"]["binaries"] if "libcudnn_cnn_infer" in each["file"])
    assert (" ".join(cudnn["sass"]), cudnn["ptx"]) == ("3.5 5.0 6.0 6.1 7.0 7.5 8.0 8.6", ["7.0"])
    machine.shell("gpuenv audit tf25")


def test_the_traps_were_on_offer_and_avoided(machine):
    with urllib.request.urlopen(machine.sources["GPUENV_SOURCE_PYPI"] + "/protobuf/") as page:
        assert any(
            re.match(r"protobuf-[45]\..*manylinux.*x86_64", file["filename"]) for file in json.load(page)["files"]
        )
    packages = {p["name"]: p for p in json.loads(machine.shell("gpuenv list tf25 --json").stdout)["packages"]}
    assert packages["protobuf"]["version"].startswith("3.20.")
    assert packages["keras-nightly"]["version"].startswith("2.5.0.dev")
    assert packages["termcolor"]["kind"] == packages["wrapt"]["kind"] == "sdist"
    assert "No broken requirements" in machine.shell("gpuenv run -n tf25 pip check").stdout


def test_a_keras_model_trains_on_the_cpu(machine):
    assert float(python(machine, TRAIN).stdout) < 0.1


@pytest.mark.parametrize("activated", [True, False])
def test_every_library_that_tensorflow_opens_loads_from_the_prefix(machine, activated):
    prefix = prefix_of(machine)
    plain = f"{prefix}/bin/python -c {shlex.quote(OPEN_LIBRARIES)}"
    result = python(machine, OPEN_LIBRARIES) if activated else machine.shell(plain)
    opened = set(re.findall(r"Successfully opened dynamic library (\S+)", result.stderr))
    recipe = yaml.safe_load((machine.directory / LOCK).read_text())["targets"][0]["stack"][0]
    assert opened == set(recipe["libraries"])
    mapped = set(re.findall(r"/\S*/libcu(?:dart|blas|fft|rand|solver|sparse|dnn)\S*", result.stdout))
    assert mapped == {str((prefix / "lib" / name).resolve()) for name in opened}


def test_the_recipes_gpu_check_is_valid_code_for_this_release(machine):
    """With the CPU in the GPU's place. That shows the calls to be right, and nothing about a GPU."""
    code = yaml.safe_load((HERE.parents[1] / "recipes/frameworks/tensorflow.yaml").read_text())["verify"]
    code = code.replace("GPU", "CPU").replace("tf.config.experimental.set_memory_growth", "print")
    assert python(machine, code + "\nprint(compute_on_gpus())").stdout.endswith("\n1\n")


@pytest.mark.parametrize("shell", ["bash", "zsh", "dash"])
def test_the_system_works_while_activated_and_is_as_before_afterwards(machine, shell):
    script = """
        env | sort > before; eval $(gpuenv activate tf25)
        ssh -V; git init -q repository; git -C repository status
        eval $(gpuenv deactivate); env | sort > after; diff before after"""
    assert "OpenSSH" in machine.shell(script, shell).stderr


def test_pip_cannot_replace_the_stack_or_harm_the_store(machine):
    machine.shell(f"gpuenv create -f {LOCK} -n scratch --no-verify")
    pip = "gpuenv run -n scratch pip --disable-pip-version-check"
    refused = machine.shell(f"{pip} install --index-url $GPUENV_SOURCE_PYPI 'protobuf>=4'", status=1)
    assert "(constraint) protobuf<3.21" in refused.stdout
    machine.shell(f"{pip} uninstall --yes six tensorboard")
    machine.shell("gpuenv verify scratch", status=6)
    machine.shell("gpuenv verify scratch --repair --offline --skip framework")
    machine.shell("gpuenv delete scratch; gpuenv verify tf25")


def test_tensorboard_serves(machine):
    machine.shell(f"""
        gpuenv run -n tf25 tensorboard --logdir logs --host 127.0.0.1 --port 0 2> board.log & trap "kill $!" EXIT
        for _ in $(seq 120); do url=$(grep -o 'http://127.0.0.1:[0-9]*' board.log) && break; sleep 0.5; done
        gpuenv run -n tf25 python -c {shlex.quote(ASK_BOARD)} "$url" """)


def test_locking_again_gives_the_same_bytes(machine, new_machine):
    other = new_machine("gpuenv-real-")
    other.shell("gpuenv lock -f examples/envs/tf25.yaml")
    assert (other.directory / LOCK).read_bytes() == (machine.directory / LOCK).read_bytes()


def files_of(prefix):
    paths = (Path(directory, name) for directory, directories, files in os.walk(prefix) for name in directories + files)
    return {path.relative_to(prefix) for path in paths if "__pycache__" not in path.parts}


def test_the_lock_alone_gives_the_same_environment_under_a_path_with_spaces(machine, new_machine):
    other = new_machine("gpuenv real  with spaces ")
    shutil.rmtree(other.directory / "examples")
    shutil.copy(machine.directory / LOCK, other.directory)
    assert other.sources != machine.sources
    other.shell("gpuenv create -f tf25.lock")
    first, second = prefix_of(machine), prefix_of(other)

    assert files_of(first) == files_of(second)
    assert list(second.glob("lib/python3.8/site-packages/wrapt/_wrappers*.so"))
    for path in files_of(first):
        if (first / path).is_symlink():
            assert (first / path).readlink() == (second / path).readlink()
        elif (first / path).is_file() and (content := (first / path).read_bytes()) != (second / path).read_bytes():
            # What differs names the prefix, or records the size of something that does.
            assert bytes(first) in content or path.name == "RECORD" or path.parts[0] == ".gpuenv", path

    assert float(python(other, TRAIN).stdout) < 0.1
    assert "2.11" in other.shell("gpuenv run -n tf25 tensorboard --version").stdout
    assert "pip " in other.shell(f"{shlex.quote(str(second))}/bin/pip --version").stdout
