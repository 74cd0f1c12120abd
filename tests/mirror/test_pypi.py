"""The mirror of PyPI."""

import hashlib
import importlib.metadata
import io
import json
import subprocess
import sys
import zipfile

import pytest
from upstream import make_tar, make_wheel

LARGE = 4_000_000


def test_a_page_has_the_date_hash_and_size_of_every_file_without_a_download(mirror, upstream):
    upstream.add_wheel("demo", "1.0", "cp27-cp27mu-manylinux1_x86_64", **{"upload-time": "2018-01-02T03:04:05Z"})
    upstream.add_wheel("demo", "2.0", "cp314-cp314t-win_amd64", **{"requires-python": ">=3.14"})
    upstream.add_wheel("demo", "3.0", "cp39-abi3-manylinux_2_28_aarch64", yanked="It was broken.")
    upstream.add_file("demo", "demo-3.0.tar.gz", b"sources")

    page = mirror.serve().page("demo")

    assert len(page) == 4
    for entry in upstream.pages["demo"]:
        name = entry["filename"]
        assert page[name] == entry | {"url": f"../../files/demo/{name}", "core-metadata": name.endswith(".whl")}
    assert upstream.requests == {"demo": 1}


def test_metadata_and_size_come_without_the_wheel(mirror, upstream):
    wheel, metadata = make_wheel("demo", "1.0", LARGE, ["other>=2"])
    name = upstream.add_file("demo", "demo-1.0-cp37-cp37m-win_amd64.whl", wheel)
    server = mirror.serve()

    assert server.get(f"/files/demo/{name}", "HEAD").headers["Content-Length"] == str(len(wheel))
    assert server.get(f"/files/demo/{name}.metadata").body == metadata
    assert 0 < upstream.bytes_sent[name] < LARGE / 10

    upstream.requests.clear()
    assert server.get(f"/files/demo/{name}.metadata").body == metadata
    assert mirror.serve(fill=False).get(f"/files/demo/{name}.metadata").body == metadata
    assert not upstream.requests


def test_an_index_with_html_pages_needs_no_download_either(mirror, upstream):
    upstream.serves_json = False
    name = upstream.add_wheel("demo", padding=LARGE, **{"requires-python": ">=3.8"})
    server = mirror.serve()

    entry = server.page("demo")[name]
    assert entry["hashes"] == {"sha256": hashlib.sha256(upstream.files[name]).hexdigest()}
    assert entry["requires-python"] == ">=3.8"
    assert server.get(f"/files/demo/{name}", "HEAD").headers["Content-Length"] == str(len(upstream.files[name]))
    assert b"Name: demo" in server.get(f"/files/demo/{name}.metadata").body
    assert upstream.bytes_sent[name] < LARGE / 10


def test_a_wheel_is_downloaded_once_if_the_index_serves_no_ranges(mirror, upstream):
    upstream.serves_ranges = False
    name = upstream.add_wheel("demo", padding=LARGE)
    server = mirror.serve()

    assert b"Name: demo" in server.get(f"/files/demo/{name}.metadata").body
    assert server.get(f"/files/demo/{name}").body == upstream.files[name]
    assert upstream.requests[name] == 1


@pytest.mark.parametrize("padding", [0, LARGE])
def test_a_wheel_that_pip_would_refuse_is_served(mirror, upstream, padding):
    """Many old releases have requirements that pip has rejected since 24.1."""
    wheel, metadata = make_wheel("demo", "1.0", padding, ["PyYAML (>=5.1.*)"])
    facts = {"yanked": True, "requires-python": "<3"}
    name = upstream.add_file("demo", "demo-1.0-py2-none-any.whl", wheel, **facts)
    server = mirror.serve()

    assert server.get(f"/files/demo/{name}.metadata").body == metadata
    assert server.get(f"/files/demo/{name}").body == wheel


def test_each_file_of_a_release_can_be_fetched(mirror, upstream):
    names = ["My.Demo-1.0rc1.tar.gz", "My.Demo-1.0rc1.zip", "My.Demo-1.0rc1-py2.py3-none-any.whl"]
    names += [f"my_demo-1.0rc1-{tags}.whl" for tags in ("1-py3-none-any", "2-py3-none-any", "pp39-pypy39_pp73-win32")]
    for name in names:
        upstream.add_file("my-demo", name, name.encode())
    server = mirror.serve()

    assert list(server.page("My.Demo")) == names
    for name in names:
        assert server.get(f"/files/my-demo/{name}").body == name.encode()


@pytest.mark.parametrize("pyproject", [False, True])
def test_a_source_distribution_is_never_built(mirror, upstream, tmp_path, pyproject):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    members = {"demo-1.0/setup.py": code}
    if pyproject:
        members["demo-1.0/pyproject.toml"] = b'[build-system]\nrequires=[]\nbuild-backend="setup"\nbackend-path=["."]'
    name = upstream.add_file("demo", "demo-1.0.tar.gz", make_tar("gz", members))

    assert mirror.serve().get(f"/files/demo/{name}").body == upstream.files[name]
    assert not (tmp_path / "ran").exists()
    assert upstream.requests.keys() == {"demo", name}


def test_what_the_index_lacks_is_404(mirror, upstream):
    upstream.add_wheel("demo")
    server = mirror.serve()

    for path in ("/simple/absent/", "/files/demo/demo-2.0.tar.gz", "/files/demo/demo-2-py3-none-any.whl.metadata"):
        assert server.get(path).status == 404
    assert server.stderr() == ""


@pytest.mark.parametrize("status", [403, 503])
def test_a_page_that_fails_is_502_until_the_index_recovers(mirror, upstream, status):
    name = upstream.add_wheel("demo")
    upstream.statuses["demo"] = status
    server = mirror.serve()

    assert server.get("/simple/demo/").status == 502
    (line,) = server.stderr().splitlines()
    assert line.startswith("mirror: pip could not list the files of demo: ") and str(status) in line
    upstream.statuses.clear()
    assert name in server.page("demo")


def test_an_index_that_is_down_is_502(mirror, upstream):
    upstream.shutdown()
    upstream.server_close()
    server = mirror.serve()

    assert server.get("/simple/demo/").status == 502
    assert "Connection refused" in server.stderr()


@pytest.mark.parametrize("suffix", ["", ".metadata"])
def test_a_listed_file_that_fails_is_502_until_the_index_recovers(mirror, upstream, suffix):
    name = upstream.add_wheel("demo", padding=LARGE)
    upstream.statuses[name] = 404
    server = mirror.serve()

    assert server.get(f"/files/demo/{name}{suffix}").status == 502
    (line,) = server.stderr().splitlines()
    assert line.startswith("mirror: pip could not ") and name in line and "404" in line
    upstream.statuses.clear()
    assert server.get(f"/files/demo/{name}{suffix}").status == 200


def test_a_file_with_the_wrong_hash_is_not_kept(mirror, upstream):
    name = upstream.add_file("demo", "demo-1.0.tar.gz", b"right")
    upstream.files[name] = b"wrong"
    server = mirror.serve()

    assert server.get(f"/files/demo/{name}").status == 502
    assert hashlib.sha256(b"wrong").hexdigest() in server.stderr()
    upstream.files[name] = b"right"
    assert server.get(f"/files/demo/{name}").body == b"right"


def test_only_pips_main_index_is_mirrored(mirror, upstream, tmp_path):
    name = upstream.add_wheel("demo")
    (tmp_path / name).write_text("a namesake")
    mirror.env |= {"PIP_FIND_LINKS": str(tmp_path), "PIP_EXTRA_INDEX_URL": f"{upstream.url}/extra"}

    assert mirror.serve().get(f"/files/demo/{name}").body == upstream.files[name]
    assert upstream.requests == {"demo": 2, name: 1}


def test_the_directory_of_an_earlier_version_is_reused(mirror, upstream):
    name = upstream.add_wheel("demo")
    upstream.add_wheel("torn")
    old = mirror.directory / "pypi/demo"
    old.mkdir(parents=True)
    (old / "files.json").write_text(json.dumps([{"filename": name, "requires-python": None, "yanked": False}]))
    (old / name).write_bytes(upstream.files[name])
    (old / f"{name}.sha256").write_text(upstream.pages["demo"][0]["hashes"]["sha256"])
    (mirror.directory / "pypi/torn").mkdir()
    (mirror.directory / "pypi/torn/files.json").write_text('[{"filen')

    offline = mirror.serve(fill=False)
    assert offline.page("demo")[name]["hashes"] == upstream.pages["demo"][0]["hashes"]
    assert "have no upload times" in offline.stderr()

    server = mirror.serve()
    assert server.page("demo")[name]["upload-time"] == "2020-02-03T04:05:06Z"
    assert server.page("torn")
    assert b"Name: demo" in server.get(f"/files/demo/{name}.metadata").body
    assert server.get(f"/files/demo/{name}").body == upstream.files[name]
    assert upstream.requests == {"demo": 1, "torn": 1}


def pinned_pip_as_wheel():
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in importlib.metadata.files("pip"):
            if file.parts[0] != ".." and file.suffix != ".pyc":
                archive.write(file.locate(), str(file))
    return wheel.getvalue()


def test_the_mirror_installs_its_pinned_pip_once(mirror, upstream, tmp_path, pip_version):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    mirror.python = tmp_path / "venv/bin/python"
    if list(tmp_path.glob(f"venv/lib/*/site-packages/pip-{pip_version}.dist-info")):
        pytest.skip("this Python comes with the pinned pip")
    upstream.add_wheel("demo")
    upstream.add_wheel("other")
    server = mirror.serve()

    assert server.get("/simple/demo/").status == 502
    assert f"could not install pip {pip_version}" in server.stderr()

    name = upstream.add_file("pip", f"pip-{pip_version}-py3-none-any.whl", pinned_pip_as_wheel())
    assert server.page("demo")
    assert mirror.serve().page("other")
    assert upstream.requests[name] == 1
