"""Runs gpuenv beside pixi and micromamba, on the same conda packages from the same loopback mirror.

    python3 scripts/mirror run --fill -- python3 bench/peers.py [A] [B] [solve] [interrupt] [pack]

Runs are interleaved. Each row has the medians, and gpuenv's ratio to the fastest peer.
"""

from __future__ import annotations

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import REPOSITORY
from tools import Cost, Setting, Tool

TARGET = "targets: {any: {gpus: [A100]}}\n"
MANIFESTS = {
    "A": "python: 3.8\ncuda: 11.2\ncudnn: 8.1\nnccl: true\n",
    "B": "python: 3.12\ncuda: 12.6\ncudnn: 9\nnccl: true\ntoolkit: full\n",
    "C": "python: 3.12\nframework: pytorch\n",
}
TF25 = (REPOSITORY / "examples/envs/tf25.yaml").read_text()
SOLVE = {"python": "3.8.*", "cudatoolkit": "11.2.*", "cudnn": "8.1.*", "nccl": "*"}
MIRROR = [sys.executable, str(REPOSITORY / "scripts/mirror")]


def print_row(name: str, figures: dict[str, float], unit: str) -> None:
    peers = [figure for tool, figure in figures.items() if tool != "gpuenv"]
    cells = [f"{figures[tool]:.3g}" if unit == "s" else f"{figures[tool]:.0f}" for tool in figures]
    shown = dict(zip(figures, cells, strict=True))
    ratio = f"{figures['gpuenv'] / min(peers):.2f}" if peers else ""
    row = [f"{name}, {unit}", *(shown.get(tool, "") for tool in ("gpuenv", "pixi", "micromamba")), ratio]
    print("| " + " | ".join(row) + " |", flush=True)


def print_costs(name: str, costs: dict[str, list[Cost]], in_detail: bool = False) -> None:
    print_row(name, {tool: statistics.median(c.seconds for c in each) for tool, each in costs.items()}, "s")
    if in_detail:
        print_row(f"{name}, CPU", {t: statistics.median(c.cpu_seconds for c in each) for t, each in costs.items()}, "s")
        print_row(f"{name}, peak memory", {t: max(c.peak_mib for c in each) for t, each in costs.items()}, "MiB")


def interleaved(tools: list[Tool], runs: int, measure: Callable[[Tool, int], Cost]) -> dict[str, list[Cost]]:
    costs: dict[str, list[Cost]] = {tool.name: [] for tool in tools}
    for run in range(runs):
        for tool in tools:
            costs[tool.name].append(measure(tool, run))
    return costs


def locked(tool: Tool, lock: str) -> Tool:
    tool.forget()
    tool.run("solve")
    tool.files[lock] = (tool.root / "one" / lock).read_text()
    return tool


def contenders(setting: Setting, stack: str, peers: list[str]) -> tuple[list[Tool], int]:
    """gpuenv solves, and the peers get its files. Also returns their size."""
    gpuenv = locked(setting.make_gpuenv(MANIFESTS.get(stack, TF25) + TARGET), "gpuenv.lock")
    subprocess.run([*MIRROR, "fill", gpuenv.root / "one/gpuenv.lock"], check=True)
    listing = subprocess.check_output([setting.gpuenv, "lock", "--check", "--json"], cwd=gpuenv.root / "one")
    packages = json.loads(listing)["packages"]
    tools = [gpuenv]
    if stack == "C":
        pins = [f"{p['name']}=={p['version']} --hash=sha256:{p['sha256']}" for p in packages if p["kind"] == "wheel"]
        tools += [setting.make_uv(setting.peers / "python3.12", pins)] if "uv" in peers else []
    elif peers:
        packages = [package for package in packages if package["kind"] == "conda"]
        builds = {p["name"]: p["file"].removesuffix(".conda").removesuffix(".tar.bz2").split("-")[-1] for p in packages}
        specs = {p["name"]: f'{{version = "=={p["version"]}", build = "{builds[p["name"]]}"}}' for p in packages}
        pixi = locked(setting.make_pixi(specs), "pixi.lock")
        urls = sorted({word for word in pixi.files["pixi.lock"].split() if word.endswith((".conda", ".tar.bz2"))})
        hashes = {p["file"]: p["sha256"] for p in packages}
        urls = [f"{url}#{hashes[url.rsplit('/', 1)[1]]}" for url in urls]
        tools += [tool for tool in (pixi, setting.make_micromamba(urls, [])) if tool.name in peers]
    return tools, sum(package["size"] for package in packages)


def install(setting: Setting, stack: str, peers: list[str], runs: int) -> None:
    tools, _ = contenders(setting, stack, peers)
    jobs = ["cold", "second environment", "nothing to do", "activate", "run", "verify", "compile"]
    costs: dict[str, dict[str, list[Cost]]] = {job: {} for job in jobs}
    disk: dict[str, float] = {}

    def note(job: str, tool: Tool, cost: Cost) -> None:
        costs[job].setdefault(tool.name, []).append(cost)

    for run in range(runs):
        for tool in tools:
            # One at a time on the disk, and none pays for another's unwritten pages.
            for each in tools:
                each.forget()
            note("cold", tool, tool.run("install"))
            disk[tool.name] = tool.disk_mib()
            for name in ("two", "three", "four"):
                os.sync()
                note("second environment", tool, tool.run("install", name))
            for _ in range(11 if stack == "A" else 0):
                note("activate", tool, tool.run("activate"))
                note("run", tool, tool.run("run"))
                if tool.name != "micromamba":
                    note("nothing to do", tool, tool.run("sync"))
            for job in ("verify", "compile") if tool.name == "gpuenv" and run == 0 else ():
                note(job, tool, tool.run(job))
    for tool in tools:
        tool.forget()
    for job, by_tool in costs.items():
        if by_tool:
            print_costs(f"{stack}, {job}", by_tool, job == "cold")
    print_row(f"{stack}, disk", disk, "MiB")


def solve(setting: Setting, peers: list[str]) -> None:
    others = [
        setting.make_pixi({name: f'"{version}"' for name, version in SOLVE.items()}),
        setting.make_micromamba([], [f"{name}={version}" for name, version in SOLVE.items()]),
    ]
    tools = [setting.make_gpuenv(MANIFESTS["A"] + TARGET), *(tool for tool in others if tool.name in peers)]

    def warm(tool: Tool, run: int) -> Cost:
        return tool.run("solve", f"project{run}")

    def cold(tool: Tool, _run: int) -> Cost:
        tool.forget()
        return tool.run("solve")

    print_costs("solve A, cold index", interleaved(tools, 7, cold), True)
    print_costs("solve A, warm index", interleaved(tools, 7, warm))


def pack(setting: Setting, peers: list[str], runs: int) -> None:
    """All of tf25 from a pack. pixi gets only its conda packages, which is in pixi's favour."""
    tools, _ = contenders(setting, "tf25", [peer for peer in peers if peer == "pixi"])
    file = setting.directory / "tf25.gpack"
    tools[0].commands["pack"] = f"{setting.gpuenv} pack --locked -o {file}"
    tools[0].commands["install"] += f" -f {file}"
    tools[0].run("pack")
    print_costs("tf25, packing from the store", {"gpuenv": [tools[0].run("pack")]})
    print_row("tf25, the pack", {"gpuenv": file.stat().st_size / 2**20}, "MiB")

    def cold(tool: Tool, _run: int) -> Cost:
        for each in tools:
            each.forget()
        return tool.run("install")

    print_costs("tf25, cold from a pack", interleaved(tools, runs, cold), True)


def interrupt(setting: Setting, stack: str) -> None:
    """Ctrl-C at eight moments of a cold installation."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job passes on that it ignores it
    (gpuenv,), _ = contenders(setting, stack, [])
    gpuenv.forget()
    whole = gpuenv.run("install").seconds
    delays = []
    for eighth in range(8):
        gpuenv.forget()
        delays.append(gpuenv.run("install", interrupt_after=whole * (eighth + 0.5) / 8).seconds)
    gpuenv.forget()
    print_row(f"{stack}, longest from Ctrl-C to the end", {"gpuenv": max(delays)}, "s")


def install_peers(directory: Path, gpuenv: str, names: list[str]) -> Setting:
    """Installs the peers and a Python from the mirror, and prints the peers' versions."""
    sources = {name: os.environ.get(name, "") for name in ("GPUENV_SOURCE_CONDA_FORGE", "GPUENV_SOURCE_PYPI")}
    if not all(url.startswith("http://127.0.0.1:") for url in sources.values()):
        sys.exit("Run this under the local mirror, as --help shows.")
    sources.update({f"GPUENV_SOURCE_{source}": str(directory) for source in ("PYTORCH", "NVIDIA")})
    setting = Setting(directory, gpuenv, directory / "peers/envs/one/current/bin", sources)
    peers = setting.make_gpuenv(f"python: 3.12\nconda: {names}\n")
    peers.root = directory / "peers"
    locked(peers, "gpuenv.lock").run("install")
    for name in names:
        print(name, subprocess.check_output([setting.peers / name, "--version"], text=True).split()[:2][-1])
    return setting


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["A", "B", "solve", "interrupt", "pack"])
    parser.add_argument("--gpuenv", default=str(REPOSITORY / "build/gpuenv"))
    parser.add_argument("--peers", nargs="*", default=["pixi", "micromamba"])
    parser.add_argument("--runs", type=int, default=3, help="of each cold installation")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        setting = install_peers(Path(name), arguments.gpuenv, arguments.peers)
        print("\n| | gpuenv | pixi | micromamba | ratio |\n| --- | --- | --- | --- | --- |")
        for part in arguments.parts:
            if part == "solve":
                solve(setting, arguments.peers)
            elif part == "pack":
                pack(setting, arguments.peers, arguments.runs)
            elif part == "interrupt":
                interrupt(setting, "B")
            else:
                install(setting, part, arguments.peers, arguments.runs)


if __name__ == "__main__":
    main()
