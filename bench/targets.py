"""Shows how the time and memory of a `lock` grow with the number of targets.

    python3 scripts/mirror run --fill -- python3 bench/targets.py

The targets differ in their GPUs, drivers, glibc and Pythons. One manifest asks for PyTorch with transformers on the
mirror, and the other for 300 conda packages that are made up.
"""

from __future__ import annotations

import itertools
import json
import os
import tempfile
from pathlib import Path

from loopback import serve
from scaling import make_channel
from timing import parse_arguments
from tools import Setting, time_and_memory

HARDWARE = [("T4", 535), ("A100", 550), ("L40S", 570), ("H100", 580), ("RTX 4090", 590)]
GLIBC = ["2.28", "2.31", "2.34", "2.35", "2.39"]
PYTHONS = ["3.12", "3.11", "3.13", "3.10"]


def targets_of(count: int, with_python: bool) -> str:
    kinds = itertools.islice(itertools.product(GLIBC, PYTHONS, reversed(HARDWARE)), count)
    targets = {
        f"t{number}": {"gpus": [gpu], "driver": driver, "glibc": glibc} | ({"python": python} if with_python else {})
        for number, (glibc, python, (gpu, driver)) in enumerate(kinds)
    }
    return f"targets: {json.dumps(targets)}\n"


def print_row(title: str, setting: Setting, manifest: str, runs: int) -> None:
    tool = setting.make_gpuenv(manifest)
    tool.commands["refresh"] = tool.commands["solve"] + " --refresh"
    rounds = []
    for _ in range(runs + 1):
        tool.forget()
        rounds.append([tool.run("solve"), tool.run("refresh")])
    cells = [time_and_memory(costs) for costs in zip(*rounds[1:], strict=True)]  # The first round fills the mirror.
    print(f"| {title} | " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    arguments = parse_arguments(__doc__, runs=3)
    print("| Packages | Targets | `lock`, cold | `lock --refresh` |\n|" + " --- |" * 4)
    with tempfile.TemporaryDirectory() as name:
        mirror = {source: os.environ[source] for source in ("GPUENV_SOURCE_CONDA_FORGE", "GPUENV_SOURCE_PYPI")}
        # The mirror has no copy of PyTorch's own index, so every build comes from PyPI.
        real = Setting(Path(name), arguments.gpuenv, Path(), mirror | {"GPUENV_SOURCE_PYTORCH": name})
        make_channel(Path(name, "channel/linux-64"), packages=300, megabytes=40, is_compressed=True)
        sources = {"GPUENV_SOURCE_CONDA_FORGE": serve(Path(name, "channel"))}
        made_up = Setting(Path(name), arguments.gpuenv, Path(), sources)
        for count in (1, 100):
            manifest = "pip: [torch, transformers]\n" + targets_of(count, with_python=True)
            print_row(f"PyTorch with transformers | {count}", real, manifest, arguments.runs)
        for count in (1, 100):
            manifest = "conda: [p299]\n" + targets_of(count, with_python=False)
            print_row(f"300 made-up ones | {count}", made_up, manifest, arguments.runs)


if __name__ == "__main__":
    main()
