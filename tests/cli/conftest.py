import tempfile
from pathlib import Path

import pytest

from registry import Registry
from users import share_home
from world import World


@pytest.fixture
def registry():
    server = Registry()
    yield server
    server.stop()


@pytest.fixture
def world(tmp_path, registry):
    return World(tmp_path, registry)


@pytest.fixture
def other():
    """A second server, under another name for this host."""
    server = Registry()
    server.url = server.url.replace("127.0.0.1", "localhost")
    yield server
    server.stop()


@pytest.fixture
def team(registry):
    """A world whose home two users share. It is not under tmp_path, which only its owner can enter."""
    with tempfile.TemporaryDirectory() as directory:
        world = World(Path(directory), registry)
        share_home(world)
        yield world
