"""Large files, which come in ranges over several connections where each is throttled, and through memory when fast."""

import random
import re
import signal
import threading
import zipfile
from dataclasses import dataclass

import pytest

from registry import Registry
from world import SITE_PACKAGES, wait_until

NOISE = random.Random(0).randbytes(9_000_000)
WHEEL = "big-1.0-py3-none-any.whl"
PATH = f"/files/{WHEEL}"
STEP = 50_000


@dataclass
class Asked:
    start: int
    is_range: bool
    is_bounded: bool


class Throttle:
    """Serves the wheel at 1 MB/s on each connection, until it is lifted.

    `on_request` may return a whole answer, "ignore" to send the file from its start, or "cut" to send only a part.
    """

    def __init__(self, registry):
        self.data, self.tag = registry.files[PATH], '"one"'
        self.asked = []
        self.running = self.most_running = 0
        self.lock = threading.Lock()
        self.lifted = registry.released
        self.on_request = lambda asked: None
        registry.hook = self.hook

    def lift_at_request(self, number, answer=lambda asked: None):
        def on_request(asked):
            if len(self.asked) >= number:
                self.lifted.set()
            return answer(asked)

        self.on_request = on_request

    def hook(self, handler):
        if handler.path != PATH:
            return None
        found = re.fullmatch(r"bytes=(\d+)-(\d*)", handler.headers["Range"] or "")
        asked = Asked(int(found[1]) if found else 0, bool(found), bool(found and found[2]))
        self.asked.append(asked)
        fault = self.on_request(asked)
        if isinstance(fault, tuple):
            return fault
        data, headers = self.data, {"ETag": self.tag}
        if found and fault != "ignore":
            end = int(found[2]) + 1 if found[2] else len(data)
            data, headers["Content-Range"] = data[asked.start : end], f"bytes {asked.start}-{end - 1}/{len(data)}"
        handler.send_body = lambda body, _: self.send(handler, body[: STEP if fault == "cut" else None], fault)
        return 206 if "Content-Range" in headers else 200, headers, data

    def send(self, handler, body, fault):
        del handler.send_body
        handler.close_connection = fault == "cut"
        with self.lock:
            self.running += 1
            self.most_running = max(self.most_running, self.running)
        try:
            for offset in range(0, len(body), STEP):
                self.lifted.wait(0.05)
                if offset + STEP >= len(body):
                    break
                handler.wfile.write(body[offset : offset + STEP])
        finally:
            with self.lock:
                self.running -= 1
        handler.wfile.write(body[offset:])


@pytest.fixture
def throttle(world):
    world.registry.wheel("big", "1.0", {"big/noise": NOISE}, compression=zipfile.ZIP_STORED)
    world.lock("pip: [big]")
    return Throttle(world.registry)


def assert_whole(world):
    assert (world.current() / SITE_PACKAGES / "big/noise").read_bytes() == NOISE
    assert [*world.home.glob("partial/*"), *world.home.glob("tmp/*")] == []


def test_a_throttled_file_comes_over_several_connections(world, throttle):
    world.gpuenv("create")
    assert_whole(world)
    assert throttle.most_running >= 4
    assert [asked.start for asked in throttle.asked].count(0) == 1


def test_the_limit_on_connections_holds_for_ranges(world, throttle):
    world.env["GPUENV_CONNECTIONS"] = "1"
    lifting = threading.Timer(1.5, throttle.lifted.set)
    throttle.on_request = lambda asked: None if lifting.is_alive() else lifting.start()
    world.gpuenv("create")
    assert_whole(world)
    assert len(throttle.asked) == 1


@pytest.mark.parametrize("answer", ["ignore", 403, 416, 429, "another file"])
def test_the_first_response_goes_on_if_ranges_fail(world, throttle, answer):
    def on_range(asked):
        if not asked.is_range or answer == "ignore":
            return "ignore"
        if answer == "another file":
            throttle.data, throttle.tag = throttle.data[::-1], '"two"'
            return None
        return answer, {}, b""

    throttle.lift_at_request(4, on_range)
    world.gpuenv("create")
    assert_whole(world)
    # Three ranges start together, and the first refusal may end the others before they are sent.
    first, *later = (asked.is_range for asked in throttle.asked)
    assert not first and all(later) and 1 <= len(later) <= 3


@pytest.mark.parametrize("answer", ["ignore", "cut", (403, {}, b"")], ids=["ignored", "cut", "refused"])
def test_ranges_may_begin_to_fail_half_way(world, throttle, answer):
    def on_request(asked):
        is_late = asked.is_bounded if answer == "cut" else asked.is_range
        return answer if is_late and 4 < len(throttle.asked) < 40 else None

    throttle.lift_at_request(8, on_request)
    world.gpuenv("create")
    assert_whole(world)
    assert len(throttle.asked) > 4


def test_each_range_follows_the_redirect(world, throttle):
    other = Registry()
    other.hook, throttle.lifted = throttle.hook, other.released
    world.registry.hook = lambda handler: (302, {"Location": other.url + PATH}, b"") if handler.path == PATH else None
    throttle.lift_at_request(8)
    world.gpuenv("create")
    other.stop()
    assert_whole(world)
    assert len(world.registry.asked_for(WHEEL)) >= len(throttle.asked) >= 8


def test_pieces_that_do_not_fit_are_fetched_again_on_one_connection(world, throttle):
    right = throttle.data

    def on_request(asked):
        throttle.data = right[::-1] if asked.is_range else right

    throttle.lift_at_request(8, on_request)
    world.gpuenv("create")
    assert_whole(world)
    assert [asked.is_range for asked in throttle.asked].count(False) == 2


def test_the_next_mirror_resumes_a_split_download(world, throttle):
    mirror = Registry()
    mirror.files, mirror.projects = world.registry.files, world.registry.projects
    world.env["GPUENV_SOURCE_PYPI"] += f" {mirror.url}/simple"
    throttle.on_request = lambda asked: (404, {}, b"") if len(throttle.asked) > 4 else None
    world.gpuenv("create")
    mirror.stop()
    assert_whole(world)
    assert re.fullmatch(r"bytes=[1-9]\d+-", mirror.asked_for(WHEEL)[0]["Range"])


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_split_download_resumes_in_the_next_run(world, throttle, how):
    def on_request(asked):
        if asked.start > 6_000_000:
            throttle.lifted.wait(30)

    throttle.on_request = on_request
    process = world.start("create")
    wait_until(lambda: any(path.stat().st_size > 4_000_000 for path in world.home.glob("tmp/*/*/files/big/noise")))
    process.send_signal(how)
    process.wait(30)
    world.registry.hook = lambda handler: None
    world.registry.requests.clear()
    throttle.lifted.set()
    world.gpuenv("create")
    assert_whole(world)
    assert int(world.registry.asked_for(WHEEL)[0]["Range"].removeprefix("bytes=").rstrip("-")) >= 4_000_000


def test_a_server_that_refuses_to_resume_sends_the_whole_file(world, throttle):
    partial = world.home / "partial" / world.locked("big")["sha256"]
    partial.parent.mkdir()
    partial.write_bytes(throttle.data[:1000])
    throttle.lift_at_request(1, lambda asked: (403, {}, b"") if asked.is_range else None)
    world.gpuenv("create")
    assert_whole(world)
    assert [asked.start for asked in throttle.asked] == [1000, 0]


@pytest.mark.parametrize("needs_seeking", [False, True])
def test_a_file_from_a_fast_link_is_installed(world, needs_seeking):
    """A zip whose stored members have their sizes behind them is read from its end, which a stream cannot serve."""
    files = {f"big/{number}": NOISE for number in range(8)}
    world.registry.wheel("big", "1.0", files, compression=zipfile.ZIP_STORED, streamed=needs_seeking)
    world.registry.faults[WHEEL] = ["cut"] * (not needs_seeking)
    prefix = world.create("pip: [big]")
    assert all((prefix / SITE_PACKAGES / name).read_bytes() == NOISE for name in files)
