"""Runs clang-tidy on every source of a build, but for those that have passed with the same content.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE_FOLDERS = [ROOT / "include", ROOT / "tests/support"]


@functools.cache
def with_headers(source: Path) -> frozenset[Path]:
    """A file, and the project's headers that it includes, however indirectly."""
    files = {source}
    for name in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE):
        files |= with_headers(next(f / name for f in [source.parent, *INCLUDE_FOLDERS] if (f / name).exists()))
    return frozenset(files)


def check(entry: dict[str, str], build: Path, cache: Path, settings: bytes) -> bool:
    source = Path(entry["file"])
    digest = hashlib.sha256(settings + entry["command"].replace(str(ROOT), "").encode())
    for file in sorted(with_headers(source)):
        digest.update(file.read_bytes())
    passed = cache / digest.hexdigest()
    if not passed.exists():
        command = ["clang-tidy", "--quiet", "--extra-arg=-Wno-unknown-warning-option", "-p", str(build), str(source)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            return False
        passed.touch()
    return True


def main() -> int:
    build, cache = (Path(argument).resolve() for argument in sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output(["clang-tidy", "--version"]).split(b"Host CPU")[0]
    settings = version + (ROOT / ".clang-tidy").read_bytes()
    entries = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in entries if not Path(entry["file"]).is_relative_to(build)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda entry: check(entry, build, cache, settings), entries))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
