"""A mirror that fails in the middle of a resolution."""

import pytest

from registry import Registry

LAST = "last-2.0-py3-none-any.whl"


@pytest.fixture
def mirror(world):
    world.registry.wheel("first", "1.0", requires=["second"])
    world.registry.wheel("second", "1.0", requires=["last"])
    world.registry.wheel("last", "1.0")
    world.registry.wheel("last", "2.0")
    world.registry.faults[LAST + ".metadata"] = world.registry.faults[LAST] = [503] * 100
    world.manifest("pip: [first]")
    other = Registry()
    other.files = dict(world.registry.files)
    other.projects = {name: list(files) for name, files in world.registry.projects.items()}
    world.env["GPUENV_SOURCE_PYPI"] += f" {other.url}/simple"
    yield other
    other.stop()


def test_only_the_failed_request_is_repeated(world, mirror):
    assert f"trying {mirror.url}/simple" in world.gpuenv("lock").stderr
    assert LAST in (world.project / "gpuenv.lock").read_text()
    assert [path for _, path, _ in mirror.requests] == ["/simple/last/", f"/files/{LAST}.metadata"]


def test_a_mirror_that_lacks_the_chosen_file_gives_its_own_newest(world, mirror):
    mirror.projects["last"].pop()
    world.gpuenv("lock")
    assert "last-1.0-py3-none-any.whl" in (world.project / "gpuenv.lock").read_text()
