"""Starts real servers on loopback: nginx, pypiserver and tinyproxy."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys

import pytest

from certificates import certify
from world import wait_until

USER, PASSWORD = "first.last@example.org", "s3cret"

NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    log_format short '$server_protocol $connection $status $request_method $uri';
    access_log access.log short;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    default_type application/octet-stream;
    gzip on;
    server {{
        listen 127.0.0.1:{port} ssl http2;
        ssl_certificate tls/server.pem;
        ssl_certificate_key tls/server.key;
        ssl_client_certificate tls/ca.pem;
        ssl_verify_client {verify_client};
        auth_basic packages;
        auth_basic_user_file users;
        root www;
        autoindex on;
        if (-f $document_root/throttle) {{ set $limit_rate 2m; }}
        location ~ ^/(simple|packages)/ {{ proxy_pass {index}; proxy_set_header Host $http_host; }}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def program(name):
    return shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin") or pytest.skip(f"{name} is not installed")


@contextlib.contextmanager
def running(command, port, log):
    def is_listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            wait_until(is_listening)
            yield port
        finally:
            process.kill()


def pypiserver(directory):
    """Serves the files in `directory`/packages, with MD5 digests as its older releases did."""
    port = free_port()
    command = [sys.executable, "-m", "pypiserver", "run", "-i", "127.0.0.1", "-p", str(port), "--disable-fallback"]
    return running([*command, "--hash-algo", "md5", directory / "packages"], port, directory / "pypiserver.log")


def nginx(directory, index, verify_client="off"):
    """Serves `directory`/www with TLS, HTTP/2, a password and autoindex, and passes /simple on to `index`.

    While www/throttle exists, each request gets 2 MiB/s.
    """
    port = free_port()
    certify(directory / "tls")
    (directory / "users").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n")
    (directory / "nginx.conf").write_text(NGINX.format(port=port, index=index, verify_client=verify_client))
    return running(
        [program("nginx"), "-p", directory, "-c", "nginx.conf", "-e", "stderr"], port, directory / "nginx.log"
    )


def tinyproxy(directory, allowed_port):
    """Wants a password, and opens tunnels to one port alone."""
    port = free_port()
    lines = [
        f"Port {port}",
        "Listen 127.0.0.1",
        "BasicAuth me pr0xy",
        f"ConnectPort {allowed_port}",
        "LogLevel Connect",
    ]
    (directory / "tinyproxy.conf").write_text("\n".join(lines) + "\n")
    return running([program("tinyproxy"), "-d", "-c", directory / "tinyproxy.conf"], port, directory / "tinyproxy.log")
