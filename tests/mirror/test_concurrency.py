"""Simultaneous requests, mirrors that share a directory, and processes that are killed."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest


@pytest.fixture(params=["pypi", "conda-forge"])
def add_file(request, upstream):
    """Gives a function that adds a version of one package, and returns the file's name and its path on the mirror."""
    if request.param == "pypi":
        return lambda version: (name := upstream.add_wheel("demo", version, padding=2_000_000), f"/files/demo/{name}")
    request.getfixturevalue("micromamba")
    return lambda version: (name := upstream.add_conda("demo", version), f"/conda-forge/linux-64/{name}")


@pytest.fixture
def pool():
    executor = ThreadPoolExecutor(8)
    yield executor
    executor.shutdown(wait=False)


def descendants(pid):
    children = [int(word) for file in Path(f"/proc/{pid}/task").glob("*/children") for word in file.read_text().split()]
    return children + [each for child in children for each in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_for_end(pids):
    wait_until(lambda: not any(map(is_running, pids)))


def start_download(pool, server, upstream, name, path):
    """Returns when half of the file has been sent."""
    pause = upstream.pause(name)
    response = pool.submit(server.get, path)
    assert pause.reached.wait(60)
    return pause, response


def test_a_slow_download_holds_up_no_other(mirror, upstream, add_file, pool):
    slow, (name, path) = add_file("1.0"), add_file("2.0")
    server = mirror.serve()
    pause, response = start_download(pool, server, upstream, *slow)

    assert server.get(path).body == upstream.files[name]
    assert not response.done()
    pause.released.set()
    assert response.result().status == 200


def test_two_mirrors_download_a_file_once_for_all_who_ask(mirror, upstream, add_file, pool):
    name, path = add_file("1.0")
    first = mirror.serve()
    pause, response = start_download(pool, first, upstream, name, path)
    # The second mirror must not take the first one's partial download for a stale file.
    second = mirror.serve()
    responses = [response] + [pool.submit(server.get, path) for server in (first, second, second)]
    time.sleep(0.5)
    pause.released.set()

    assert [each.result().body for each in responses] == [upstream.files[name]] * 4
    assert upstream.requests[name] == 1


def test_the_next_mirror_recovers_from_a_killed_one(mirror, upstream, add_file, pool):
    name, path = add_file("1.0")
    server = mirror.serve()
    pause, _ = start_download(pool, server, upstream, name, path)
    wait_until(mirror.temporary_files)  # The client may not have read what was sent.
    clients = descendants(server.process.pid)
    server.process.kill()
    server.process.wait()
    assert mirror.temporary_files()
    assert mirror.serve(fill=False).get(path).status == 404
    pause.released.set()
    wait_for_end(clients)

    assert mirror.serve().get(path).body == upstream.files[name]
    assert not mirror.temporary_files()


def test_a_terminated_mirror_leaves_no_process_and_no_partial_download(mirror, upstream, add_file, pool):
    server = mirror.serve()
    start_download(pool, server, upstream, *add_file("1.0"))
    clients = descendants(server.process.pid)
    assert clients
    server.process.terminate()

    assert server.process.wait() == 128 + signal.SIGTERM
    wait_for_end(clients)
    assert not mirror.temporary_files()
    assert server.stderr() == ""


def test_a_killed_client_is_502_and_the_next_request_works(mirror, upstream, add_file, pool):
    name, path = add_file("1.0")
    server = mirror.serve()
    pause, response = start_download(pool, server, upstream, name, path)
    clients = descendants(server.process.pid)
    for pid in clients:
        os.kill(pid, signal.SIGKILL)
    wait_for_end(clients)

    assert response.result().status == 502
    pause.released.set()
    assert server.get(path).body == upstream.files[name]
