"""A PyTorch project locks through an empty mirror without its large wheels, today and as of an earlier date."""

import hashlib
import re
import shutil
from collections import Counter
from urllib.parse import unquote
from urllib.request import urlopen

import pytest
import yaml

MANIFEST = """
framework: pytorch
pip: [transformers, datasets, peft, accelerate]
targets:
  cluster: {driver: 580, gpus: [A100]}
"""
LIMIT = 50_000_000

# pip logs each response with its length. That record does not depend on what the mirror says or keeps.
RESPONSE = re.compile(r'"GET \S*/([^/\s]+\.whl) HTTP/[\d.]+" 20[06] (\S+)')


class Project:
    def __init__(self, machine, cache):
        self.machine = machine
        self.cache = cache

    def lock(self, name, manifest):
        """Returns the locked Python packages by name."""
        self.machine.shell(f"cat > {name}.yaml <<'END'\n{manifest}\nEND\ngpuenv lock -f {name}.yaml")
        (target,) = yaml.safe_load(self.machine.shell(f"cat {name}.lock").stdout)["targets"]
        return {package["name"]: package for package in target["packages"] if package["source"] == "pypi"}

    def bytes_fetched(self):
        """Returns how much of each wheel pip has received."""
        totals = Counter()
        for name, length in RESPONSE.findall((self.cache / "pip.log").read_text()):
            totals[unquote(name)] += int(length)
        return totals

    def large_wheels_fetched(self):
        return {name for name, total in self.bytes_fetched().items() if total > LIMIT}

    def large_wheels_kept(self):
        return {path.name for path in (self.cache / "mirror").rglob("*.whl") if path.stat().st_size > LIMIT}


@pytest.fixture(scope="module")
def project(new_machine, tmp_path_factory):
    cache = tmp_path_factory.mktemp("empty-mirror")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GPUENV_DEV_CACHE", str(cache))
        patch.setenv("PIP_LOG", str(cache / "pip.log"))
        machine = new_machine("gpuenv-real-", "--fill")
    yield Project(machine, cache)
    shutil.rmtree(cache, ignore_errors=True)


@pytest.fixture(scope="module")
def newest(project):
    return project.lock("newest", MANIFEST)


def test_it_locks_without_downloading_a_large_wheel(project, newest):
    assert {"torch", "transformers", "datasets", "peft", "accelerate"} <= newest.keys()
    assert newest["torch"]["size"] > LIMIT
    fetched = project.bytes_fetched()
    assert all(fetched[package["file"]] > 0 for package in newest.values() if package["file"].endswith(".whl"))
    assert project.large_wheels_fetched() == project.large_wheels_kept() == set()
    assert fetched.total() < LIMIT


def test_exclude_newer_gives_the_releases_of_that_day(project, newest):
    dated = project.lock("dated", MANIFEST + "exclude-newer: 2023-06-01")

    expected = {
        "torch": "2.0.1",
        "transformers": "4.29.2",
        "datasets": "2.12.0",
        "peft": "0.3.0",
        "accelerate": "0.19.0",
    }
    assert {name: dated[name]["version"] for name in expected} == expected
    assert all(newest[name]["version"] != version for name, version in expected.items())
    assert project.large_wheels_fetched() == project.large_wheels_kept() == set()


def test_both_measures_notice_a_large_download(project, newest):
    """This test comes last, because it spoils the mirror for the others."""
    wheel = min((package for package in newest.values() if package["size"] > LIMIT), key=lambda each: each["size"])
    mirror = project.machine.sources["GPUENV_SOURCE_PYPI"].removesuffix("/simple")
    with urlopen(f"{mirror}/files/{wheel['name']}/{wheel['file']}") as response:
        content = response.read()

    assert project.large_wheels_fetched() == project.large_wheels_kept() == {wheel["file"]}
    assert (len(content), hashlib.sha256(content).hexdigest()) == (wheel["size"], wheel["sha256"])
