"""The resolver scenarios of ../shared/conformance, through the real binary."""

import json
import re

import pytest

from world import REPOSITORY

SCENARIOS = REPOSITORY.parent / "shared/conformance/resolver.jsonl"
if not SCENARIOS.exists():
    pytest.skip("../shared/conformance/resolver.jsonl is absent", allow_module_level=True)

ADOPTED_POLICIES = {"uv-prerelease-prefer-final", "uv-prerelease-after-backtrack", "uv-yanked-root-pin-only"}


def publish(registry, name, version, release, options):
    requires = release["requires"] + [
        f"{text.split(';')[0]}; {'(' + text.split(';')[1] + ') and ' if ';' in text else ''}extra == '{extra}'"
        for extra, texts in release["extras"].items()
        for text in texts
    ]
    common = {"requires": requires, "python": release["requires_python"], "yanked": release["yanked"]}
    for tag in release["wheel_tags"] if name not in options["no_binary"] else []:
        registry.wheel(name, version, tag=tag, **common)
    if release["sdist"] and name not in options["no_build"]:
        registry.sdist(name, version, static=True, **common)


@pytest.mark.parametrize("scenario", map(json.loads, SCENARIOS.read_text().splitlines()), ids=lambda s: s["name"])
def test_scenario(world, scenario):
    if foreign := set(scenario["policy"]) - ADOPTED_POLICIES:
        pytest.skip(f"gpuenv does not follow {foreign}")
    world.add_python(scenario["python"])
    for name, releases in scenario["packages"].items():
        for version, release in releases.items():
            publish(world.registry, name, version, release, scenario["options"])
    options = {"prereleases": True} if scenario["options"]["prereleases"] else {}
    manifest = json.dumps({"python": "==" + scenario["python"], "pip": scenario["requires"], **options})
    if not scenario["expected"]["satisfiable"]:
        assert re.search(r"gpuenv\.yaml:1 asks for", world.conflict(manifest))
        return
    chosen = world.lock(manifest)
    del chosen["python"], chosen["pip"]
    assert chosen == scenario["expected"]["packages"]
