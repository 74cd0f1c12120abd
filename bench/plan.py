"""Times `gpuenv plan`, beside micromamba choosing a Python, a CUDA and a cuDNN from a warm index.

    python3 scripts/mirror run --fill -- python3 bench/plan.py

Each figure is the wall time of a whole process. The runs are interleaved.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Each with its exit status. A refusal also solves every suggestion that it makes.
QUESTIONS = {
    "tensorflow 2.5 --python 3.8 --cuda 11.2": 0,
    "pytorch --gpu 1080Ti --driver 580": 0,
    "tensorflow pytorch jax --gpu A100 --driver 550": 0,
    "tensorflow 1.14 --python 3.6 --cuda 10.0 --cudnn 7.6 --gpu 3090": 3,
    "pytorch --gpu 5090 --driver 470": 3,
    "tensorflow 2.5 pytorch 2.4 --python 3.9 --cuda 11.8 --cudnn 8.9 --nccl 2.20 --gpu A100 --driver 550": 3,
}


def milliseconds(command: list[str], status: int) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    if result.returncode != status:
        sys.exit(f"{' '.join(command)} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return elapsed * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpuenv", default=str(Path(__file__).resolve().parents[1] / "build/gpuenv"))
    parser.add_argument("--runs", type=int, default=21)
    arguments = parser.parse_args()
    channel = os.environ.get("GPUENV_SOURCE_CONDA_FORGE", "")
    if not channel.startswith("http://127.0.0.1:"):
        sys.exit("Run this under the local mirror, as --help shows.")

    with tempfile.TemporaryDirectory() as root:
        specs = ["python=3.8", "cudatoolkit=11.2", "cudnn"]
        peer = ["micromamba", "create", "--no-rc", "--dry-run", "-r", root, "-n", "x", "--override-channels"]
        peer += ["-c", channel, "--repodata-ttl", "86400", *specs]
        rows = {
            f"plan {words}": ([arguments.gpuenv, "plan", *words.split()], code) for words, code in QUESTIONS.items()
        }
        rows["micromamba create --dry-run " + " ".join(specs)] = peer, 0
        times: dict[str, list[float]] = {name: [] for name in rows}
        for _ in range(arguments.runs + 1):
            for name, (command, status) in rows.items():
                times[name].append(milliseconds(command, status))

    print("| Command | Median, ms | Slowest, ms |\n| --- | --- | --- |")
    for name, (_warm_up, *runs) in times.items():
        print(f"| `{name}` | {statistics.median(runs):.0f} | {max(runs):.0f} |")


if __name__ == "__main__":
    main()
