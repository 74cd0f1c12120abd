"""What the benchmarks share: their arguments, and interleaved runs of whole processes."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]


def parse_arguments(description: str | None, runs: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpuenv", default=str(REPOSITORY / "build/gpuenv"))
    parser.add_argument("--runs", type=int, default=runs)
    arguments = parser.parse_args()
    arguments.channel = os.environ.get("GPUENV_SOURCE_CONDA_FORGE", "")
    if not arguments.channel.startswith("http://127.0.0.1:"):
        sys.exit("Run this under the local mirror, as --help shows.")
    return arguments


def milliseconds(command: list[str], status: int = 0) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    if result.returncode != status:
        sys.exit(f"{' '.join(command)} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return elapsed * 1000


def print_table(rows: dict[str, tuple[list[str], int]], runs: int) -> None:
    """Each row is a command and its exit status. One round warms the caches, and does not count."""
    times: dict[str, list[float]] = {name: [] for name in rows}
    for _ in range(runs + 1):
        for name, (command, status) in rows.items():
            times[name].append(milliseconds(command, status))
    print("| Command | Median, ms | Slowest, ms |\n| --- | --- | --- |")
    for name, (_warm_up, *counted) in times.items():
        print(f"| `{name}` | {statistics.median(counted):.0f} | {max(counted):.0f} |")
