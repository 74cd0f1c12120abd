"""The mirror of conda-forge."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import zstandard

pytestmark = pytest.mark.usefixtures("micromamba")


def test_the_whole_repodata_is_served_in_both_forms(mirror, upstream):
    name = upstream.add_conda("demo", subdir="win-64", depends=["absent"])
    server = mirror.serve()

    plain = server.get("/conda-forge/win-64/repodata.json").body
    assert json.loads(plain)["packages"][name]["depends"] == ["absent"]
    assert zstandard.decompress(server.get("/conda-forge/win-64/repodata.json.zst").body) == plain
    assert server.get("/conda-forge/noarch/repodata.json").status == 200
    assert upstream.requests["repodata.json"] == 2


@pytest.mark.parametrize("subdir", ["linux-64", "win-64", "noarch"])
@pytest.mark.parametrize("suffix", [".conda", ".tar.bz2"])
def test_a_file_is_fetched_whatever_it_depends_on(mirror, upstream, subdir, suffix):
    upstream.add_conda("python", subdir=subdir, suffix=".conda")
    name = upstream.add_conda("python", subdir=subdir, depends=["__win", "__cuda >=99", "absent"], suffix=suffix)

    assert mirror.serve().get(f"/conda-forge/{subdir}/{name}").body == upstream.files[name]
    assert upstream.requests["repodata.json"] == 2
    assert not any(path.read_text() for path in mirror.home.glob(".conda/environments.txt"))


def test_a_file_that_the_channel_does_not_list_is_404(mirror):
    server = mirror.serve()

    assert server.get("/conda-forge/linux-64/absent-1.0-0.conda").status == 404
    assert server.stderr() == ""


@pytest.mark.parametrize("fault", ["status", "content"])
def test_a_failed_download_is_502_and_harms_no_later_one(mirror, upstream, fault):
    bad, good = upstream.add_conda("bad"), upstream.add_conda("good")
    content = upstream.files[bad]
    if fault == "status":
        upstream.statuses[bad] = 404
    else:
        upstream.files[bad] = content[::-1]
    server = mirror.serve()

    assert server.get(f"/conda-forge/linux-64/{bad}").status == 502
    (line,) = server.stderr().splitlines()
    assert line.startswith(f"mirror: micromamba could not download {bad}: ")
    assert server.get(f"/conda-forge/linux-64/{good}").body == upstream.files[good]

    upstream.statuses.clear()
    upstream.files[bad] = content
    assert server.get(f"/conda-forge/linux-64/{bad}").body == content


def test_files_that_are_asked_for_together_do_not_fail_together(mirror, upstream):
    names = [upstream.add_conda("demo", f"{version}.0") for version in range(8)]
    upstream.statuses[names[3]] = 403
    server = mirror.serve()

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda name: server.get(f"/conda-forge/linux-64/{name}").status, names))
    assert statuses == [200, 200, 200, 502, 200, 200, 200, 200]


def test_repodata_that_fails_is_502_until_the_channel_recovers(mirror, upstream):
    upstream.statuses["repodata.json"] = 403
    server = mirror.serve()

    assert server.get("/conda-forge/linux-64/repodata.json.zst").status == 502
    assert "mirror: micromamba could not fetch the repodata of linux-64: " in server.stderr()
    upstream.statuses.clear()
    assert server.get("/conda-forge/linux-64/repodata.json.zst").status == 200


def test_a_missing_micromamba_is_502(mirror, tmp_path):
    mirror.env["PATH"] = str(tmp_path)
    server = mirror.serve()

    assert server.get("/conda-forge/noarch/repodata.json").status == 502
    assert server.stderr() == "mirror: cannot run micromamba: No such file or directory\n"


def test_the_directory_of_an_earlier_version_is_reused_even_after_its_failed_download(mirror, upstream):
    held, wanted = upstream.add_conda("held"), upstream.add_conda("wanted")
    old = mirror.directory / "conda-forge/linux-64"
    old.mkdir(parents=True)
    repodata = json.dumps(upstream.repodata["linux-64"], indent=2).encode()
    (old / "repodata.json").write_bytes(repodata)
    (old / "repodata.json.zst").write_bytes(zstandard.compress(repodata))
    (old / held).write_bytes(upstream.files[held])
    (mirror.directory / "micromamba/envs/mirror").mkdir(parents=True)
    shutil.copy(old / held, mirror.directory / "micromamba/envs/mirror")
    server = mirror.serve()

    for name in (held, wanted):
        assert server.get(f"/conda-forge/linux-64/{name}").body == upstream.files[name]
    assert upstream.requests[held] == 0
    assert server.get("/conda-forge/linux-64/repodata.json").body == repodata
