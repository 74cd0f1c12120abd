"""A local mirror of conda-forge and PyPI, filled by micromamba and pip and served on loopback.

    python3 scripts/mirror run --fill -- gpuenv create -f examples/envs/tf25.yaml
    python3 scripts/mirror fill examples/envs/tf25.lock
    python3 scripts/mirror serve --port 8800

With --fill, a request for what the mirror lacks has the ordinary client fetch that package by name and
version. Without it, the mirror serves what it holds and nothing reaches the network.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

from conda_side import CondaSide
from pypi_side import PypiSide
from server import Link, MirrorServer


def default_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("GPUENV_DEV_CACHE") or cache / "gpuenv-dev") / "mirror"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=Path, default=default_folder(), help="where the mirror is kept")
    actions = parser.add_subparsers(dest="action", required=True)
    fill = actions.add_parser("fill", help="fetch every file that these locks name")
    fill.add_argument("locks", nargs="+", type=Path)
    serve = actions.add_parser("serve", help="print the variables that lead to the mirror, and serve it")
    run = actions.add_parser("run", help="serve the mirror while a command runs with those variables")
    for action in (serve, run):
        action.add_argument("--fill", action="store_true", help="fetch what is asked for and missing")
        action.add_argument("--port", type=int, default=0)
        action.add_argument(
            "--throttle", nargs=2, type=float, metavar=("MB/S", "MS"), help="a slow link's rate and latency"
        )
    run.add_argument("command", nargs="+")
    return parser.parse_args()


def fill_from_lock(lock: Path, conda: CondaSide, pypi: PypiSide) -> None:
    conda_files = []
    for entry in re.split(r"\n *- name: ", lock.read_text()):
        fields = dict(re.findall(r'^ *([a-z]+): "?([^"\n]*)', "name: " + entry, re.MULTILINE))
        if fields.get("source") == "conda-forge":
            conda_files.append((fields["subdir"], fields["file"]))
        elif fields.get("source") == "pypi" and not pypi.file(fields["name"], fields["file"]):
            sys.exit(f"pip did not fetch {fields['file']}")
    conda.fetch(conda_files)


def main() -> int:
    arguments = parse_arguments()
    filling = arguments.action == "fill" or arguments.fill
    conda = CondaSide(arguments.folder.absolute(), filling)
    pypi = PypiSide(arguments.folder.absolute(), filling)
    if arguments.action == "fill":
        for lock in arguments.locks:
            fill_from_lock(lock, conda, pypi)
        return 0

    with MirrorServer(arguments.port, conda, pypi) as server:
        server.link = Link(*arguments.throttle) if arguments.throttle else None
        if arguments.action == "run":
            threading.Thread(target=server.serve_forever, daemon=True).start()
            return subprocess.call(arguments.command, env={**os.environ, **server.variables()})
        print("export", *(f"{name}={url}" for name, url in server.variables().items()), flush=True)
        server.serve_forever()
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
