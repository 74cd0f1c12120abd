"""Shows how time and memory grow with the number of packages, and with the size and form of a channel's index.

    python3 bench/scaling.py

The packages and the indexes are made up, and served on loopback or read from a directory.
"""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

from loopback import serve
from timing import REPOSITORY
from tools import Setting, time_and_memory

FILES_A_PACKAGE = 50
RECORD_BYTES = 400
# Each row has a number of packages, the megabytes of the index, and its form.
ROWS = [(100, 40, "zst"), (1000, 40, "zst"), (100, 400, "zst"), (100, 400, "plain"), (100, 400, "directory")]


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


def make_channel(directory: Path, packages: int, megabytes: int, is_compressed: bool) -> None:
    """The index is filled up with the records of other packages, thirty versions of each."""
    directory.mkdir(parents=True)
    records = dict(make_package(directory, number) for number in range(packages))
    with (directory / "repodata.json").open("w") as index:
        index.write('{"packages": ' + json.dumps(records) + ', "packages.conda": {"": {}')
        for i in range(megabytes * 1_000_000 // RECORD_BYTES):
            record = {"name": f"other{i // 30}", "version": f"{i % 30}.0", "build": "py312h0123456_0", "size": i}
            record["sha256"] = hashlib.sha256(str(i).encode()).hexdigest()
            record["depends"] = [f"other{i * prime % 9973} >={prime}.0,<{prime + 1}" for prime in (2, 3, 5, 7, 11)]
            text = f',"{record["name"]}-{record["version"]}-{record["build"]}.conda": {json.dumps(record)}'
            index.write(text.ljust(RECORD_BYTES))
        index.write("}}")
    if is_compressed:
        subprocess.run(["zstd", "-q", "--rm", directory / "repodata.json"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpuenv", default=str(REPOSITORY / "build/gpuenv"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    jobs = {"lock, cold": ("solve", "one"), "lock, warm": ("solve", "two")}
    jobs.update({"create, cold": ("install", "one"), "create, second": ("install", "two")})
    print("| Packages | Index | " + " | ".join(jobs) + " |\n" + "| --- " * (len(jobs) + 2) + "|")
    for packages, megabytes, form in ROWS:
        with tempfile.TemporaryDirectory() as name:
            channel = Path(name, "channel")
            make_channel(channel / "linux-64", packages, megabytes, is_compressed=form == "zst")
            sources = {"GPUENV_SOURCE_CONDA_FORGE": channel.as_uri() if form == "directory" else serve(channel)}
            tool = Setting(Path(name), arguments.gpuenv, Path(), sources).make_gpuenv(f"conda: [p{packages - 1}]\n")
            runs = []
            for _ in range(arguments.runs):
                tool.forget()
                runs.append([tool.run(*job) for job in jobs.values()])
            cells = [time_and_memory(costs) for costs in zip(*runs, strict=True)]
            print(f"| {packages} | {megabytes} MB, {form} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
