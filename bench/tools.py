"""gpuenv and its peers, each set up to install the files of one gpuenv lock into a root of its own."""

from __future__ import annotations

import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def time_and_memory(costs: Sequence[Cost]) -> str:
    """Gives the median time and the highest peak."""
    return f"{statistics.median(c.seconds for c in costs):.2f} s, {max(c.peak_mib for c in costs):.0f} MiB"


@dataclass
class Tool:
    """Commands hold {root} for the tool's directory, {env} for an environment's name, and {package} for one to add."""

    name: str
    root: Path
    variables: dict[str, str]
    commands: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)  # of each environment's project

    def run(self, job: str, env: str = "one", interrupt_after: float = 0, package: str = "") -> Cost:
        """An interrupted command is timed from the signal on."""
        project = self.root / env
        project.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            if not (project / name).exists():
                (project / name).write_text(text)
        variables = {name: value.format(root=self.root) for name, value in self.variables.items()}
        variables.update(PATH="/usr/bin:/bin", HOME=str(self.root))
        total = Cost(0, 0, 0)
        for line in self.commands[job].split("&&"):
            words = [word.format(root=self.root, env=env, package=package) for word in line.split()]
            with (self.root / "log").open("w") as log:
                start = time.perf_counter()
                process = subprocess.Popen(words, cwd=project, env=variables, stdout=log, stderr=log)
                if interrupt_after:
                    time.sleep(interrupt_after)
                    start = time.perf_counter()
                    os.kill(process.pid, signal.SIGINT)
                _, status, usage = os.wait4(process.pid, 0)
                total.seconds += time.perf_counter() - start
                process.returncode = status
            if status != 0 and not interrupt_after:
                sys.exit(f"{' '.join(words)} failed:\n{(self.root / 'log').read_text()}")
            total.cpu_seconds += usage.ru_utime + usage.ru_stime
            total.peak_mib = max(total.peak_mib, usage.ru_maxrss / 1024)
        return total

    def disk_mib(self) -> int:
        return int(subprocess.check_output(["du", "-sm", self.root]).split()[0])

    def forget(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
        os.sync()


@dataclass
class Setting:
    directory: Path
    gpuenv: str
    peers: Path  # their bin directory
    sources: dict[str, str]

    @property
    def channel(self) -> str:
        return self.sources["GPUENV_SOURCE_CONDA_FORGE"]

    def make_gpuenv(self, manifest: str) -> Tool:
        commands = {
            "solve": f"{self.gpuenv} lock",
            "install": f"{self.gpuenv} create --frozen --no-verify -n {{env}}",
            "sync": f"{self.gpuenv} create",
            "add": f"{self.gpuenv} add {{package}}",
            "import": "{root}/envs/{env}/current/bin/python -c __import__('torch')",
            "activate": f"{self.gpuenv} activate {{env}}",
            "run": f"{self.gpuenv} run -n {{env}} -- true",
            "verify": f"{self.gpuenv} verify {{env}}",
            "compile": f"{self.gpuenv} run -n {{env}} -- python -m compileall -qq -j0 -x test "
            "{root}/envs/{env}/current/lib",
        }
        # As the peers do, and as gpuenv does for any user but root.
        variables = {"GPUENV_HOME": "{root}", "GPUENV_LINK": "hardlink", **self.sources}
        return Tool("gpuenv", self.directory / "gpuenv", variables, commands, {"gpuenv.yaml": manifest})

    def make_pixi(self, specs: dict[str, str]) -> Tool:
        """`specs` maps a name to its TOML value."""
        pixi = self.peers / "pixi"
        manifest = f'[workspace]\nchannels = ["{self.channel}"]\nplatforms = ["linux-64"]\n'
        manifest += '[system-requirements]\ncuda = "12"\nlibc = "2.28"\n[dependencies]\n'
        manifest += "".join(f"{json.dumps(name)} = {value}\n" for name, value in specs.items())
        commands = {
            "solve": f"{pixi} lock",
            "install": f"{pixi} install --frozen",
            "sync": f"{pixi} install",
            "activate": f"{pixi} shell-hook --frozen",
            "run": f"{pixi} run --frozen true",
        }
        variables = {"PIXI_HOME": "{root}/home", "PIXI_CACHE_DIR": "{root}/cache", "CONDA_OVERRIDE_CUDA": "12"}
        return Tool("pixi", self.directory / "pixi", variables, commands, {"pixi.toml": manifest})

    def make_micromamba(self, urls: list[str], specs: list[str]) -> Tool:
        mamba = f"{self.peers / 'micromamba'}"
        create = f"{mamba} create --no-rc -qy -n {{env}} --override-channels -c {self.channel} --no-pyc"
        commands = {
            "solve": f"{create} --dry-run {' '.join(specs)}",
            "install": f"{create} -f explicit.txt",
            "activate": f"{mamba} shell activate -s bash -n {{env}}",
            "run": f"{mamba} run -n {{env}} true",
        }
        variables = {"MAMBA_ROOT_PREFIX": "{root}", "CONDA_OVERRIDE_CUDA": "12"}
        files = {"explicit.txt": "@EXPLICIT\n" + "\n".join(urls)}
        return Tool("micromamba", self.directory / "micromamba", variables, commands, files)

    def make_uv(self, python: Path, pins: list[str]) -> Tool:
        uv = self.peers / "uv"
        install = f"{uv} venv -q --python {python} && {uv} pip install -q --no-deps --require-hashes -r pins.txt"
        return self.uv_with({"install": install}, {"pins.txt": "\n".join(pins)})

    def make_uv_project(self, requirements: list[str], constraints: list[str] | None = None) -> Tool:
        """The project is for one Python and one platform, as a target of gpuenv is."""
        project = f'[project]\nname = "x"\nversion = "1"\nrequires-python = "==3.12.*"\ndependencies = {requirements}\n'
        project += "[tool.uv]\nenvironments = [\"sys_platform == 'linux' and platform_machine == 'x86_64'\"]\n"
        project += f"constraint-dependencies = {constraints or []}\n"
        uv, python = self.peers / "uv", f"--python {self.peers / 'python3.12'}"
        commands = {
            "solve": f"{uv} lock {python}",
            "install": f"{uv} sync --frozen {python}",
            "sync": f"{uv} sync",
            "add": f"{uv} add {{package}}",
            "import": "{root}/{env}/.venv/bin/python -c __import__('torch')",
        }
        return self.uv_with(commands, {"pyproject.toml": project})

    def uv_with(self, commands: dict[str, str], files: dict[str, str]) -> Tool:
        variables = {"UV_CACHE_DIR": "{root}/cache", "UV_PYTHON_DOWNLOADS": "never", "UV_NO_CONFIG": "1"}
        variables["UV_DEFAULT_INDEX"] = self.sources["GPUENV_SOURCE_PYPI"]
        return Tool("uv", self.directory / "uv", variables, commands, files)
