"""What an environment keeps from one generation to the next: its history, a user's files, and how it is installed."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from packages import Mislisted, make_metadata, make_zip, wheel_files
from projects import write
from world import SCRIPTS, SITE_PACKAGES, post_link


@pytest.fixture(autouse=True)
def releases(world):
    for version in "1234":
        files = {"a/__init__.py": f"version = {version}\n", "a/unused.py": "", "a/liba.so": "binary"}
        world.registry.wheel("a", version, files, scripts=["tool = gc:enable"])
    world.registry.wheel("b", "1", {"b.py": ""})


def install(world, *versions):
    return [world.create(f"pip: [a=={version}]") for version in versions]


def test_rollback_returns_to_what_was_in_use_and_gc_keeps_that(world):
    _, bad = install(world, 1, 2)
    world.gpuenv("rollback")
    install(world, 3)
    assert world.json("gc", "--dry-run")["generations"] == [str(bad)]
    assert world.json("rollback")["generation"] == 1
    assert "its generations are: 1, 2, 3" in world.gpuenv("rollback", status=2).stderr


def test_rollback_undoes_the_return_to_an_older_lockfile_and_goes_on_from_there(world):
    install(world, 1, 2, 3, 4, 2)
    assert [world.json("rollback")["generation"] for _ in range(3)] == [4, 3, 1]
    world.gpuenv("rollback", status=2)
    world.gpuenv("rollback", "--to", "4")
    assert world.json("rollback")["generation"] == 1


def at_once(world, commands):
    processes = [world.start(*command, "--json", stdout=subprocess.PIPE) for command in commands]
    results = [json.loads(process.communicate(timeout=100)[0]) for process in processes]
    assert [process.returncode for process in processes] == [0] * len(commands), results
    return results


@pytest.mark.parametrize("locks", [True, False])
def test_identical_creates_at_once_make_one_generation(world, locks):
    install(world, 1)
    world.registry.conda("slow", "1", post_link("slow", "sleep 0.5", 'python -c "import time; time.sleep(0.5)"'))
    world.manifest("pip: [a==2]\nconda: [slow]")
    world.break_disk("" if locks else "no-locks")
    results = at_once(world, [["create"]] * 8)
    assert len({result["prefix"] for result in results}) == 1
    assert sorted(result["action"] for result in results) == ["created"] + ["unchanged"] * 7
    assert len(list(world.home.glob("envs/demo/*-*"))) == 2
    assert world.json("rollback")["generation"] == 1


def test_rebuilds_at_once_get_numbers_of_their_own(world):
    install(world, 1)
    results = at_once(world, [["create", "--rebuild", "--no-verify"]] * 16)
    assert sorted(result["generation"] for result in results) == list(range(2, 18))
    assert len({world.json("rollback")["generation"] for _ in range(16)}) == 16


MINE = {"nltk_data/a": "", "nltk_data/b": "", "etc/conda/activate.d/my.sh": "", f"{SITE_PACKAGES}/a/weights.bin": ""}
NAMED = ["etc/conda/activate.d/my.sh", f"{SITE_PACKAGES}/a/__init__.py", f"{SITE_PACKAGES}/a/weights.bin", "nltk_data/"]
NAMED.sort()


def change_by_hand(prefix):
    """The patch keeps the file's size, and all keep old times, as after `cp -p`."""
    module = f"{SITE_PACKAGES}/a/__init__.py"
    (prefix / module).unlink()
    write(prefix, {**MINE, module: "version = 9\n"})
    for path in (*MINE, module):
        os.utime(prefix / path, (1, 1))


def test_a_file_in_a_directory_that_no_package_lists_is_named(world):
    script = post_link("maker", 'mkdir -p "$PREFIX/share/made/inner"', 'mkdir "%PREFIX%\\share\\made\\inner"')
    world.registry.conda("maker", "1", {"share/data": "", **script})
    world.registry.conda("other", "1")
    (world.create("conda: [maker]") / "share/made/inner/notes").write_text("mine")
    assert ": share/made/inner/notes\n" in world.gpuenv("add", "--conda", "other").stderr


def test_a_users_files_are_named_and_outlast_gc(world):
    [first] = install(world, 1)
    change_by_hand(first)
    assert f"left behind in {first}: {', '.join(NAMED)}\n" in world.gpuenv("add", "b").stderr
    result = world.gpuenv("gc", "--keep", "0", "--json")
    assert json.loads(result.stdout)["changed"] == [{"prefix": str(first), "files": NAMED}]
    assert "'gpuenv gc --force' removes it" in result.stderr
    assert (first / "nltk_data/a").exists()
    assert world.json("gc", "--keep", "0", "--force")["generations"] == [str(first)]
    assert not first.exists()


def test_they_outlast_delete_too_but_do_not_come_back(world):
    first, second = install(world, 1, 2)
    change_by_hand(second)
    assert world.json("delete", "demo")["changed"] == [{"prefix": str(second), "files": NAMED}]
    assert not first.exists()
    assert install(world, 2) != [second]
    world.gpuenv("gc", "--keep", "0")
    assert (second / "nltk_data/a").exists()
    world.gpuenv("delete", "demo", "--force")
    world.assert_nothing_half_made()


def test_what_scripts_and_python_write_is_not_the_users(world):
    script = post_link(
        "c",
        'echo made > "$PREFIX/etc/loaders.cache"; rm -f "$PREFIX/etc/c"; echo patched > "$PREFIX/etc/c"',
        'cd /d "%PREFIX%\\etc"\necho made > loaders.cache\ndel /f c\necho patched > c',
    )
    world.registry.conda("c", "1", {"etc/c": "", **script})
    world.registry.wheel("odd", "1", {"libodd.so": Mislisted("x")})
    first = world.create("pip: [a==1, odd]\nconda: [c]")
    world.python("import a")
    world.gpuenv("create", "-n", "twin")
    (first / SITE_PACKAGES / "a/__init__.py").touch()
    assert "by hand" not in world.gpuenv("add", "b").stderr
    assert world.json("gc", "--keep", "0")["generations"] == [str(first)]


@pytest.mark.parametrize("of_earlier_release", [False, pytest.param(True, marks=pytest.mark.linux("released"))])
@pytest.mark.parametrize("repair", [["create"], ["verify", "--repair"]])
def test_a_moved_home_fails_and_is_rebuilt_from_the_store(world, repair, of_earlier_release):
    [first] = install(world, 1)
    if of_earlier_release:
        (first / ".gpuenv/installation.json").unlink(missing_ok=True)
    world.env["GPUENV_HOME"] = str(shutil.move(world.home, world.directory / "bigger disk"))
    [finding] = world.json("verify", "--deep", status=6)["findings"]
    assert finding["cause"] == "prefix-moved"
    assert f"installed at {first}," in finding["detail"]
    assert ("rebuilds it here" in world.gpuenv("run", "true").stderr) != of_earlier_release
    world.gpuenv(*repair, "--offline")
    world.gpuenv("run", "tool")
    assert world.json("create")["action"] == "unchanged"


@pytest.mark.linux("symlinks")
@pytest.mark.parametrize("of_earlier_release", [False, True])
def test_another_path_to_the_same_home_is_no_move(world, of_earlier_release):
    world.forget_everything()  # which puts a space into its path
    [first] = install(world, 1)
    if of_earlier_release:
        (first / ".gpuenv/installation.json").unlink(missing_ok=True)
    (world.directory / "link").symlink_to(world.home)
    world.env["GPUENV_HOME"] = str(world.directory / "link")
    assert world.json("create")["action"] == "unchanged"


def test_a_copied_home_has_no_files_of_the_users(world):
    files = wheel_files("bare", "1", make_metadata("bare", "1"), {"bare.py": ""})
    world.registry.offer("bare", "bare-1-py3-none-any.whl", make_zip({**files, "bare-1.dist-info/RECORD": ""}))
    world.create("pip: [bare]")
    subprocess.run(["cp", "-r", world.home, world.directory / "copy"], check=True)
    world.env["GPUENV_HOME"] = str(world.directory / "copy")
    assert "by hand" not in world.gpuenv("create").stderr
    assert len(world.json("gc", "--keep", "0")["generations"]) == 1


def style(world):
    """Whether it has copies, and whether it has bytecode for a module that nothing has imported."""
    site = Path(world.json("list")["prefix"]) / SITE_PACKAGES
    return (site / "a/liba.so").stat().st_nlink == 1, any(site.glob("a/__pycache__/unused.*"))


def test_copy_takes_effect_on_an_unchanged_lockfile(world):
    install(world, 1)
    if style(world)[0]:
        pytest.skip("this filesystem has reflinks")
    assert world.json("create", "--copy")["action"] == "created"
    assert style(world) == (True, False)
    assert [world.json("create", *flags)["action"] for flags in ([], ["--copy"])] == ["unchanged"] * 2
    world.env["GPUENV_LINK"] = "auto"
    world.gpuenv("create", "--rebuild")
    assert style(world) == (False, False)


@pytest.mark.parametrize("command", [["add", "b"], ["verify", "--repair"], ["create", "--rebuild"]])
def test_copy_and_compile_last(world, command):
    first = world.create("pip: [a]", "--copy")
    world.gpuenv("create", "--compile")
    next((first / SCRIPTS).glob("tool*")).unlink()
    world.gpuenv(*command)
    assert world.json("list")["prefix"] != str(first)
    assert style(world) == (True, True)
