"""Serves the mirror on loopback, with the range requests and validators that real servers have."""

from __future__ import annotations

import contextlib
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from conda_side import CondaSide
from pypi_side import PypiSide


class Link:
    """One line that all connections share."""

    def __init__(self, megabytes_a_second: float, latency_ms: float) -> None:
        self.rate = megabytes_a_second * 1e6
        self.latency = latency_ms / 1000
        self.free_at = 0.0
        self.turn = threading.Lock()

    def wait_to_send(self, size: int) -> None:
        with self.turn:
            # A sender that woke late may catch up.
            self.free_at = max(self.free_at, time.monotonic() - 0.05) + size / self.rate
            due = self.free_at
        time.sleep(max(0.0, due - time.monotonic()))


class MirrorServer(ThreadingHTTPServer):
    request_queue_size = 64
    link: Link | None = None

    def __init__(self, port: int, conda: CondaSide, pypi: PypiSide) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.conda = conda
        self.pypi = pypi

    def variables(self) -> dict[str, str]:
        base = f"http://127.0.0.1:{self.server_port}"
        return {"GPUENV_SOURCE_PYPI": f"{base}/simple", "GPUENV_SOURCE_CONDA_FORGE": f"{base}/conda-forge"}

    def find(self, parts: list[str]) -> Path | bytes | None:
        if any(part.startswith((".", "-")) or "/" in part for part in parts):
            return None
        match parts:
            case ["conda-forge", subdir, name]:
                return self.conda.file(subdir, name)
            case ["simple", project]:
                return self.pypi.page(project)
            case ["files", project, name] if name.endswith(".whl.metadata"):
                return self.pypi.metadata(project, name.removesuffix(".metadata"))
            case ["files", project, name]:
                return self.pypi.file(project, name)
        return None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: MirrorServer

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        try:
            found = self.server.find([unquote(part) for part in self.path.strip("/").split("/")])
        except (RuntimeError, OSError) as error:
            print(f"mirror: {error}", file=sys.stderr)
            found = None
        if isinstance(found, Path):
            self.send_file(found)
            return
        kind = "application/vnd.pypi.simple.v1+json" if self.path.startswith("/simple/") else "text/plain"
        self.send_head(404 if found is None else 200, len(found or b""), {"Content-Type": kind})
        if self.command == "GET":
            self.wfile.write(found or b"")

    do_HEAD = do_GET

    def send_file(self, path: Path) -> None:
        status = path.stat()
        headers = {"ETag": f'"{status.st_size}-{status.st_mtime_ns}"', "Accept-Ranges": "bytes"}
        if self.headers["If-None-Match"] == headers["ETag"]:
            self.send_head(304, 0, headers)
            return
        start, end = 0, status.st_size
        if asked := re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers["Range"] or ""):
            start = int(asked[1]) if asked[1] else max(0, end - int(asked[2]))
            end = min(end, int(asked[2]) + 1) if asked[1] and asked[2] else end
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{status.st_size}"
        self.send_head(206 if asked else 200, max(0, end - start), headers)
        if self.command == "GET" and end > start:
            with path.open("rb") as file:
                step = 1 << 18 if self.server.link else end
                for offset in range(start, end, step):
                    if self.server.link:
                        self.server.link.wait_to_send(min(step, end - offset))
                    self.connection.sendfile(file, offset, min(step, end - offset))

    def send_head(self, status: int, length: int, headers: dict[str, str]) -> None:
        if self.server.link:
            time.sleep(self.server.link.latency)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(length)}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Says nothing: the output belongs to the command that is run."""
