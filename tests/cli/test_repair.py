"""`verify --deep` and `verify --repair`."""

from pathlib import Path

import pytest

from packages import PLACEHOLDER, Mislisted
from reports import check, detail, statuses
from world import SITE_PACKAGES

FILES = {
    "of a wheel": f"{SITE_PACKAGES}/tool.py",
    "of a conda package": "share/data",
    "rewritten for the prefix": "share/where",
    "a list of digests": f"{SITE_PACKAGES}/tool-1.dist-info/RECORD",
}


def create(world):
    world.registry.wheel("tool", "1", {"tool.py": "answer = 42\n"})
    files = {"share/data": "0123456789", "share/where": PLACEHOLDER + "/share"}
    world.registry.conda("data", "1", files)
    return world.create("pip: [tool]\nconda: [data]")


def spoil(path):
    """In place and at the same size, so a hard link carries it into the store."""
    path.chmod(0o644)
    with path.open("r+b") as file:
        file.write(b"#")


@pytest.mark.parametrize("kind", FILES)
def test_a_changed_byte_is_found_only_by_hashing_and_is_repaired(world, kind):
    prefix = create(world)
    before = (prefix / FILES[kind]).read_bytes()
    assert detail(world.json("verify", "--deep"), "files").endswith("are in place, with their hashes")
    spoil(prefix / FILES[kind])
    assert statuses(world.json("verify"))["files"] == "passed"
    assert check(world.json("verify", "--deep", status=6), "files")["facts"]["damaged"] == [FILES[kind]]

    assert world.json("verify", "--repair", "--deep")["repair"]["rebuilt"]
    repaired = world.current()
    assert (repaired / FILES[kind]).read_bytes()[:1] == before[:1]
    assert world.json("create")["prefix"] == str(repaired)


@pytest.mark.linux("elf")
def test_a_large_relocated_binary_is_compared_with_the_hash_of_its_package(world):
    # The first path and the room after it lie across the end of the first piece that is read.
    paths = f"{PLACEHOLDER}/a:{PLACEHOLDER}/b\0".encode()
    original = b"\0x" * ((128 << 10) - 150) + b"\0" + paths + b"y\0" * (1 << 20) + bytes(1 << 20) + paths[:-1]
    world.registry.conda("big", "1", {"lib/big": original})
    prefix = world.create("conda: [big]")
    file, installed = prefix / "lib/big", (prefix / "lib/big").read_bytes()
    assert " lib/big" not in (prefix / ".gpuenv/digests").read_text()
    assert detail(world.json("verify", "--deep"), "files").endswith("are in place, with their hashes")

    padding = installed.index(b"/b\0") + 20
    for damaged in [
        b"#" + installed[1:],
        installed.replace(prefix.name.encode(), b"#" * len(prefix.name), 1),
        installed[:padding] + b"#" + installed[padding + 1 :],
        original,
    ]:
        file.write_bytes(damaged)
        assert check(world.json("verify", "--deep", status=6), "files")["facts"]["damaged"] == ["lib/big"]
    assert world.json("verify", "--repair", "--deep")["repair"] == {"rebuilt": True, "refetched": []}


@pytest.mark.linux("symlinks")
def test_a_link_that_leads_elsewhere_and_a_lost_inventory_are_repaired(world):
    prefix = create(world)
    (prefix / "bin/python").unlink()
    (prefix / "bin/python").symlink_to("/bin/true")
    assert "bin/python of python-3.8" in detail(world.json("verify", "--deep", status=6), "files")
    (prefix / ".gpuenv/files").unlink()
    world.registry.requests.clear()
    assert world.json("verify", "--repair")["repair"] == {"rebuilt": True, "refetched": []}
    assert world.registry.requests == []


def test_a_damaged_store_is_repaired_under_a_sound_prefix(world):
    create(world)
    stored = Path(world.home, "store", world.locked("tool")["sha256"], "files/tool.py")
    stored.unlink()
    stored.write_text("answer = 43\n")
    assert world.json("verify", "--repair")["repair"] == {"rebuilt": False, "refetched": [world.locked("tool")["file"]]}
    assert stored.read_text() == "answer = 42\n"
    assert "No file needed repair" in world.gpuenv("verify", "--repair").stdout


def test_a_repair_that_cannot_fetch_leaves_the_environment_current(world):
    prefix = create(world)
    spoil(prefix / "share/data")
    stored = Path(world.home, "store", world.locked("data")["sha256"], "files/share/data")
    spoil(stored)
    world.gpuenv("verify", "--repair", "--offline", status=4)
    assert list((world.home / "envs/demo").glob("*-*")) == [prefix]
    world.gpuenv("verify", "--repair", "--deep")


def test_a_wrong_digest_in_a_package_is_put_right_once_the_archive_vouches_for_the_file(world):
    world.registry.wheel("tool", "1", {"tool.py": Mislisted("answer = 42")})
    world.create("pip: [tool]")
    world.gpuenv("verify", "--deep", status=6)
    world.gpuenv("verify", "--repair")
    world.gpuenv("verify", "--deep")
