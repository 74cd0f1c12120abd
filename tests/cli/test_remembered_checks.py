"""`create` runs only the checks that a change can affect, and says which results it remembers."""

import pytest

from projects import write
from reports import check, statuses, toy, verdict
from world import SITE_PACKAGES, WINDOWS

GPU_CHECKS = {"kernel", "cublas", "cudnn", "framework-gpu"} | (set() if WINDOWS else {"nccl"})
PARTS = {"kit/deep/inner/part.py": "1 / 1", "kit/deep/inner/table.txt": "data"}


def remembered(report):
    return {each["name"] for each in report["checks"] if each["remembered"]}


def passed(report):
    return {name for name, status in statuses(report).items() if status == "passed"}


class Imports:
    """Offers packages that note each import of theirs."""

    def __init__(self, world):
        self.world, self.log = world, world.directory / "imported"
        self.log.touch()

    def code(self, name, code=""):
        return f"with open({str(self.log)!r}, 'a') as log: log.write('{name} ')\n{code}"

    def offer(self, name, code="", version="1.0", files=(), **options):
        self.world.registry.wheel(name, version, {f"{name}.py": self.code(name, code), **dict(files)}, **options)

    def by(self, *command, status=0):
        self.log.write_text("")
        self.result = self.world.gpuenv(*command, status=status)
        return set(self.log.read_text().split())


@pytest.fixture
def imports(world):
    return Imports(world)


def test_nothing_runs_twice_and_verify_always_runs(world, imports):
    imports.offer("first")
    toy(world, imports.code("toy", "cuda = True\ncompute = lambda: 2"), manifest="pip: [first]")
    world.plug_in("80 80")
    fresh = world.json("create")
    assert (remembered(fresh), fresh["gpu_verified"]) == (set(), True)

    assert imports.by("create") == set()
    assert "equals the CPU's on 2 GPUs" in imports.result.stdout
    assert imports.result.stdout.count("(remembered)") == len(passed(fresh))
    assert "'gpuenv verify' runs every check afresh" in imports.result.stdout
    again = world.json("create")
    assert (remembered(again), again["gpu_verified"]) == (passed(fresh), True)
    assert [dict(each, remembered=False) for each in again["checks"]] == fresh["checks"]

    assert imports.by("verify") == {"toy", "first"}
    assert remembered(world.json("verify")) == set()
    assert imports.by("create", "--rebuild") == {"toy", "first"}


def test_an_update_checks_only_what_it_can_affect(world, imports):
    optional = "try:\n    import {}\nexcept ImportError:\n    pass\n"
    imports.offer("first", "import below", requires=["below"])
    imports.offer("below")
    imports.offer("second")
    imports.offer("extra")
    module = imports.code("toy", optional.format("extra") + "cuda = True\ncompute = lambda: 2")
    toy(world, module, manifest="pip: [first]")
    world.plug_in("80 80")
    old = world.json("create")["prefix"]

    assert imports.by("add", "second") == {"second"}
    assert "Remembered from earlier checks: libraries, nvrtc, kernel," in imports.result.stderr
    assert "some imports" in imports.result.stderr
    report = world.json("create")
    assert remembered(report) >= GPU_CHECKS | {"framework", "imports"}
    assert check(report, "cudnn")["facts"]["path"].startswith(report["prefix"]) and report["prefix"] != old

    imports.offer("below", version="2.0")
    assert imports.by("update", "below") == {"first", "below"}
    # The framework does not declare this package, and only tries to import it.
    assert imports.by("add", "extra") == {"toy", "extra"}
    assert "kernel" not in imports.result.stderr and "cublas" in imports.result.stderr
    imports.offer("third")
    world.gpuenv("add", "third")
    assert imports.by("remove", "extra") == {"toy"}


@pytest.mark.parametrize(
    ("files", "use"),
    [
        ({"late.py": "raise RuntimeError('broken')"}, "try:\n    import late\nexcept ImportError:\n    pass"),
        ({"late.pth": "import sys; sys.is_broken = True"}, "import sys\nassert not hasattr(sys, 'is_broken')"),
        ({}, "import importlib.metadata as m\nassert not list(m.distributions(name='late'))"),
        (
            {"late-1.0.dist-info/entry_points.txt": "[hosts.plugins]\nlate = late:run\n"},
            "import importlib.metadata as m\nassert not any(each.entry_points for each in m.distributions())",
        ),
    ],
    ids=["module", "start-up", "metadata", "plug-in"],
)
def test_a_new_package_that_breaks_an_old_one_is_noticed(world, imports, files, use):
    imports.offer("host", use)
    world.registry.wheel("late", "1.0", files)
    world.registry.wheel("carrier", "1.0", {"carrier.py": ""}, requires=["late"])
    world.manifest("pip: [host]")
    assert statuses(world.json("create"))["imports"] == "passed"
    assert "'import host' raises" in world.gpuenv("add", "carrier").stderr


def test_another_machine_or_other_variables_are_checked_afresh(world):
    toy(world)
    world.plug_in("80 80")
    world.gpuenv("create")
    for change in [
        {"DOUBLE_DRIVER": "550.54.14"},
        {"DOUBLE_GPUS": "80 86"},
        {"ANY_VARIABLE": "1"},
    ]:
        world.env.update(change)
        assert remembered(world.json("create")) == set(), change
    world.env.update(OLDPWD="/", SHLVL="3", SSH_TTY="/dev/pts/7")
    assert remembered(world.json("create")) >= GPU_CHECKS
    assert remembered(world.json("create", "--gpu", "A100")) == set()
    assert statuses(world.json("create", "--skip", "cudnn"))["cudnn"] == "skipped"
    assert (statuses(report := world.json("create"))["cudnn"], remembered(report)) == ("passed", set())


@pytest.mark.linux("shell")
def test_a_shell_in_the_environment_shares_the_results_of_one_outside(world, imports):
    imports.offer("first")
    world.create("pip: [first]")
    assert "first imports (remembered)" in world.execute("bash", "-c", "eval $(gpuenv activate); gpuenv create").stdout


def test_a_finding_is_never_remembered_and_verify_corrects_the_memory(world, imports):
    switch = world.directory / "switch"
    imports.offer("moody", f"import os\nassert not os.path.exists({str(switch)!r})")
    imports.offer("sound")
    world.create("pip: [moody, sound]")
    switch.touch()
    assert statuses(world.json("verify"))["imports"] == "warning"
    assert imports.by("create") == {"moody"}
    assert "the result for sound is remembered" in imports.result.stdout
    assert statuses(world.json("create", "--strict", status=6))["imports"] == "warning"
    switch.unlink()
    assert statuses(world.json("create"))["imports"] == "passed"


@pytest.mark.parametrize("link", ["hardlink", "copy"])
@pytest.mark.parametrize("damage", ["remove", "truncate", "edit", "shadow"])
def test_a_change_by_hand_is_noticed(world, link, damage):
    world.env["GPUENV_LINK"] = link
    world.registry.wheel("kit", "1.0", {"kit/__init__.py": "from .deep.inner import part", **PARTS})
    site = world.create("pip: [kit]") / SITE_PACKAGES
    assert "files" in remembered(world.json("create"))
    part = site / "kit/deep/inner/part.py"
    part.chmod(0o644)
    if damage == "remove":
        (site / "kit/deep/inner/table.txt").unlink()
    elif damage == "shadow":
        write(part.with_suffix(""), {"__init__.py": "1 / 0"})
    else:
        part.write_text("" if damage == "truncate" else "1 / 0")
    if damage in ("remove", "truncate"):
        report = world.json("create", status=6)
        assert (verdict(report, "files"), remembered(report)) == (("failed", "files-damaged"), set())
    else:
        assert statuses(world.json("create"))["imports"] == "warning"


def test_a_forced_write_to_a_read_only_data_file_is_left_for_verify(world):
    world.env["GPUENV_LINK"] = "hardlink"
    world.registry.wheel("kit", "1.0", {"kit/__init__.py": "", **PARTS})
    table = world.create("pip: [kit]") / SITE_PACKAGES / "kit/deep/inner/table.txt"
    if table.stat().st_nlink == 1:
        pytest.skip("this filesystem has reflinks")
    table.chmod(0o644)
    table.write_text("")
    assert "files" in remembered(world.json("create"))
    world.gpuenv("verify", status=6)
    assert verdict(world.json("create", status=6), "files") == ("failed", "files-damaged")


def test_code_outside_the_environment_counts(world, imports):
    imports.offer("user", "import helper\ntry:\n    import optional\nexcept ImportError:\n    pass")
    outside = world.directory / "outside"
    write(outside, {"helper.py": ""})
    world.env["PYTHONPATH"] = str(outside)
    world.create("pip: [user]")
    write(outside, {"unrelated.py": ""})
    assert imports.by("create") == set()
    write(outside, {"helper.py": "changed = True"})
    assert imports.by("create") == {"user"}
    write(outside, {"optional.py": "1 / 0"})
    assert statuses(world.json("create"))["imports"] == "warning"


REGISTRY = """
import importlib, json, os, pkgutil
from . import models, util
for each in pkgutil.iter_modules(models.__path__):
    importlib.import_module(models.__name__ + "." + each.name)
try:
    from . import extra
except ImportError:
    pass
with open(os.path.join(os.path.dirname(__file__), "..", "defaults.json")) as file:
    json.load(file)
"""


@pytest.mark.parametrize("path", ["own/models/new.py", "own/util/__init__.py", "own/extra.py", "defaults.json"])
def test_any_file_that_such_code_looks_for_counts(world, imports, path):
    imports.offer("user", "import own")
    files = {"own/__init__.py": REGISTRY, "own/util.py": "", "own/extra.py": "import absent", "defaults.json": "{}"}
    outside = write(world.directory / "outside", {**files, "own/models/first.py": ""})
    world.env["PYTHONPATH"] = str(outside)
    world.create("pip: [user]")
    assert imports.by("create") == set()
    write(outside, {path: "1 / 0"})
    assert statuses(world.json("create"))["imports"] == "warning"


@pytest.mark.parametrize(
    "use",
    [
        "import subprocess, sys\nsubprocess.check_call([sys.executable, '-c', 'import needed'])",
        "import os\nopen(os.path.join(os.path.dirname(__file__), 'needed.py')).close()",
        "import pkg_resources\npkg_resources.require('needed')",
    ],
    ids=["process", "file", "pkg_resources"],
)
def test_a_package_that_is_used_without_an_import_counts(world, imports, use):
    lookup = "import os\ndef require(name):\n    os.stat(os.path.join(os.path.dirname(__file__), name + '.py'))"
    imports.offer("user", use, files={"pkg_resources.py": lookup})
    imports.offer("needed")
    world.create("pip: [user, needed]")
    assert "'import user' raises" in world.gpuenv("remove", "needed").stderr


@pytest.mark.linux("elf")
def test_a_gpu_that_was_busy_is_tried_again(world):
    toy(world, "cuda = True\ncompute = lambda: 1")
    world.plug_in("80 80")
    world.env["DOUBLE_STATES"] = "full free"
    world.gpuenv("create")
    report = world.json("create")
    assert (statuses(report)["kernel"], remembered(report) & GPU_CHECKS) == ("warning", set())
    assert {"framework", "libraries"} <= remembered(report)


def test_a_damaged_record_and_a_standalone_prefix_have_no_memory(world, imports):
    imports.offer("first")
    record = world.create("pip: [first]") / ".gpuenv/checks.json"
    record.write_text(record.read_text()[:100])
    assert imports.by("create") == {"first"}
    for _ in range(2):
        assert imports.by("create", "--prefix", world.directory / "image") == {"first"}
