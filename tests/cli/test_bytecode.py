"""Bytecode is kept with the store's entries, so that a later generation or environment does not compile it again."""

import os

import pytest

# Each time that Python compiles this module, it warns.
MODULES = {"kit/__init__.py": "", "kit/late.py": "value = 'first'\nwarns = value is 1"}
USE = "import kit.late; print(kit.late.value, kit.late.__file__)"


@pytest.fixture(autouse=True)
def packages(world):
    world.registry.wheel("kit", "1.0", MODULES)
    world.registry.wheel("other", "1.0")


def use(world, *options):
    """Returns the module's value, and whether it had to be compiled."""
    result = world.gpuenv("run", *options, "--", "python", "-c", USE)
    value, file = result.stdout.strip().split(" ", 1)
    assert world.current(*options[1:]).name in file
    return value, "SyntaxWarning" in result.stderr


def cached(prefix, module):
    return list(prefix.glob(f"*/**/kit/__pycache__/{module}.*.pyc"))


@pytest.mark.parametrize("link", ["auto", "hardlink", "copy"])
def test_what_one_generation_compiles_serves_the_next_and_other_environments(world, link):
    world.env["GPUENV_LINK"] = link
    world.create("pip: [kit]")
    assert use(world) == ("first", True)
    world.gpuenv("add", "other")
    assert use(world) == ("first", False)
    world.gpuenv("create", "-n", "second", "--no-verify")
    assert use(world, "-n", "second") == ("first", False)
    assert (cached(world.current("second"), "late")[0].stat().st_nlink == 1) == (link == "copy")
    image = world.directory / "image"
    world.gpuenv("create", "--prefix", image, "--no-verify")
    assert cached(image, "late") == []


def test_the_bytecode_of_a_patched_module_stays_behind(world):
    world.env["GPUENV_LINK"] = "copy"
    module = next(world.create("pip: [kit]").glob("*/**/kit/late.py"))
    times = module.stat()
    module.write_text(MODULES["kit/late.py"].replace("first", "patch"))
    os.utime(module, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert use(world) == ("patch", True)
    world.gpuenv("add", "other")
    assert use(world) == ("first", True)


def test_another_release_with_the_same_time_and_size_gets_its_own(world):
    world.create("pip: [kit]")
    assert use(world) == ("first", True)
    world.registry.wheel("kit", "2.0", {**MODULES, "kit/late.py": MODULES["kit/late.py"].replace("first", "later")})
    world.gpuenv("update", "kit")
    assert use(world) == ("later", True)


def test_a_rebuild_drops_damaged_bytecode_for_good(world):
    first = world.create("pip: [kit]")
    use(world)
    world.gpuenv("add", "other")
    world.gpuenv("create", "-n", "second")
    for bytecode in cached(first, "__init__") + cached(first, "late"):
        bytecode.chmod(0o644)
        bytecode.write_bytes(bytecode.read_bytes()[:20])
    (finding,) = world.json("verify", "second")["findings"]
    assert (finding["cause"], "create --rebuild" in finding["fix"]) == ("files-damaged", True)

    assert world.json("create", "--rebuild", "--strict", "-n", "second")["ok"]
    world.manifest("pip: [kit, other, third]")
    world.registry.wheel("third", "1.0")
    world.gpuenv("create", "-n", "demo")  # The generation that this replaces still has the damaged files.
    assert use(world, "-n", "demo") == ("first", True)
