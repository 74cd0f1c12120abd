"""Exports, packs, kernels and shells, each with its real consumer."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "cli"))

from cluster import AS_NOBODY, running_cluster

TOOLS = (
    "python: 3.12\nconda: [micromamba, uv, powershell]\npip: [jupyter-client, 'cyclonedx-python-lib[json-validation]']"
)
ODD = "two  'q' \u2018q\u2019 $(x) `x` \"q\"\né"

CELL = """
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel(kernel_name="gpuenv-tf25")
code = "import ctypes; print(ctypes.CDLL('libcudnn.so.8').cudnnGetVersion())"
assert client.execute_interactive(code, timeout=60)["content"]["status"] == "ok"
manager.shutdown_kernel()
"""
VALIDATE = """
import sys
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
print(JsonStrictValidator(SchemaVersion.V1_5).validate_str(sys.stdin.read()))
"""


@pytest.fixture(scope="module")
def machine(new_machine):
    machine = new_machine("gpuenv-real-", "--fill")
    (machine.directory / "tools.yaml").write_text(TOOLS)
    (machine.directory / "gpuenv.yaml").write_text(
        f"name: small\npython: 3.12\npip: [rich]\nenv: {json.dumps({'ODD': ODD})}"
    )
    machine.shell("gpuenv create -f tools.yaml -n tools; gpuenv create")
    machine.env.update(PIP_INDEX_URL=machine.sources["GPUENV_SOURCE_PYPI"], PIP_CONFIG_FILE="/dev/null")
    machine.env.update(UV_DEFAULT_INDEX=machine.sources["GPUENV_SOURCE_PYPI"], UV_PYTHON_DOWNLOADS="never")
    machine.env["CONDA_CHANNEL_ALIAS"] = machine.sources["GPUENV_SOURCE_CONDA_FORGE"].removesuffix("/conda-forge")
    machine.env["MAMBA_CHANNEL_ALIAS"] = machine.env["CONDA_CHANNEL_ALIAS"]
    machine.env.update(POWERSHELL_TELEMETRY_OPTOUT="1", POWERSHELL_UPDATECHECK="Off", LANG="C.UTF-8")
    return machine


def test_conda_and_pip_rebuild_it(machine):
    machine.shell("""
        gpuenv export --format conda-explicit -o explicit.txt
        gpuenv export --format requirements -o requirements.txt
        gpuenv export --format environment-yml -o environment.yml
        gpuenv export --format pylock -o pylock.toml
        tools="gpuenv run -n tools"
        $tools micromamba create --no-rc -qy -r mamba -p ./one -f explicit.txt
        one/bin/python -m pip install -q --require-hashes -r requirements.txt
        $tools micromamba create --no-rc -qy -r mamba -p ./two -f environment.yml
        for file in pylock.toml requirements.txt; do
          $tools uv venv -q --python one/bin/python "venv-$file"
          $tools uv pip install -q --python "venv-$file" -r "$file"
        done
        for prefix in one two venv-*; do "$prefix/bin/python" -c 'import rich.markdown'; done""")


def test_the_bill_of_materials_is_valid(machine):
    (machine.directory / "validate.py").write_text(VALIDATE)
    script = "gpuenv export tools --format cyclonedx | gpuenv run -n tools python validate.py"
    assert machine.shell(script).stdout == "None\n"


def test_powershell(machine):
    (machine.directory / "script.ps1").write_text("""
        gpuenv activate small | Invoke-Expression
        python -c "import os, rich; print(os.environ['ODD'])"
        (prompt).StartsWith('(small) PS ')
        gpuenv deactivate | Invoke-Expression
        $env:GPUENV_NAME -eq $null -and $env:ODD -eq $null -and (prompt).StartsWith('PS ')""")
    assert machine.shell("gpuenv run -n tools pwsh -NoProfile script.ps1").stdout == ODD + "\nTrue\nTrue\n"


@pytest.fixture(scope="module")
def tf25(machine):
    machine.shell("gpuenv add -f examples/envs/tf25.yaml ipykernel")
    machine.fill_mirror("examples/envs/tf25.lock")
    machine.shell("gpuenv create -f examples/envs/tf25.yaml")


def test_a_jupyter_client_loads_cudnn_in_our_kernel(machine, tf25):
    (machine.directory / "cell.py").write_text(CELL)
    assert machine.shell("gpuenv jupyter tf25 >&2; gpuenv run -n tools python cell.py").stdout.strip() == "8100"


def test_tf25_is_packed_created_without_a_mirror_and_run_through_srun(machine, tf25):
    machine.shell("gpuenv pack tf25")
    machine.directory.chmod(0o755)
    gpuenv = shutil.copy(machine.shell("command -v gpuenv").stdout.strip(), machine.directory)
    env = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", "GPUENV_HOME": str(machine.directory / "shared")}
    env.update(dict.fromkeys(machine.env.keys() & {*machine.sources, *machine.vendors.sources}, "/nonexistent"))
    subprocess.run([gpuenv, "create", "-f", "tf25.gpack", "--compile"], cwd=machine.directory, env=env, check=True)
    code = (
        "import os, tensorflow as tf; print(tf.test.is_built_with_cuda(), os.path.exists(tf.__cached__), os.getuid())"
    )
    with running_cluster({"node": {}}) as env["SLURM_CONF"]:
        srun = [*AS_NOBODY, "srun", gpuenv]
        output = subprocess.check_output([*srun, "run", "-n", "tf25", "python", "-c", code], env=env, cwd="/")
        assert output == b"True True 65534\n"
        assert json.loads(subprocess.check_output([*srun, "verify", "tf25", "--json"], env=env, cwd="/"))["ok"]
