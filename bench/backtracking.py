"""Shows how the time of a cold `lock` grows with the number of releases that the solver has to reject.

    python3 scripts/mirror run --fill -- python3 bench/backtracking.py

Each release of `top` needs the same release of the next package, and so on down to `base`. All releases of `base` but
the oldest need `url>=2`, while the manifest asks for `url<2`. The packages are made up, and the mirror only supplies
the peers, which lock the same index: uv for wheels, and pixi for conda packages.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import statistics
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from loopback import serve
from peers import install_peers, interleaved
from timing import REPOSITORY
from tools import Cost, Setting, Tool

Release = tuple[str, str, list[str]]  # The members are the name, the version and the requirements.


@dataclass
class Shape:
    title: str
    layers: tuple[str, ...] = ("top", "base")
    is_conda: bool = False
    is_served: bool = False
    is_solvable: bool = True

    def releases(self, count: int) -> Iterator[Release]:
        yield from (("url", "1.0", []), ("url", "2.0", []))
        for minor in range(1, count + 1):
            for name, below in zip(self.layers, self.layers[1:], strict=False):
                yield name, f"1.{minor}", [f"{below} >=1.{minor},<1.{minor + 1}"]
            yield "base", f"1.{minor}", ["url" if minor == 1 and self.is_solvable else "url >=2"]


SHAPES = {
    "wheels": Shape("wheels in a directory"),
    "http": Shape("wheels on an HTTP index", is_served=True),
    "layers": Shape("wheels, three layers", layers=("top", "middle", "base")),
    "conflict": Shape("wheels, no solution", is_solvable=False),
    "conda": Shape("conda packages", is_conda=True),
    "conda-conflict": Shape("conda packages, no solution", is_conda=True, is_solvable=False),
}


def write_channel(directory: Path, releases: list[Release]) -> None:
    fixed = {"build": "0", "build_number": 0, "sha256": "0" * 64, "size": 1, "subdir": "linux-64"}
    records = {
        f"{name}-{version}-0.conda": {"name": name, "version": version, "depends": depends, **fixed}
        for name, version, depends in [("python", "3.12.0", []), ("pip", "24.0", []), *releases]
    }
    for subdir, content in (("linux-64", records), ("noarch", {})):
        (directory / subdir).mkdir(parents=True)
        (directory / subdir / "repodata.json").write_text(json.dumps({"packages.conda": content}))


def write_index(directory: Path, releases: list[Release]) -> None:
    pages: dict[str, list[str]] = {}
    for name, version, requirements in releases:
        wheel = directory / name / f"{name}-{version}-py3-none-any.whl"
        wheel.parent.mkdir(parents=True, exist_ok=True)
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        metadata += "".join(f"Requires-Dist: {requirement}\n" for requirement in requirements)
        with zipfile.ZipFile(wheel, "w") as archive:
            archive.writestr(f"{name}-{version}.dist-info/METADATA", metadata)
            archive.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        Path(f"{wheel}.metadata").write_text(metadata)
        link = f"{wheel.name}#sha256={hashlib.sha256(wheel.read_bytes()).hexdigest()}"
        pages.setdefault(name, []).append(f'<a href="{link}" data-core-metadata="true">{wheel.name}</a>\n')
    for name, links in pages.items():
        (directory / name / "index.html").write_text("".join(links))


def contenders(setting: Setting, shape: Shape, count: int, directory: Path, url: str) -> list[Tool]:
    """Writes the packages into `directory`, which is served at `url`, and returns gpuenv and its peer."""
    releases = list(shape.releases(count))
    write_channel(directory / "conda", releases if shape.is_conda else [])
    write_index(directory / "simple", [] if shape.is_conda else releases)
    root = url if shape.is_served else directory.as_uri()
    sources = {"GPUENV_SOURCE_CONDA_FORGE": f"{root}/conda", "GPUENV_SOURCE_PYPI": f"{root}/simple"}
    setting = replace(setting, sources=setting.sources | sources)
    manifest = f"{'conda' if shape.is_conda else 'pip'}: [top, url<2]\ntargets: {{any: {{gpus: none}}}}\n"
    if shape.is_conda:
        return [setting.make_gpuenv(manifest), setting.make_pixi({"top": '"*"', "url": '"<2"'})]
    return [setting.make_gpuenv(manifest), setting.make_uv_project(["top", "url<2"])]


def measure(tools: list[Tool], shape: Shape, runs: int) -> list[float]:
    def cold(tool: Tool, _run: int) -> Cost:
        tool.forget()
        return tool.run("solve")

    for tool in [] if shape.is_solvable else tools:
        tool.files["conflict.sh"] = f'{tool.commands["solve"]}\ntest $? = {3 if tool.name == "gpuenv" else 1}\n'
        tool.commands["solve"] = "sh conflict.sh"
    return [statistics.median(cost.seconds for cost in each) for each in interleaved(tools, runs, cold).values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help=", ".join(SHAPES))
    parser.add_argument("--gpuenv", default=str(REPOSITORY / "build/gpuenv"))
    parser.add_argument("--releases", type=int, default=500, help="of the smaller index; the larger has ten times more")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    counts = arguments.releases, 10 * arguments.releases
    with tempfile.TemporaryDirectory() as name:
        setting = install_peers(Path(name), arguments.gpuenv, ["uv", "pixi"])
        url = serve(Path(name))
        columns = [f"{tool}, {count}" for tool in ("gpuenv", "peer") for count in counts]
        print("\n| Seconds | {} | {} | Growth | {} | {} | Growth |\n|".format(*columns) + " --- |" * 7)
        for key in arguments.shapes:
            shape, times = SHAPES[key], []
            for count in counts:
                tools = contenders(setting, shape, count, Path(name, f"{key}-{count}"), f"{url}/{key}-{count}")
                times.append(measure(tools, shape, arguments.runs))
            cells = [f"{few:.3f} | {many:.3f} | {many / few:.1f}" for few, many in zip(*times, strict=True)]
            print(f"| {shape.title} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
