"""The newer forms of a conda channel, and packages that are unusual but that conda installs."""

import hashlib
import json

import pytest

from packages import sha256
from world import SUBDIR, WINDOWS

INDEX = "repodata_shards.msgpack.zst"


@pytest.fixture
def channel(world):
    registry = world.registry
    registry.conda("tool", "1.0", depends=["lib"])
    registry.conda("tool", "2.0", depends=["lib >=2"], extension=".tar.bz2")
    registry.conda("lib", "2.0", subdir="noarch")
    registry.conda("unused", "1.0")
    return registry


def read_whole(registry):
    return registry.asked_for("/repodata.json.zst") + registry.asked_for("/repodata.json")


@pytest.mark.parametrize("digest", [bytes.fromhex, lambda text: list(bytes.fromhex(text)), str])
@pytest.mark.parametrize("base", ["./shards/", "", "../all"])
def test_shards_give_the_lockfile_of_the_whole_repodata(world, channel, digest, base):
    world.lock("conda: [tool]")
    expected = world.lock_file.read_text()
    world.lock_file.unlink()
    world.forget_everything()
    shards = channel.publish_shards(digest, base)
    world.gpuenv("create")
    assert world.lock_file.read_text() == expected
    assert (read_whole(channel), channel.asked_for(shards["unused"])) == ([], [])


def test_a_shard_is_fetched_once_and_serves_offline(world, channel):
    shards = channel.publish_shards()
    world.lock("conda: [tool]")
    world.gpuenv("update")
    assert len(channel.asked_for(shards["tool"])) == 1
    assert channel.asked_for(INDEX)[-1]["If-None-Match"]
    assert world.lock("conda: [tool=1]", "--offline")["tool"] == "1.0"
    channel.conda("tool", "3.0")
    channel.publish_shards()
    assert world.lock("conda: [tool>1]")["tool"] == "3.0"
    assert "did you mean 'tool'?" in world.conflict("conda: [tooll]")


def test_a_shards_removed_files_are_not_offered(world, channel):
    channel.publish_shards(removed=["tool-2.0-0.tar.bz2"])
    assert world.lock("conda: [tool]")["tool"] == "1.0"


@pytest.mark.parametrize("what", ["index", "shard"])
@pytest.mark.parametrize("fault", [404, 403, 500, "wrong", "portal"])
def test_the_whole_repodata_stands_in_for_shards_that_fail(world, channel, what, fault):
    shards = channel.publish_shards()
    channel.faults[f"{SUBDIR}/{INDEX}" if what == "index" else shards["tool"]] = [fault]
    assert world.lock("conda: [tool]") == {"tool": "2.0", "lib": "2.0"}
    assert len(read_whole(channel)) == 1


def test_a_channel_of_shards_alone_names_the_one_that_is_damaged(world, channel):
    channel.faults[channel.publish_shards()["tool"]] = ["wrong"]
    channel.hook = lambda request: (404, {}, b"") if "repodata.json" in request.path else None
    world.manifest("conda: [tool]")
    assert "the shard of tool" in world.gpuenv("lock", status=4).stderr


def test_a_channel_without_shards_is_asked_for_them_once(world, channel):
    world.lock("conda: [tool]")
    world.gpuenv("update")
    assert len(channel.asked_for("noarch/" + INDEX)) == 1


@pytest.fixture(params=["whole", "sharded"])
def newer(world, request):
    """Returns a function that locks, on a channel with records under the key v3."""
    registry = world.registry
    world.add_python("3.12.0")
    for name in ("unix", "windows", "backport", "plots", "fonts"):
        registry.conda(name, "1")
    registry.conda("tool", "1.0")
    depends = ['unix[when="__unix"]', 'windows[when="__win or (__linux and absent)"]', 'backport[when="python<3.9"]']
    groups = {"draw": ["plots", "fonts[when=\"python[version='>=3.12'] and plots\"]"]}
    registry.conda("tool", "2.0", depends=depends, extra_depends=groups, v3=True)
    registry.conda("app", "1", depends=['tool[version=">=2",extras=["draw", other]]'], v3=True, extension=".tar.bz2")
    for build, flags in (("a", ["cuda", "blas:mkl"]), ("b", ["blas:openblas"])):
        registry.conda("math", "1", build=build, flags=flags, v3=True)
    registry.conda("fast", "1", depends=['math[flags=["cuda", "blas:*"]]'], v3=True)
    if request.param == "sharded":
        registry.publish_shards()
    return lambda manifest: set(world.lock(manifest)) - {"python", "pip"}


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ("conda: [tool]", "tool unix"),
        ("conda: [tool]\npython: 3.8", "tool unix backport"),
        ("conda: [tool]\npython: 3.12", "tool unix"),
        ("conda: [app]\npython: 3.8", "app tool unix backport plots"),
        ("conda: [app]\npython: 3.12", "app tool unix plots fonts"),
        ("conda: ['tool[extras=draw]', 'fonts[when=__win]']", "tool unix plots"),
    ],
)
def test_conditions_and_extras_decide_what_is_installed(world, newer, manifest, expected):
    by_manifest = {"fonts"} if WINDOWS and "__win" in manifest else set()
    if WINDOWS:
        expected = " ".join([expected.replace("unix", "windows"), *by_manifest])
    assert newer(manifest) == set(expected.split())
    assert set(world.locked("tool")["depends"]) == set(expected.split()) - {"tool", "app"} - by_manifest
    world.gpuenv("create", "--locked")


def test_flags_choose_a_variant(world, newer):
    newer("conda: [fast]")
    assert (world.locked("math")["build"], world.locked("fast")["depends"]) == ("a", ["math"])


def test_a_condition_that_cannot_be_met_moves_the_package_that_it_names(world):
    world.add_python("3.12.0")
    world.registry.conda("tool", "1", depends=["python", 'absent[when="python>=3.12"]'], v3=True)
    assert world.lock("conda: [tool]")["python"] == "3.8.20"


@pytest.mark.parametrize(
    ("gpus", "version"), [("[H100]", "2.0"), ("[H100, V100]", "1.0"), ("[V100]", "1.0"), ("none", "1.0")]
)
def test_cuda_arch_is_that_of_the_oldest_gpu(world, gpus, version):
    world.registry.conda("kernels", "2.0", depends=["__cuda_arch >=8.0"])
    world.registry.conda("kernels", "1.0")
    assert world.lock(f"conda: [kernels]\ntargets: {{lab: {{gpus: {gpus}}}}}")["kernels"] == version


@pytest.mark.linux("targets")
def test_a_bound_on_cuda_arch_is_explained_and_holds_at_installation(world):
    world.registry.conda("kernels", "2.0", constrains=["__cuda_arch >=7.5"])
    world.manifest("conda: [kernels]\ntargets: {lab: {gpus: [V100]}}")
    error = world.json("lock", status=3)["error"]
    assert error["cause"] == "gpu-too-old"
    assert error["details"][-1].endswith("__cuda_arch >=7.5, but the target has the V100 (7.0)")
    world.lock("conda: [kernels]\ntargets: {lab: {gpus: [H100]}}")
    world.plug_in("70")
    assert "kernels 2.0 needs compute capability 7.5" in world.gpuenv("create", status=3).stderr


def test_a_channel_may_refuse_the_subdir_that_it_lacks(world, other):
    other.conda("tool", "1.0", subdir="noarch")
    other.hook = lambda request: (403, {}, b"") if f"/{SUBDIR}/" in request.path else None
    world.manifest(f"sources: {{own: {other.url}/conda}}\nconda: [own::tool]")
    assert "403, so only its noarch packages are used" in world.gpuenv("lock").stderr
    other.hook = lambda _: (403, {}, b"")
    assert "needs credentials" in world.gpuenv("update", status=4).stderr


def test_a_mirror_is_preferred_to_a_channel_that_refuses_a_subdir(world, channel, other):
    other.hook = lambda request: (403, {}, b"") if f"/{SUBDIR}/" in request.path else None
    world.env["GPUENV_SOURCE_CONDA_FORGE"] = f"{other.url}/conda {channel.url}/conda"
    assert "tool" in world.lock("conda: [tool]")


def test_a_record_with_md5_alone_is_checked(world, channel):
    record, data = (
        channel.records[SUBDIR]["unused-1.0-0.conda"],
        channel.files[f"/conda/{SUBDIR}/unused-1.0-0.conda"],
    )
    record.update(sha256=None, md5="0" * 32)
    world.manifest("conda: [unused]")
    assert "has the wrong MD5" in world.gpuenv("lock", status=4).stderr
    record.update(md5=hashlib.md5(data).hexdigest())
    world.gpuenv("lock")
    assert world.locked("unused")["sha256"] == sha256(data)


@pytest.mark.parametrize("entry", ['tool = "tool:main"', "'tool' = 'tool:main'"])
def test_an_entry_point_may_be_quoted(world, entry):
    link = {"info/link.json": json.dumps({"noarch": {"type": "python", "entry_points": [entry]}})}
    files = {"site-packages/tool.py": "def main(): print('ok')"}
    world.registry.conda("tool", "1", files, info=link, subdir="noarch", noarch="python", depends=["python"])
    world.create("conda: [tool]")
    assert world.gpuenv("run", "tool").stdout == "ok\n"


@pytest.mark.linux("shell")
def test_a_post_link_script_runs_activated(world):
    files = {
        "etc/conda/activate.d/jdk.sh": "export JAVA_HOME=$CONDA_PREFIX/jvm",
        "etc/conda/env_vars.d/jdk.json": '{"JAVA_FLAVOUR": "open"}',
        "bin/.jdk-post-link.sh": 'echo "$JAVA_FLAVOUR $JAVA_HOME" > $PREFIX/seen',
    }
    world.registry.conda("jdk", "1", files)
    prefix = world.create("conda: [jdk]").resolve()
    assert (prefix / "seen").read_text() == f"open {prefix}/jvm\n"


@pytest.mark.linux("names")
@pytest.mark.parametrize("extension", [".conda", ".tar.bz2"])
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_names_keep_their_unicode_form(world, extension, locale):
    files = {"share/espan\u0303a": "decomposed", "share/espa\u00f1a": "composed"}
    world.registry.conda("odd", "1", files, extension=extension)
    world.env["LC_ALL"] = locale
    prefix = world.create("conda: [odd]")
    assert {name: (prefix / name).read_text() for name in files} == files


def fill_up(registry):
    """Makes the repodata larger than gpuenv keeps in memory."""
    for number in range(3000):
        record = {"name": f"filler{number}", "version": "1", "build": "0", "license": "x" * 1000}
        registry.records[SUBDIR][f"filler{number}-1-0.conda"] = record


@pytest.mark.parametrize("zstd", [True, False])
def test_large_repodata_is_revalidated_and_serves_offline(world, channel, zstd):
    fill_up(channel)
    channel.zstd = zstd
    file = f"/{SUBDIR}/repodata.json" + ".zst" * zstd
    assert world.lock("conda: [tool]")["tool"] == "2.0"
    world.gpuenv("lock", "--refresh")
    assert channel.asked_for(file)[-1]["If-None-Match"].startswith('"')
    channel.conda("tool", "3.0")
    world.gpuenv("update")
    world.lock_file.unlink()
    channel.requests.clear()
    world.gpuenv("lock", "--offline")
    assert world.locked("tool")["version"] == "3.0"
    assert channel.requests == []


def test_plain_repodata_begins_again_after_a_cut_connection(world, channel):
    fill_up(channel)
    channel.zstd = False
    channel.faults[f"/{SUBDIR}/repodata.json"] = ["cut"]
    assert world.lock("conda: [tool]")["tool"] == "2.0"
    assert len(channel.asked_for(f"/{SUBDIR}/repodata.json")) == 2


def test_a_large_channel_in_a_directory_leaves_nothing_in_the_cache(world, channel):
    fill_up(channel)
    for subdir in (SUBDIR, "noarch"):
        (world.project / "channel" / subdir).mkdir(parents=True)
        (world.project / "channel" / subdir / "repodata.json").write_bytes(channel.repodata(subdir))
    assert world.lock("sources: {local: ./channel}\nconda: [local::tool]")["tool"] == "2.0"
    assert list((world.home / "cache/files").glob("*/*")) == []


def test_a_missing_subdir_is_known_offline(world, channel):
    channel.hook = lambda request: (404, {}, b"") if f"/{SUBDIR}/" in request.path else None
    world.lock("conda: [lib]")
    world.gpuenv("lock", "--refresh", "--offline")
    assert world.locked("lib")["version"] == "2.0"
