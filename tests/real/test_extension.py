"""examples/extension is built against the real PyTorch; and real backends build directories and repositories."""

import json
import shlex
from pathlib import Path

import pytest

MANIFEST = "examples/envs/extension.yaml"
USE = """
import os, torch, twice
from torch.utils.cpp_extension import CUDA_HOME
assert CUDA_HOME == os.environ["GPUENV_PREFIX"] + "/cuda"
for device in ["cpu", *range(torch.cuda.device_count())]:
    assert twice.twice(torch.arange(3.0, device=device)).tolist() == [0, 2, 4]
"""


@pytest.fixture(scope="module")
def machine(new_machine):
    machine = new_machine("gpuenv-real-", "--fill")
    machine.created = machine.shell(f"gpuenv create -f {MANIFEST} --json")
    return machine


def test_it_imports_and_has_code_for_exactly_the_targets_gpus(machine):
    machine.shell(f"gpuenv run -n extension python -c {shlex.quote(USE)}")
    created = json.loads(machine.created.stdout)
    assert created["findings"] == []
    (check,) = (check for check in created["checks"] if check["name"] == "architectures")
    (module,) = (each for each in check["facts"]["binaries"] if each["package"] == "twice")
    assert (module["sass"], module["ptx"]) == (["7.5", "8.9"], [])
    runtimes = [path for path in Path(created["prefix"]).rglob("libcudart.so.*") if not path.is_symlink()]
    assert len(runtimes) == 1


def test_a_second_environment_reuses_the_build(machine):
    assert "Building twice" in machine.created.stderr
    second = machine.directory / "examples/envs/second.yaml"
    second.write_text((machine.directory / MANIFEST).read_text().replace("name: extension", "name: second"))
    second.write_text(second.read_text().replace("numpy,", "numpy, six,"))
    assert "Building" not in machine.shell(f"gpuenv create -f {second} --no-verify").stderr
    machine.shell(f"gpuenv run -n second python -c {shlex.quote(USE)}")


def test_the_real_flash_attn_locks_without_a_build_and_deepspeed_installs(machine):
    text = (machine.directory / MANIFEST).read_text().replace("name: extension", "name: more").replace("T4, ", "")
    (machine.directory / "more.yaml").write_text(text.replace("../extension", "flash-attn==2.8.3"))
    assert "Asking" not in machine.shell("gpuenv lock -f more.yaml").stderr
    assert "einops" in (machine.directory / "more.lock").read_text()
    (machine.directory / "more.yaml").write_text(text.replace("../extension", "deepspeed==0.16.9"))
    machine.shell("gpuenv create -f more.yaml --no-verify; gpuenv run -n more pip check")


def test_setuptools_and_hatchling_build_editables_and_a_version_from_git(machine):
    files = {
        "old/setup.py": "from setuptools import setup\nsetup(name='old', version='1', py_modules=['old'])",
        "old/old.py": "value = 1",
        "new/pyproject.toml": "[build-system]\nrequires = ['hatchling']\nbuild-backend = 'hatchling.build'\n"
        "[project]\nname = 'new'\nversion = '1'",
        "new/new.py": "value = 1",
        "tagged/pyproject.toml": "[build-system]\nrequires = ['setuptools', 'setuptools-scm']\n"
        "[project]\nname = 'tagged'\ndynamic = ['version']\n[tool.setuptools_scm]",
        "tagged/tagged.py": "",
        "places.yaml": f"name: places\npython: 3.12\npip: [-e old, -e ./new, 'git+file://{machine.directory}/tagged@v1.2']",
    }
    for path, text in files.items():
        (machine.directory / path).parent.mkdir(exist_ok=True)
        (machine.directory / path).write_text(text + "\n")
    git = "git -C tagged -c user.name=Test -c user.email=test@localhost"
    machine.shell(f"{git} init -q; {git} add .; {git} commit -qm Begin; {git} tag v1.2; gpuenv create -f places.yaml")
    machine.shell("echo 'value = 22' | tee old/old.py new/new.py")
    code = "import old, new, importlib.metadata as m; print(old.value, new.value, m.version('tagged'))"
    assert machine.shell(f"gpuenv run -n places python -I -c {shlex.quote(code)}").stdout == "22 22 1.2\n"
    assert json.loads(machine.shell("gpuenv create -f places.yaml --json").stdout)["action"] == "unchanged"
