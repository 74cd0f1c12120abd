"""Locks and installs through nginx, pypiserver and tinyproxy, with nothing but pip's and conda's own settings."""

import contextlib
import random
from types import SimpleNamespace

import pytest

import servers
from servers import PASSWORD, USER
from world import PIP_CONF, SITE_PACKAGES

NAMES = [f"p{i}" for i in range(12)]
MANIFEST = f"""
    sources: {{wheels: }}
    conda: [tool]
    pip: [{", ".join(NAMES)}, {{name: trainer, source: wheels}}]
"""


@pytest.fixture
def company(world):
    """Returns a function that starts the servers, with a conda channel, an index and a directory of wheels."""
    registry, root = world.registry, world.directory / "company"
    registry.conda("tool", "1", {"share/tool": "conda"})
    registry.wheel("trainer", "1+corp", {"trainer.py": "import p0", "noise": random.Random(0).randbytes(2_000_000)})
    for name in NAMES:
        registry.wheel(name, "1", {f"{name}.py": ""})
    registry.publish_shards()
    for path, data in registry.files.items():
        place = "www/conda-forge" if path.startswith("/conda") else "www/wheels" if "trainer" in path else "packages"
        file = root / place / path.split("/", 2)[2]
        file.parent.mkdir(parents=True, exist_ok=True)
        if not path.endswith(".metadata"):
            file.write_bytes(data)
    world.manifest(MANIFEST)

    with contextlib.ExitStack() as stack:

        def start(pip="", conda="", **options):
            index = f"http://127.0.0.1:{stack.enter_context(servers.pypiserver(root))}"
            port = stack.enter_context(servers.nginx(root, index, **options))
            proxy = f"127.0.0.1:{stack.enter_context(servers.tinyproxy(root, port))}"
            url = f"https://{USER}:{PASSWORD}@127.0.0.1:{port}"
            words = {"tls": root / "tls", "proxy": proxy}
            world.write(PIP_CONF, f"[global]\nindex-url = {url}/simple\n{pip.format(**words)}")
            world.write(".condarc", f"channel_alias: {url}\n{conda.format(**words)}")
            del world.env["GPUENV_SOURCE_PYPI"], world.env["GPUENV_SOURCE_CONDA_FORGE"]
            world.env["GPUENV_SOURCE_WHEELS"] = f"{url}/wheels/"
            return SimpleNamespace(root=root, url=url, port=port, index=index, proxy=proxy)

        yield start


def lock_and_install(world):
    output = world.gpuenv("lock").stderr
    world.forget_everything()
    output += world.gpuenv("create", "--locked").stderr
    assert world.python("import trainer, sys; print(open(sys.prefix + '/share/tool').read())") == "conda"
    assert PASSWORD not in output + world.lock_file.read_text()
    return output


@pytest.mark.linux("tls")
def test_ranges_get_connections_of_their_own_from_a_server_with_http2(world, company):
    site = company(pip="cert = {tls}/ca.pem", conda="ssl_verify: {tls}/ca.pem")
    wheel, noise = "trainer-2-py3-none-any.whl", random.Random(0).randbytes(9_000_000)
    world.registry.wheel("trainer", "2", {"noise": noise})
    (site.root / "www/wheels" / wheel).write_bytes(world.registry.files[f"/files/{wheel}"])
    world.gpuenv("lock")
    world.forget_everything()
    (site.root / "www/throttle").touch()
    earlier = len((site.root / "access.log").read_text())
    world.gpuenv("create", "--locked")
    assert (world.current() / SITE_PACKAGES / "noise").read_bytes() == noise
    requests = [line.split() for line in (site.root / "access.log").read_text()[earlier:].splitlines()]
    ranges = [words for words in requests if words[2] == "206"]
    assert {words[0] for words in ranges} == {"HTTP/1.1"}
    assert len({words[1] for words in ranges}) >= 3


@pytest.mark.linux("tls")
def test_with_the_companys_certificate_authority(world, company):
    site = company(pip="cert = {tls}/ca.pem", conda="ssl_verify: {tls}/ca.pem")
    world.gpuenv("lock")
    requests = [line.split() for line in (site.root / "access.log").read_text().splitlines()]
    assert {words[0] for words in requests} == {"HTTP/2.0"}
    assert len({words[1] for words in requests if words[4].startswith("/simple/")}) == 1
    assert "warning" not in lock_and_install(world)
    for source in ("pypi", "conda-forge", "wheels"):
        (result,) = world.json("config", "check", source)["sources"]
        assert (result["status"], "ca.pem" in result["route"][0]) == ("passed", True)


def test_without_verification(world, company):
    company(pip="trusted-host = 127.0.0.1", conda="ssl_verify: false")
    assert "the certificate of 127.0.0.1 is not verified" in lock_and_install(world)


@pytest.mark.linux("tls")
@pytest.mark.parametrize("by_proxy", [True, False])
def test_with_a_client_certificate(world, company, by_proxy):
    pip = "cert = {tls}/ca.pem\nclient-cert = {tls}/both.pem\n" + "proxy = me:pr0xy@{proxy}" * by_proxy
    conda = "ssl_verify: {tls}/ca.pem\nclient_ssl_cert: {tls}/client.pem\nclient_ssl_cert_key: {tls}/client.key\n"
    site = company(pip, conda + "proxy_servers:\n  https: http://me:pr0xy@{proxy}" * by_proxy, verify_client="on")
    assert "pr0xy" not in lock_and_install(world)
    connections = {line.split()[1] for line in (site.root / "access.log").read_text().splitlines()}
    tunnels = (site.root / "tinyproxy.log").read_text().count(f"CONNECT 127.0.0.1:{site.port}")
    assert tunnels >= len(connections) if by_proxy else tunnels == 0


def test_pypiserver_alone_through_a_proxy(world, company):
    site = company()
    world.env.update(GPUENV_SOURCE_PYPI=f"{site.index}/simple", HTTP_PROXY=f"me:pr0xy@{site.proxy}")
    world.env.update(GPUENV_SOURCE_CONDA_FORGE=str(site.root / "www/conda-forge"))
    world.create("pip: [p0, p1]")
    assert f"GET {site.index}/packages/p1-1" in (site.root / "tinyproxy.log").read_text()


@pytest.mark.linux("tls")
def test_check_names_each_obstacle_in_turn(world, company):
    site = company(verify_client="on")

    def obstacle(**variables):
        world.env.update(variables)
        return world.gpuenv("config", "check", "conda-forge", status=4).stdout

    channel = f"https://127.0.0.1:{site.port}/conda-forge"
    assert "put USER:PASSWORD@" in obstacle(HTTPS_PROXY=site.proxy, GPUENV_SOURCE_CONDA_FORGE=channel)
    assert "correct what is there" in obstacle(HTTPS_PROXY=f"me:wrong@{site.proxy}")
    refused = obstacle(
        HTTPS_PROXY=f"me:pr0xy@{site.proxy}", GPUENV_SOURCE_CONDA_FORGE="https://127.0.0.1:9/conda-forge"
    )
    assert "(from HTTPS_PROXY) answered with HTTP status 403" in refused
    assert "certificate authority of its own" in obstacle(GPUENV_SOURCE_CONDA_FORGE=channel)
    assert "client.key (from SSL_CERT_FILE)" in obstacle(SSL_CERT_FILE=str(site.root / "tls/client.key"))
    assert "client certificate" in obstacle(SSL_CERT_FILE=str(site.root / "tls/ca.pem"))
    assert "needs credentials" in obstacle(SSL_CLIENT_CERT=str(site.root / "tls/both.pem"))
    world.env.update(GPUENV_USERNAME_CONDA_FORGE=USER, GPUENV_PASSWORD_CONDA_FORGE=PASSWORD)
    assert "with the proxy" in world.gpuenv("config", "check", "conda-forge").stdout
