"""Shows how time and memory grow with the number of packages, and with the size of a channel's index.

    python3 bench/scaling.py

The packages and the indexes are made up, and served on loopback.
"""

from __future__ import annotations

import argparse
import functools
import hashlib
import io
import json
import statistics
import subprocess
import tarfile
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from timing import REPOSITORY
from tools import Setting

FILES_A_PACKAGE = 50
RECORD_BYTES = 400


class Quiet(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass


def make_package(directory: Path, number: int) -> tuple[str, dict[str, object]]:
    """Each needs up to three earlier ones."""
    name = f"p{number}"
    depends = sorted({f"p{other} >=1" for other in (number - 1, number // 2, number // 7) if 0 <= other < number})
    record: dict[str, object] = {"name": name, "version": "1", "build": "0", "depends": depends}
    files = {f"share/{name}/{i}": f"{name} {i}\n" * 100 for i in range(FILES_A_PACKAGE)}
    files.update({"info/index.json": json.dumps(record), "info/files": "\n".join(files)})
    file = directory / f"{name}-1-0.tar.bz2"
    with tarfile.open(file, "w:bz2") as tar:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return file.name, {**record, "size": file.stat().st_size, "sha256": hashlib.sha256(file.read_bytes()).hexdigest()}


def make_channel(directory: Path, packages: int, megabytes: int) -> None:
    """The index is filled up with the records of other packages, thirty versions of each."""
    directory.mkdir(parents=True)
    records = dict(make_package(directory, number) for number in range(packages))
    with (directory / "index").open("w") as index:
        index.write('{"packages": ' + json.dumps(records) + ', "packages.conda": {"": {}')
        for i in range(megabytes * 1_000_000 // RECORD_BYTES):
            record = {"name": f"other{i // 30}", "version": f"{i % 30}.0", "build": "py312h0123456_0", "size": i}
            record["sha256"] = hashlib.sha256(str(i).encode()).hexdigest()
            record["depends"] = [f"other{i * prime % 9973} >={prime}.0,<{prime + 1}" for prime in (2, 3, 5, 7, 11)]
            text = f',"{record["name"]}-{record["version"]}-{record["build"]}.conda": {json.dumps(record)}'
            index.write(text.ljust(RECORD_BYTES))
        index.write("}}")
    subprocess.run(["zstd", "-q", "--rm", directory / "index", "-o", directory / "repodata.json.zst"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpuenv", default=str(REPOSITORY / "build/gpuenv"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    jobs = {"lock, cold": ("solve", "one"), "lock, warm": ("solve", "two")}
    jobs.update({"create, cold": ("install", "one"), "create, second": ("install", "two")})
    print("| Packages | Index, MB | " + " | ".join(jobs) + " |\n" + "| --- " * (len(jobs) + 2) + "|")
    with tempfile.TemporaryDirectory() as name:
        server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=name))
        server.socket.listen(64)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for packages, megabytes in ((100, 40), (1000, 40), (100, 400)):
            channel = f"{packages}-{megabytes}"
            make_channel(Path(name, channel, "linux-64"), packages, megabytes)
            sources = {"GPUENV_SOURCE_CONDA_FORGE": f"http://127.0.0.1:{server.server_port}/{channel}"}
            tool = Setting(Path(name), arguments.gpuenv, Path(), sources).make_gpuenv(f"conda: [p{packages - 1}]\n")
            runs = []
            for _ in range(arguments.runs):
                tool.forget()
                runs.append([tool.run(*job) for job in jobs.values()])
            cells = [
                f"{statistics.median(c.seconds for c in costs):.2f} s, {max(c.peak_mib for c in costs):.0f} MiB"
                for costs in zip(*runs, strict=True)
            ]
            print(f"| {packages} | {megabytes} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
