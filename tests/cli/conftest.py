import pytest

from registry import Registry
from world import World


@pytest.fixture
def registry():
    server = Registry()
    yield server
    server.stop()


@pytest.fixture
def world(tmp_path, registry):
    return World(tmp_path, registry)
