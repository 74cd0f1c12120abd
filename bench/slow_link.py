"""Times cold installations over slow links, which the local mirror simulates.

    python3 scripts/mirror run --fill -- python3 bench/slow_link.py [shared-B] [shared-C] [each-C]

The parts `shared` have one link that all connections share, and `each` limits every connection on its own. The transfer
is the time that the bytes take on the shared link, or the time of the largest file on one connection.
"""

from __future__ import annotations

import argparse
import contextlib
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from peers import MIRROR, contenders, install_peers
from timing import REPOSITORY
from tools import Setting

LATENCY_MS = 50


@dataclass
class Case:
    stack: str
    rate: int  # MB/s
    is_shared: bool

    def flags(self) -> list[str]:
        if self.is_shared:
            return ["--throttle", str(self.rate), str(LATENCY_MS)]
        return ["--throttle", "10000", str(LATENCY_MS), "--throttle-each", str(self.rate)]

    def __str__(self) -> str:
        return f"{self.stack}, {self.rate} MB/s {'in all' if self.is_shared else 'for each connection'}"


CASES = {"shared-B": Case("B", 50, True), "shared-C": Case("C", 50, True), "each-C": Case("C", 10, False)}


@contextlib.contextmanager
def slow_mirror(case: Case) -> Iterator[dict[str, str]]:
    """Gives the variables that lead gpuenv and uv to it."""
    with subprocess.Popen([*MIRROR, "serve", *case.flags()], stdout=subprocess.PIPE, text=True) as mirror:
        try:
            assert mirror.stdout is not None
            variables = dict(word.split("=") for word in mirror.stdout.readline().split()[1:])
            yield {**variables, "UV_DEFAULT_INDEX": variables["GPUENV_SOURCE_PYPI"]}
        finally:
            mirror.terminate()


def measure(setting: Setting, case: Case, peers: list[str], runs: int) -> None:
    tools, total = contenders(setting, case.stack, peers if case.stack == "C" else [])
    largest = max(map(int, re.findall(r"\bsize: (\d+)", tools[0].files["gpuenv.lock"])))
    transfer = (total if case.is_shared else largest) / case.rate / 1e6
    times: dict[str, list[float]] = {tool.name: [] for tool in tools}
    with slow_mirror(case) as variables:
        for _ in range(runs):
            for tool in tools:
                tool.variables.update({name: url for name, url in variables.items() if name in tool.variables})
                tool.forget()
                times[tool.name].append(tool.run("install").seconds)
                tool.forget()
    medians = {name: statistics.median(each) for name, each in times.items()}
    cells = [
        f"{medians[name]:.1f} | {medians[name] / transfer:.2f}" if name in medians else "|" for name in ("gpuenv", "uv")
    ]
    print(f"| {case} | {transfer:.1f} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(CASES))
    parser.add_argument("--gpuenv", default=str(REPOSITORY / "build/gpuenv"))
    parser.add_argument("--peers", nargs="*", default=["uv"])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        setting = install_peers(Path(name), arguments.gpuenv, arguments.peers)
        print("\n| Stack and link | Transfer, s | gpuenv, s | Ratio | uv, s | Ratio |\n" + "| --- " * 6 + "|")
        for part in arguments.parts:
            measure(setting, CASES[part], arguments.peers, arguments.runs)


if __name__ == "__main__":
    main()
