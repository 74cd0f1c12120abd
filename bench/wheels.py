"""Runs gpuenv beside uv on the wheels of the newest PyTorch: installing them, and what people then do every day.

    python3 scripts/mirror run --fill -- python3 bench/wheels.py [install] [daily] [floors]

gpuenv runs twice: with hard links, which is what every user but root gets, and with the default of root, who gets
copies of small files. Runs are interleaved, and each row has the medians.
"""

from __future__ import annotations

import argparse
import dataclasses
import os
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from peers import contenders, install_peers, locked
from timing import REPOSITORY
from tools import Cost, Setting, Tool

# PyTorch looks for the last of these when it is imported, so adding that makes gpuenv check PyTorch again.
SMALL_PACKAGES = ["six", "idna", "toml", "colorama", "iniconfig", "mdurl", "pycparser"]
USED_BY_PYTORCH = "tqdm"
AS_ROOT = "gpuenv as root"


class Table:
    def __init__(self) -> None:
        self.costs: dict[str, dict[str, list[Cost]]] = defaultdict(lambda: defaultdict(list))

    def run(self, row: str, tool: Tool, job: str, env: str = "one", package: str = "") -> None:
        os.sync()
        self.costs[row][tool.name].append(tool.run(job, env, package=package))

    def print_row(self, row: str, title: str, peer: str, field: str = "seconds") -> None:
        medians = {
            name: statistics.median(getattr(cost, field) for cost in costs) for name, costs in self.costs[row].items()
        }
        cells = [f"{medians[name]:.3g}" if name in medians else "" for name in ("gpuenv", peer)]
        cells.append(f"{medians['gpuenv'] / medians[peer]:.2f}")
        cells += (
            [f"{medians[AS_ROOT]:.3g}", f"{medians[AS_ROOT] / medians[peer]:.2f}"] if AS_ROOT in medians else [""] * 2
        )
        print(f"| {title} | " + " | ".join(cells) + " |", flush=True)


def make_tools(setting: Setting) -> tuple[list[Tool], Tool, Tool]:
    """Returns gpuenv in each of its modes, `uv pip` and uv's project, all with the versions that gpuenv has locked."""
    (gpuenv, uv_pip), _ = contenders(setting, "C", ["uv"])
    modes = [gpuenv]
    if os.geteuid() == 0:
        variables = {name: value for name, value in gpuenv.variables.items() if name != "GPUENV_LINK"}
        modes.append(dataclasses.replace(gpuenv, name=AS_ROOT, root=setting.directory / "root", variables=variables))
    pins = [line.split()[0] for line in uv_pip.files["pins.txt"].splitlines()]
    project = dataclasses.replace(setting.make_uv_project(["torch"], pins), name="uv sync")
    return modes, uv_pip, locked(project, "uv.lock")


def install(tools: list[Tool], runs: int) -> None:
    table = Table()
    disk = {}
    for _ in range(runs):
        for tool in tools:
            # One at a time on the disk, and none pays for another's unwritten pages.
            for each in tools:
                each.forget()
            table.run("cold", tool, "install")
            disk[tool.name] = tool.disk_mib()
            for name in ("two", "three", "four", "five", "six"):
                table.run("second", tool, "install", name)
    for tool in tools:
        tool.forget()
    for row, title in (("cold", "cold installation"), ("second", "second environment")):
        table.print_row(row, f"{title}, against `uv pip install`, s", "uv")
        table.print_row(row, f"{title}, against `uv sync`, s", "uv sync")
    table.print_row("cold", "cold installation, processor time, s", "uv", "cpu_seconds")
    table.print_row("cold", "cold installation, peak memory, MiB", "uv", "peak_mib")
    print("| disk, MiB | {} | {} | | {} | |".format(*(disk.get(name, "") for name in ("gpuenv", "uv", AS_ROOT))))


def daily(tools: list[Tool]) -> None:
    table = Table()
    for tool in tools:
        tool.forget()
        tool.run("install")
        tool.run("sync")
        tool.run("import")
    for _ in range(21):
        for tool in tools:
            table.run("idle", tool, "sync")
    for package in SMALL_PACKAGES:
        for tool in tools:
            table.run("add", tool, "add", package=package)
            table.run("import", tool, "import")
            table.run("idle after", tool, "sync")
    for tool in tools:
        table.run("add used", tool, "add", package=USED_BY_PYTORCH)
        tool.forget()
    table.print_row("add", "adding one small package, against `uv add`, s", "uv sync")
    table.print_row("add used", "adding one that PyTorch imports (one run), s", "uv sync")
    table.print_row("idle", "`create` with nothing to do, against `uv sync`, s", "uv sync")
    table.print_row("idle after", "the first such `create` after an add, s", "uv sync")
    table.print_row("import", "the first `import torch` after an add, s", "uv sync")


def floors(gpuenv: Tool) -> None:
    """What stock tools take for the files of one generation, each on one core."""
    prefix = "{root}/envs/one/current/"
    relocated = f"{prefix}bin/python3.12 {prefix}lib/libpython3.12.so.1.0"
    commands = {
        "`cp -al` of the prefix": f"cp -al {prefix} {{root}}/{{env}}/copy",
        "`cp` of its two large relocated binaries": f"cp {relocated} {{root}}/{{env}}",
        "`sync -f` after those two": "sync -f {root}",
        "`find -size` over the prefix": f"find {prefix} -size +9999G",
    }
    gpuenv.forget()
    gpuenv.run("install")
    stock = dataclasses.replace(gpuenv, commands=commands)
    seconds = defaultdict(list)
    for run in range(7):
        os.sync()
        for job in commands:
            seconds[job].append(stock.run(job, f"floor{run}").seconds)
    gpuenv.forget()
    for job, each in seconds.items():
        print(f"| {job}, s | {statistics.median(each):.3g} | | | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["install", "daily", "floors"])
    parser.add_argument("--gpuenv", default=str(REPOSITORY / "build/gpuenv"))
    parser.add_argument("--runs", type=int, default=3, help="of each cold installation")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        modes, uv_pip, uv_project = make_tools(install_peers(Path(name), arguments.gpuenv, ["uv"]))
        print("\n| | gpuenv | uv | Ratio | As root | Ratio |\n" + "| --- " * 6 + "|")
        if "install" in arguments.parts:
            install([*modes, uv_pip, uv_project], arguments.runs)
        if "daily" in arguments.parts:
            daily([*modes, uv_project])
        if "floors" in arguments.parts:
            floors(modes[0])


if __name__ == "__main__":
    main()
