"""Serves the mirror on loopback, with the range requests and validators that real servers have.

Status 404 says that the registry lacks something or, without --fill, that the mirror does. Status 502 says that pip or
micromamba failed, and 500 that the mirror itself did. Both come with a line on stderr.
"""

from __future__ import annotations

import contextlib
import re
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from conda_mirror import CondaMirror
from errors import MirrorError, report
from pypi_mirror import PypiMirror
from wheel_metadata import normalize

PAGE_TYPE = "application/vnd.pypi.simple.v1+json"


class Link:
    """A slow network link, which all connections share or which one has to itself."""

    def __init__(self, megabytes_a_second: float, latency_ms: float = 0) -> None:
        self.rate = megabytes_a_second * 1e6
        self.latency = latency_ms / 1000
        self.free_at = 0.0
        self.lock = threading.Lock()

    def wait_to_send(self, size: int) -> None:
        with self.lock:
            # A sender that woke late may catch up.
            self.free_at = max(self.free_at, time.monotonic() - 0.05) + size / self.rate
            due = self.free_at
        time.sleep(max(0.0, due - time.monotonic()))


@dataclass
class SizeOnly:
    """The answer to HEAD for a file that the mirror has not downloaded."""

    size: int


class MirrorServer(ThreadingHTTPServer):
    request_queue_size = 128
    link: Link | None = None
    connection_rate: float | None = None  # in MB/s

    def __init__(self, port: int, conda: CondaMirror, pypi: PypiMirror) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.conda = conda
        self.pypi = pypi

    def variables(self) -> dict[str, str]:
        base = f"http://127.0.0.1:{self.server_port}"
        return {"GPUENV_SOURCE_PYPI": f"{base}/simple", "GPUENV_SOURCE_CONDA_FORGE": f"{base}/conda-forge"}

    def find(self, parts: list[str], is_head: bool) -> Path | bytes | SizeOnly | None:
        if not all(re.fullmatch(r"\w[\w.+!=~ -]{0,240}", part, re.ASCII) for part in parts):
            return None
        match parts:
            case ["conda-forge", subdir, name]:
                return self.conda.file(subdir, name)
            case ["simple", package] if is_package_name(package):
                return self.pypi.page(normalize(package))
            case ["files", package, name] if is_package_name(package):
                package = normalize(package)
                if name.endswith(".whl.metadata"):
                    return self.pypi.metadata(package, name.removesuffix(".metadata"))
                if is_head and (size := self.pypi.size(package, name)) is not None:
                    return SizeOnly(size)
                return self.pypi.file(package, name)
        return None


def is_package_name(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?", text) is not None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: MirrorServer

    def handle(self) -> None:
        own_link = Link(self.server.connection_rate) if self.server.connection_rate else None
        self.links = [link for link in (own_link, self.server.link) if link]
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        parts = [unquote(part) for part in self.path.partition("?")[0].strip("/").split("/")]
        try:
            found = self.server.find(parts, self.command == "HEAD")
        except MirrorError as error:
            self.send_failure(502, str(error))
        except Exception as error:
            self.send_failure(500, f"cannot serve {self.path}: {type(error).__name__}: {error}")
        else:
            if isinstance(found, Path):
                self.send_file(found)
            elif isinstance(found, SizeOnly):
                self.send_head(200, found.size, {"Accept-Ranges": "bytes"})
            elif found is None:
                self.send_bytes(404, b"")
            else:
                self.send_bytes(200, found, PAGE_TYPE if parts[0] == "simple" else "text/plain")

    do_HEAD = do_GET

    def send_failure(self, status: int, message: str) -> None:
        report(message)
        self.send_bytes(status, f"{message}\n".encode())

    def send_bytes(self, status: int, body: bytes, content_type: str = "text/plain") -> None:
        self.send_head(status, len(body), {"Content-Type": content_type})
        if self.command == "GET":
            self.wfile.write(body)

    def send_file(self, path: Path) -> None:
        status = path.stat()
        headers = {"ETag": f'"{status.st_size}-{status.st_mtime_ns}"', "Accept-Ranges": "bytes"}
        if self.headers["If-None-Match"] == headers["ETag"]:
            self.send_head(304, 0, headers)
            return
        start, end = 0, status.st_size
        if asked := re.fullmatch(r"bytes=(?!-$)(\d*)-(\d*)", self.headers["Range"] or ""):
            start = int(asked[1]) if asked[1] else max(0, end - int(asked[2]))
            end = min(end, int(asked[2]) + 1) if asked[1] and asked[2] else end
            if start >= end:
                self.send_head(416, 0, {"Content-Range": f"bytes */{status.st_size}"})
                return
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{status.st_size}"
        self.send_head(206 if asked else 200, end - start, headers)
        if self.command == "GET" and end > start:
            with path.open("rb") as file:
                step = 1 << 18 if self.links else end
                for offset in range(start, end, step):
                    for link in self.links:
                        link.wait_to_send(min(step, end - offset))
                    self.connection.sendfile(file, offset, min(step, end - offset))

    def send_head(self, status: int, length: int, headers: dict[str, str]) -> None:
        if self.server.link:
            time.sleep(self.server.link.latency)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(length)}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """The mirror logs no requests, because the output belongs to the command that is run."""
