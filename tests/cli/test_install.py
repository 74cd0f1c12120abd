"""How conda packages and wheels land in a prefix."""

import csv
import json
import os
import shlex
import subprocess
import zipfile

import pytest

from packages import PLACEHOLDER, Link, Program, make_zip
from registry import Registry
from world import SCRIPTS, SITE_PACKAGES, WINDOWS, in_text, post_link

SCRIPT = f'#!{PLACEHOLDER}/bin/python\n"""Doc."""\nfrom __future__ import annotations\nprint(__doc__)\n'


@pytest.mark.parametrize("extension", [".conda", ".tar.bz2"])
@pytest.mark.parametrize("home", ["plain", "with  spaces"])
def test_a_conda_package_is_told_its_prefix(world, extension, home):
    world.env["GPUENV_HOME"] = str(world.directory / home)
    binary = f"\1{PLACEHOLDER}/lib\0end"
    files = {"etc/a.conf": f"root={PLACEHOLDER}\n", "data/a.bin": binary, "bin/a": Program(SCRIPT), "share/é": "x"}
    world.registry.conda("a", "1.0", {**files, "data/alias": Link("a.bin")}, extension=extension, depends=["python"])
    prefix = world.create("conda: [a]")
    assert (prefix / "etc/a.conf").read_text() == f"root={in_text(prefix)}\n"
    # conda leaves binary files alone on Windows.
    relocated = binary if WINDOWS else f"\1{prefix}/lib".ljust(len(binary) - 3, "\0") + "end"
    assert (prefix / "data/alias").read_text() == relocated
    result = world.run_script(prefix / "bin/a")
    assert (result.stdout, result.stderr) == ("Doc.\n", "")
    assert (prefix / "share/é").exists()
    assert not (prefix / "info").exists()
    record = json.loads((prefix / "conda-meta/a-1.0-0.json").read_text())
    assert (record["depends"], sorted(record["files"])) == (["python"], sorted([*files, "data/alias"]))


@pytest.mark.linux("shell")
def test_compiler_flags_survive_a_prefix_with_spaces(world):
    world.forget_everything()
    data = f"build_time_vars = {{'CC': 'gcc -B {PLACEHOLDER}/compat', 'prefix': '{PLACEHOLDER}'}}\n"
    world.registry.conda("a", "1.0", {"lib/python3.8/_sysconfigdata_x.py": data})
    prefix = world.create("conda: [a]")
    names = {}
    exec((prefix / "lib/python3.8/_sysconfigdata_x.py").read_text(), names)
    assert shlex.split(names["build_time_vars"]["CC"]) == ["gcc", "-B", f"{prefix}/compat"]
    assert names["build_time_vars"]["prefix"] == str(prefix)


def test_an_old_package_without_paths_json(world):
    files = {"a b": "/opt/anaconda1anaconda2anaconda3", "c": "/old/place", "unlisted": ""}
    info = {"info/paths.json": None, "info/files": "a b\nc\n", "info/has_prefix": 'a b\n/old/place text "c"\n'}
    world.registry.conda("a", "1.0", files, extension=".tar.bz2", info=info)
    prefix = world.create("conda: [a]")
    assert (prefix / "a b").read_text() == (prefix / "c").read_text() == in_text(prefix)
    assert not (prefix / "unlisted").exists()


def test_noarch_python(world):
    files = {"site-packages/tool.py": "def main():\n    return 7\n", "python-scripts/helper": Program("#!/bin/sh\n")}
    link = json.dumps({"noarch": {"type": "python", "entry_points": ["tool = tool:main"]}})
    world.registry.conda("tool", "1.0", files, subdir="noarch", depends=["python"], info={"info/link.json": link})
    prefix = world.create("conda: [tool]")
    world.gpuenv("run", "tool", status=7)
    world.run_script(prefix / SCRIPTS / "helper")


@pytest.mark.linux("shell")
def test_post_link_scripts_run_in_order_and_their_messages_are_shown(world):
    script = (
        'echo $PKG_NAME $PKG_VERSION $PKG_BUILDNUM >> "$PREFIX/order"; echo Read the EULA > "$PREFIX/.messages.txt"'
    )
    world.registry.conda(
        "z", "1.0", {"bin/.z-post-link.sh": script + '; rm "$PREFIX/gone"', "gone": ""}, build_number=4
    )
    world.registry.conda("a", "2.0", {"bin/.a-post-link.sh": script}, depends=["z"])
    world.manifest("conda: [a]")
    assert "z: Read the EULA\na: Read the EULA\n" in world.gpuenv("create").stderr
    assert (world.current() / "order").read_text() == "z 1.0 4\na 2.0 0\n"


def test_a_failing_post_link_script_leaves_nothing(world):
    world.registry.conda("a", "1.0", post_link("a", "echo no luck; exit 3", "echo no luck\nexit 3"))
    world.manifest("conda: [a]")
    assert "a-1.0-0.conda exited with status 3\n  no luck" in world.gpuenv("create", status=1).stderr
    world.assert_nothing_half_made()


@pytest.mark.parametrize("options", [{}, {"zip64": True}, {"streamed": True, "compression": zipfile.ZIP_STORED}])
def test_a_wheel_with_every_kind_of_member(world, options):
    files = {
        "a/__init__.py": "class App:\n    main = lambda: print('ran')\n",
        "a/tool": Program("#!/bin/sh\n"),
        "a/inner.zip": make_zip({"x": "y"}, streamed=True),
        "a-1.0.data/platlib/extra.py": "",
        "a-1.0.data/scripts/old": "#!python\nimport extra\n",
        "a-1.0.data/headers/a.h": "",
        "a-1.0.data/data/share/a,b.txt": "",
    }
    world.registry.wheel("a", "1.0", files, scripts=["a-cli = a:App.main [x]"], **options)
    prefix = world.create("pip: [a]")
    site = prefix / SITE_PACKAGES
    assert world.gpuenv("run", "a-cli").stdout == "ran\n"
    world.run_script(prefix / SCRIPTS / "old")
    assert WINDOWS or os.access(site / "a/tool", os.X_OK)
    assert (site / "a/inner.zip").read_bytes() == files["a/inner.zip"]
    assert not (prefix / SCRIPTS / "not-a-script").exists()
    listed = [row[0] for row in csv.reader((site / "a-1.0.dist-info/RECORD").read_text().splitlines())]
    outside = {"../../../bin/a-cli", "../../../include/python3.8/a/a.h", "../../../share/a,b.txt"}
    if WINDOWS:
        outside = {"../../Scripts/a-cli.exe", "../../include/a/a.h", "../../share/a,b.txt"}
    assert outside < set(listed)
    assert "a-1.0.dist-info/INSTALLER" in listed
    assert all((site / path).exists() for path in listed)


def test_a_path_with_two_owners_is_reported_unless_they_agree(world):
    world.registry.wheel("a", "1.0", {"shared/__init__.py": "", "shared/x.py": "a"})
    world.registry.wheel("b", "1.0", {"shared/__init__.py": "", "shared/x.py": "b"})
    world.manifest("pip: [b, a]")
    warning = f"warning: b-1.0-py3-none-any.whl replaces {SITE_PACKAGES}/shared/x.py of a-1.0-py3-none-any.whl\n"
    assert warning in world.gpuenv("create").stderr
    assert (world.home / "store" / world.locked("a")["sha256"] / "files/shared/x.py").read_text() == "a"


@pytest.mark.linux("symlinks")
def test_one_package_cannot_write_through_the_link_of_another(world):
    (world.directory / "outside").mkdir()
    world.registry.conda("a", "1.0", {"door": Link(str(world.directory / "outside"))})
    world.registry.conda("b", "1.0", {"door/x": ""}, depends=["a"])
    world.manifest("conda: [b]")
    assert "would land outside the environment" in world.gpuenv("create", status=4).stderr
    assert list((world.directory / "outside").iterdir()) == []


def test_the_lock_alone_gives_the_same_environment_from_another_mirror(world):
    world.add_gpu_stack()
    world.registry.sdist("old", "1.0")
    first = world.create("name: tf\nframework: tensorflow 2.5\npip: [old]\nenv: {COLOUR: red}")
    (world.project / "gpuenv.yaml").unlink()
    world.forget_everything()
    mirror = Registry()
    mirror.files, mirror.projects, mirror.json_pages = world.registry.files, world.registry.projects, False
    world.env.update(GPUENV_SOURCE_PYPI=f"{mirror.url}/simple", GPUENV_SOURCE_CONDA_FORGE=f"{mirror.url}/conda")
    second = world.json("create", "-f", "gpuenv.lock")["prefix"]
    mirror.stop()
    assert world.registry.requests == mirror.asked_for("repodata.json.zst") == []
    naming_the_prefix = ["_gpuenv_startup.py", "pip.conf", "generation.json", "digests", "files", "__pycache__"]
    naming_the_prefix += ["installation.json", "agreement", "checks.json", "pip.ini", "_gpuenv_dll.py"]
    subprocess.run(
        ["diff", "-r", "--no-dereference", *(f"-x{n}" for n in naming_the_prefix), first, second], check=True
    )
    assert world.gpuenv("run", "-n", "tf", "printenv", "COLOUR").stdout == "red\n"


@pytest.mark.linux("shell")
def test_a_script_in_pips_shell_wrapper_runs_under_a_path_with_spaces(world):
    world.forget_everything()
    script = f"#!/bin/sh\n'''exec' {PLACEHOLDER}/bin/python \"$0\" \"$@\"\n' '''\nprint('ran')\n"
    world.registry.conda("a", "1.0", {"bin/a": Program(script)}, depends=["python"])
    world.create("conda: [a]")
    assert world.gpuenv("run", "a").stdout == "ran\n"


@pytest.mark.linux("signals")
def test_a_scripts_failure_is_seen_although_the_parent_ignores_its_children(world):
    world.registry.conda("c", "1", {"bin/.c-post-link.sh": "exit 3"})
    world.manifest("conda: [c]")
    assert "exited with status 3" in world.execute("env", "--ignore-signal=CHLD", "gpuenv", "create", status=1).stderr
