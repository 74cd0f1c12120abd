"""A mock of PyPI and conda-forge on loopback, which records what the mirror's clients fetch from it."""

import contextlib
import hashlib
import html
import io
import json
import random
import re
import tarfile
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import zstandard


def make_wheel(package, version, padding=0, requires=()):
    """Returns the wheel and its METADATA. The padding does not compress."""
    metadata = f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n"
    metadata += "".join(f"Requires-Dist: {each}\n" for each in requires)
    stem, wheel = package.replace("-", "_"), io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("bundled-9.dist-info/METADATA", "Name: bundled\n")
        archive.writestr(f"{stem}-{version}.dist-info/METADATA", metadata)
        archive.writestr(f"{stem}/data", random.Random(0).randbytes(padding))
    return wheel.getvalue(), metadata.encode()


def make_tar(compression, members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


class Pause:
    """Holds a response after half of its body, until the test lets it go on."""

    def __init__(self):
        self.reached = threading.Event()
        self.released = threading.Event()


class Upstream(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.pages = {}
        self.repodata = {subdir: {"packages": {}, "packages.conda": {}} for subdir in ("linux-64", "win-64", "noarch")}
        self.serves_json = True
        self.serves_ranges = True
        # These four are keyed by the last part of a URL's path.
        self.statuses = {}
        self.pauses = {}
        self.requests = Counter()
        self.bytes_sent = Counter()
        self.add_conda("tzdata", subdir="noarch")
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def add_file(self, package, name, content, **facts):
        self.files[name] = content
        entry = {"filename": name, "url": f"/packages/{name}", "size": len(content), "yanked": False}
        entry |= {"hashes": {"sha256": hashlib.sha256(content).hexdigest()}, "upload-time": "2020-02-03T04:05:06Z"}
        self.pages.setdefault(package, []).append(entry | facts)
        return name

    def add_wheel(self, package, version="1.0", tags="py3-none-any", padding=0, **facts):
        name = f"{package.replace('-', '_')}-{version}-{tags}.whl"
        return self.add_file(package, name, make_wheel(package, version, padding)[0], **facts)

    def add_conda(self, package, version="1.0", subdir="linux-64", depends=(), suffix=".tar.bz2"):
        name = f"{package}-{version}-0{suffix}"
        record = {"name": package, "version": version, "build": "0", "build_number": 0, "depends": depends}
        members = {"info/index.json": json.dumps(record).encode(), "data": random.Random(0).randbytes(100_000)}
        if suffix == ".tar.bz2":
            content = make_tar("bz2", members)
        else:
            container = io.BytesIO()
            with zipfile.ZipFile(container, "w") as archive:
                archive.writestr(f"info-{package}-{version}-0.tar.zst", zstandard.compress(make_tar("", members)))
            content = container.getvalue()
        record |= {"subdir": subdir, "size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        self.repodata[subdir]["packages" if suffix == ".tar.bz2" else "packages.conda"][name] = record
        self.files[name] = content
        return name

    def pause(self, name):
        return self.pauses.setdefault(name, Pause())

    def find(self, parts):
        """Returns the body and its type."""
        match parts:
            case ["simple", package] if package in self.pages and self.serves_json:
                page = {"meta": {"api-version": "1.1"}, "name": package, "files": self.pages[package]}
                return json.dumps(page).encode(), "application/vnd.pypi.simple.v1+json"
            case ["simple", package] if package in self.pages:
                return "".join(map(anchor, self.pages[package])).encode(), "text/html"
            case ["conda-forge", subdir, "repodata.json"] if subdir in self.repodata:
                return json.dumps({"info": {"subdir": subdir}, **self.repodata[subdir]}).encode(), "application/json"
        return self.files.get(parts[-1]), "application/octet-stream"


def anchor(entry):
    python = html.escape(entry.get("requires-python", ""))
    return f'<a href="{entry["url"]}#sha256={entry["hashes"]["sha256"]}" data-requires-python="{python}">file</a>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        upstream, parts = self.server, self.path.strip("/").split("/")
        name = parts[-1]
        body, content_type = upstream.find(parts)
        status, headers = upstream.statuses.get(name, 404 if body is None else 200), {"Content-Type": content_type}
        if status != 200:
            body = b""
        elif upstream.serves_ranges:
            headers["Accept-Ranges"] = "bytes"
            if asked := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"] or ""):
                headers["Content-Range"] = f"bytes {asked[1]}-{asked[2]}/{len(body)}"
                status, body = 206, body[int(asked[1]) : int(asked[2]) + 1]
        self.send_response(status)
        for header, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(header, value)
        self.end_headers()
        if self.command == "GET":
            upstream.requests[name] += 1
            upstream.bytes_sent[name] += len(body)
            with contextlib.suppress(ConnectionError):
                self.wfile.write(body[: len(body) // 2])
                if pause := upstream.pauses.get(name):
                    pause.reached.set()
                    pause.released.wait(60)
                self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
