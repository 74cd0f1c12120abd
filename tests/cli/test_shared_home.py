"""A home that a group can write to serves all of the group, whatever their umasks are."""

import json
import stat

import pytest

from users import ANN, BOB, as_user

pytestmark = pytest.mark.linux("permissions")


@pytest.fixture(autouse=True)
def packages(registry):
    for name in "cd":
        registry.conda(name, "1", {f"etc/{name}/file": name})


def run(team, user, script, umask="002"):
    return team.execute(*as_user(team, user, script, umask))


@pytest.mark.parametrize("umask", ["077", "022"])
def test_a_strict_umask_stops_nobody_else(team, umask):
    run(team, ANN, "echo 'conda: [c]' > gpuenv.yaml; gpuenv create", umask)
    run(team, BOB, "echo 'conda: [d]' > gpuenv.yaml; gpuenv create; gpuenv gc; gpuenv add --conda c")
    assert run(team, BOB, f"gpuenv run -n u{ANN} -- sh -c 'cat $GPUENV_PREFIX/etc/c/file'").stdout == "c"
    run(team, BOB, f"gpuenv delete u{ANN}; gpuenv delete u{BOB}; gpuenv gc")
    assert [*team.home.glob("envs/*"), *team.home.glob("store/*")] == []


def test_the_umask_still_holds_outside_the_home(team):
    script = "echo 'conda: [c]' > gpuenv.yaml; gpuenv create; gpuenv run touch made; gpuenv pack -o out/pack"
    run(team, ANN, script + "; gpuenv create --prefix env --copy; gpuenv config set corp /", "077")
    files = [path for path in (team.directory / f"u{ANN}").rglob("*") if not path.is_symlink()]
    assert {"gpuenv.lock", "made", "pack", "file", "config.yaml"} < {path.name for path in files}
    assert [path for path in files if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_gc_does_what_it_can_beside_an_environment_that_is_closed(team):
    run(team, ANN, "echo 'conda: [c]' > gpuenv.yaml; gpuenv create; chmod 700 $GPUENV_HOME/envs/*")
    run(team, BOB, "echo 'conda: [d]' > gpuenv.yaml; gpuenv create; gpuenv create --rebuild")
    result = run(team, BOB, "gpuenv gc --keep 0 --json")
    report = json.loads(result.stdout)
    assert (len(report["generations"]), report["entries"]) == (1, [])
    assert f"envs/u{ANN}: Permission denied" in result.stderr


def test_gc_keeps_a_generation_with_a_directory_that_can_be_listed_but_not_entered(team):
    run(team, ANN, "echo 'conda: [c]' > gpuenv.yaml; gpuenv create")
    run(team, ANN, "gpuenv run -- sh -c 'cd $GPUENV_PREFIX; echo mine > etc/c/notes; chmod 644 etc'")
    run(team, ANN, "echo 'conda: [d]' > gpuenv.yaml; gpuenv create")
    assert json.loads(run(team, ANN, "gpuenv gc --keep 0 --json").stdout)["generations"] == []
    assert [path.read_text() for path in team.home.glob("envs/**/etc/c/notes")][:1] == ["mine\n"]


def test_a_teammates_manifest_stays_theirs(team):
    run(team, ANN, "echo 'conda: [c]' > gpuenv.yaml; gpuenv lock; chmod 775 .")
    run(team, BOB, f"cd ../u{ANN}; gpuenv add --conda d", "077")
    for name in ("gpuenv.yaml", "gpuenv.lock"):
        file = team.directory / f"u{ANN}" / name
        assert (file.stat().st_uid, stat.S_IMODE(file.stat().st_mode)) == (ANN, 0o664)
    run(team, ANN, "gpuenv lock --check; grep -q d-1-0 gpuenv.lock")


def test_a_configuration_that_cannot_be_read_is_not_taken_for_empty(team):
    run(team, ANN, "gpuenv config set pypi /; chmod 0 .config/gpuenv/config.yaml")
    assert "Permission denied" in team.execute(*as_user(team, ANN, "gpuenv config set corp /"), status=1).stderr
    assert "pypi" in (team.directory / f"u{ANN}/.config/gpuenv/config.yaml").read_text()


def test_a_private_index_that_cannot_be_read_is_not_taken_for_empty(team):
    team.registry.wheel("trainer", "99")
    manifest = "sources: {corp: ./wheels}\nindexes: [corp, pypi]\npip: [trainer]"
    run(team, ANN, f"mkdir -m 0 wheels; echo '{manifest}' > gpuenv.yaml")
    assert "Permission denied" in team.execute(*as_user(team, ANN, "gpuenv lock"), status=4).stderr
