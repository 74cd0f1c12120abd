"""A local mirror of conda-forge and PyPI, filled by micromamba and pip and served on loopback.

    python3 scripts/mirror run --fill -- gpuenv create -f examples/envs/tf25.yaml
    python3 scripts/mirror fill examples/envs/tf25.lock
    python3 scripts/mirror serve --port 8800

With --fill, a request for what the mirror lacks has the ordinary client fetch that package by name and
version. Locking fetches only the metadata of large wheels, and `fill` fetches the files.
Without --fill, the mirror serves what it holds and nothing reaches the network.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

from conda_mirror import CondaMirror
from errors import stop_reporting
from fill import fill
from micromamba_client import MicromambaClient
from pip_client import PipClient
from pypi_mirror import PypiMirror
from server import Link, MirrorServer
from workspace import Workspace


def default_directory() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("GPUENV_DEV_CACHE") or cache / "gpuenv-dev") / "mirror"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--directory", "--folder", type=Path, default=default_directory(), help="where the mirror is kept"
    )
    actions = parser.add_subparsers(dest="action", required=True)
    fill_action = actions.add_parser("fill", help="fetch every file that these lockfiles name")
    fill_action.add_argument("lockfiles", nargs="+", type=Path)
    serve = actions.add_parser("serve", help="print the variables that lead to the mirror, and serve it")
    run = actions.add_parser("run", help="serve the mirror while a command runs with those variables")
    for action in (serve, run):
        action.add_argument("--fill", action="store_true", help="fetch what is asked for and missing")
        action.add_argument("--port", type=int, default=0)
        action.add_argument(
            "--throttle", nargs=2, type=float, metavar=("MB/S", "MS"), help="a slow link's rate and latency"
        )
        action.add_argument("--throttle-each", type=float, metavar="MB/S", help="the rate of each connection")
    run.add_argument("command", nargs="+")
    return parser.parse_args()


def run_command(command: list[str], variables: dict[str, str]) -> int:
    with subprocess.Popen(command, env={**os.environ, **variables}) as process:
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            status = process.wait()
        except KeyboardInterrupt:
            process.terminate()
            raise
    return status if status >= 0 else 128 - status


def main() -> int:
    arguments = parse_arguments()
    directory = arguments.directory.absolute()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with contextlib.ExitStack() as stack:
        micromamba, pip = None, None
        if arguments.action == "fill" or arguments.fill:
            workspace = stack.enter_context(contextlib.closing(Workspace(directory)))
            micromamba = stack.enter_context(contextlib.closing(MicromambaClient(workspace)))
            pip = stack.enter_context(contextlib.closing(PipClient(workspace)))
        conda, pypi = CondaMirror(directory, micromamba), PypiMirror(directory, pip)
        # The downloads that are cut short at the end have not failed.
        stack.callback(stop_reporting)
        if arguments.action == "fill":
            return 0 if fill(arguments.lockfiles, conda, pypi) else 1

        server = stack.enter_context(MirrorServer(arguments.port, conda, pypi))
        server.link = Link(*arguments.throttle) if arguments.throttle else None
        server.connection_rate = arguments.throttle_each
        if arguments.action == "run":
            threading.Thread(target=server.serve_forever, daemon=True).start()
            return run_command(arguments.command, server.variables())
        print("export", *(f"{name}={url}" for name, url in server.variables().items()), flush=True)
        server.serve_forever()
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"mirror: {error}")
