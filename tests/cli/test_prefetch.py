"""Requests run ahead of the solver and beside each other, and the lockfile does not show it."""

import os
import random
import threading
import time

import pytest


def together(registry, count, is_wanted):
    """Answers none of the first `count` such requests before all of them have come."""
    barrier, seen, earlier = threading.Barrier(count, timeout=30), [], registry.hook

    def hold(request):
        if is_wanted(request):
            seen.append(request)
            if len(seen) <= count:
                barrier.wait()
        return earlier(request)

    registry.hook = hold
    return lambda: len(seen) >= count and not barrier.broken


NAMES = [f"p{i}" for i in range(20)]


@pytest.mark.parametrize("sidecars", [True, False])
def test_independent_packages_are_fetched_at_once(world, sidecars):
    registry = world.registry
    registry.json_pages = False
    for name in NAMES:
        registry.wheel(name, "1")
        registry.projects[name][0]["core-metadata"] = sidecars
    # The pages do not wait for conda, and the sizes do not wait for the metadata.
    pages = together(registry, 22, lambda request: "/simple/" in request.path or "repodata_shards" in request.path)
    files = together(registry, 40 if sidecars else 20, lambda request: "/files/" in request.path)
    # After a wrong guess of the Python, each package is followed twice, and the second job holds a thread as it waits.
    assert set(NAMES) < set(world.lock(f"python: 3.8\npip: {NAMES}"))
    assert pages() and files()
    assert len([path for _, path, _ in registry.requests if "/files/" in path]) == (40 if sidecars else 20)


@pytest.mark.linux("packages")
def test_the_tree_is_followed_while_the_solver_waits(world):
    for name, requires in {
        "a": [],
        "b": ["c[more]"],
        "c": ["d; extra == 'more'", "e; os_name == 'nt'"],
        "d": [],
    }.items():
        world.registry.wheel(name, "1", requires=requires)
    met = together(world.registry, 2, lambda request: request.path in ("/simple/a/", "/simple/d/"))
    world.lock("pip: [a, b]")
    assert met()
    assert world.registry.asked_for("/simple/e/") == []


def test_files_without_a_hash_are_downloaded_at_once(world):
    world.registry.hashes = False
    for name in NAMES[:5]:
        world.registry.wheel(name, "1")
    met = together(world.registry, 5, lambda request: request.path.endswith(".whl"))
    world.lock(f"pip: {NAMES[:5]}")
    assert met()


def test_backtracking_fetches_in_batches(world):
    world.registry.wheel("base", "1")
    for version in range(1, 61):
        world.registry.wheel("app", str(version), requires=["base" if version <= 20 else f"base>={version}"])
    met = together(world.registry, 8, lambda r: r.path.startswith("/files/app-") and int(r.path.split("-")[1]) < 59)
    assert world.lock("pip: [app]")["app"] == "20"
    assert met()


def test_shards_are_fetched_at_once(world):
    for name in NAMES:
        world.registry.conda(name, "1")
    world.registry.conda("all", "1", depends=NAMES)
    shards = world.registry.publish_shards()
    met = together(world.registry, 20, lambda request: request.path in [shards[name] for name in NAMES])
    world.lock("conda: [all]")
    assert met()


def test_the_order_of_the_answers_decides_nothing(world):
    dice = random.Random(1)
    for i, name in enumerate(NAMES):
        for version in range(1, 7):
            later = dice.sample(NAMES[i + 1 :], min(2, 19 - i)) if version > 1 else []
            requires = [f"{other}{dice.choice(['<', '>='])}{dice.randint(2, 6)}" for other in later]
            world.registry.wheel(name, str(version), requires=requires)
    world.manifest(f"pip: {NAMES[:8]}")
    results = set()
    for connections in ("1", "2", "48", "48", "48"):
        world.env["GPUENV_CONNECTIONS"] = connections
        world.forget_everything()
        warnings = [line for line in world.gpuenv("lock").stderr.splitlines() if not line.startswith("Waiting")]
        results.add((world.lock_file.read_text(), *warnings))
        world.lock_file.unlink()
        world.registry.hook = lambda _: time.sleep(dice.random() / 100)
    assert len(results) == 1


@pytest.mark.parametrize("fault", [403, "silence"])
def test_a_wrong_guess_neither_fails_nor_holds_up_the_lock(world, other, fault):
    registry = world.registry
    registry.wheel("a", "1", requires=["c"])
    registry.wheel("b", "1", requires=["c<2"])
    registry.wheel("c", "1")
    registry.wheel("c", "2", requires=["never"])
    registry.faults["/never/"] = [fault] * 4
    met = together(registry, 2, lambda request: request.path in ("/simple/never/", "/simple/b/"))
    world.env.update(GPUENV_STALL_TIMEOUT="1000", GPUENV_SOURCE_PYPI=f"{registry.url}/simple {other.url}/simple")
    assert world.lock("pip: [a, b]")["c"] == "1"
    assert met()
    assert other.requests == []


def test_no_private_name_is_guessed_on_the_public_index(world, other):
    other.wheel("trainer", "1", requires=["helper", "public"])
    other.wheel("helper", "1", requires=["secret"])
    other.wheel("secret", "1")
    world.registry.wheel("public", "1")
    world.lock(f"sources: {{corp: {other.url}/simple}}\npip: [{{name: trainer, source: corp}}]")
    assert [path for _, path, _ in world.registry.requests if path.startswith("/simple/")] == ["/simple/public/"]


def test_one_connection_asks_only_for_what_is_needed(world):
    world.registry.wheel("a", "1", requires=["c"])
    world.registry.wheel("c", "1")
    world.registry.wheel("c", "2")
    world.registry.wheel("b", "1", requires=["c<2"])
    world.env["GPUENV_CONNECTIONS"] = "1"
    world.lock("pip: [a, b]")
    assert world.registry.asked_for("c-2-py3-none-any.whl.metadata") == []
    world.env["GPUENV_CONNECTIONS"] = "0"
    assert "GPUENV_CONNECTIONS takes a number" in world.gpuenv("lock", status=2).stderr


@pytest.mark.linux("kernel")
@pytest.mark.skipif(bool(os.environ.get("GPUENV_SANITIZED")), reason="the sanitizers reserve terabytes of addresses")
def test_a_login_nodes_limit_on_addresses_leaves_room_for_the_solve(world):
    for name in NAMES:
        world.registry.wheel(name, "1")
    world.registry.conda("large", "1", description="x" * 20_000_000)
    world.manifest(f"pip: {NAMES}")
    world.execute("bash", "-c", "ulimit -v 800000; exec gpuenv lock")


def test_an_update_asks_for_the_pages_of_all_pins_at_once(world):
    for name, requires in {"a": ["b"], "b": ["c"], "c": [], "new": []}.items():
        world.registry.wheel(name, "1", requires=requires)
    world.lock("pip: [a]")
    met = together(world.registry, 4, lambda request: "/simple/" in request.path)
    world.gpuenv("add", "new")
    assert met()
