"""The actions `run`, `fill` and `serve`, and the HTTP that they speak."""

import signal
import subprocess

import pytest


def write_lockfile(path, pypi=(), conda=()):
    text = "format: 1\ntargets:\n  - name: default\n    packages:\n"
    for name in pypi:
        text += f"      - name: {name.split('-')[0]}\n        source: pypi\n        file: {name}\n"
    for name in conda:
        text += f"      - name: x\n        source: conda-forge\n        subdir: linux-64\n        file: {name}\n"
    path.write_text(text)
    return path


def test_run_sets_the_variables_and_returns_the_commands_status(mirror):
    result = mirror.run("run", "--", "sh", "-c", "echo $GPUENV_SOURCE_PYPI $GPUENV_SOURCE_CONDA_FORGE; exit 7")

    pypi, conda = result.stdout.split()
    assert pypi.startswith("http://127.0.0.1:") and pypi.removesuffix("/simple") == conda.removesuffix("/conda-forge")
    assert result.returncode == 7
    assert not mirror.directory.exists()


def test_run_passes_sigterm_to_the_command(mirror):
    command = mirror.command("run", "--fill", "--", "sh", "-c", "sleep 0.2; echo started; exec sleep 60")
    with subprocess.Popen(command, env=mirror.env, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        assert process.communicate(timeout=30)[0] == b""
    assert process.returncode == 128 + signal.SIGTERM


def test_folder_is_another_name_of_directory(mirror, tmp_path):
    assert mirror.run("--folder", tmp_path / "other", "run", "--fill", "true").returncode == 0
    assert (tmp_path / "other").is_dir()


@pytest.mark.usefixtures("micromamba")
def test_fill_fetches_all_that_it_can_and_names_the_rest(mirror, upstream, tmp_path):
    wheels = [upstream.add_wheel("good"), upstream.add_wheel("bad"), "absent-1.0.tar.gz"]
    packages = [upstream.add_conda("good"), upstream.add_conda("good", "2.0"), upstream.add_conda("bad")]
    upstream.statuses |= {wheels[1]: 403, packages[2]: 403}

    result = mirror.run("fill", write_lockfile(tmp_path / "gpuenv.lock", wheels, packages))

    assert result.returncode == 1
    assert all(name in result.stderr for name in (*wheels[1:], packages[2]))
    assert result.stderr.endswith("mirror: 3 of 6 files could not be fetched\n")
    server = mirror.serve(fill=False)
    assert server.get(f"/files/good/{wheels[0]}").status == 200
    assert [server.get(f"/conda-forge/linux-64/{name}").status for name in packages] == [200, 200, 404]


@pytest.mark.usefixtures("micromamba")
def test_fill_renews_a_list_that_is_older_than_the_lockfile(mirror, upstream, tmp_path):
    for version in ("1.0", "2.0"):
        names = [upstream.add_wheel("demo", version)], [upstream.add_conda("demo", version)]
        result = mirror.run("fill", write_lockfile(tmp_path / "gpuenv.lock", *names))
        assert (result.returncode, result.stderr) == (0, "")


def test_without_fill_nothing_is_fetched(mirror, upstream):
    name = upstream.add_wheel("demo")
    upstream.add_wheel("other")
    mirror.serve().page("demo")
    server = mirror.serve(fill=False)

    assert name in server.page("demo")
    for path in ("/simple/other/", f"/files/demo/{name}", "/conda-forge/noarch/repodata.json"):
        assert server.get(path).status == 404
    assert server.stderr() == f"mirror: {name} has not been fetched; use --fill, or fill the mirror from the lockfile\n"
    assert upstream.requests == {"demo": 1}


def test_ranges_and_validators(mirror, upstream):
    path = "/files/demo/" + upstream.add_file("demo", "demo-1.0.tar.gz", b"0123456789")
    server = mirror.serve()

    for asked, status, body in [("2-4", 206, b"234"), ("7-", 206, b"789"), ("-2", 206, b"89"), ("10-", 416, b"")]:
        assert server.get(path, Range=f"bytes={asked}")[:2] == (status, body)
    assert server.get(path, **{"If-None-Match": server.get(path).headers["ETag"]}).status == 304


def test_a_path_that_is_no_package_name_never_reaches_a_client(mirror, upstream):
    server = mirror.serve()

    for path in (
        "/",
        "/simple/",
        "/simple/--help/",
        "/simple/a==1/",
        "/simple/a%20b/",
        "/files/a/..%2Fb",
        "/files/../a",
    ):
        assert server.get(path).status == 404
    assert not upstream.requests
