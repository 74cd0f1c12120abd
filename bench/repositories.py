"""Scores `gpuenv import` and `gpuenv create --fix` beside `uv pip install` on clones of other people's repositories.

    python3 scripts/mirror run --fill -- python3 bench/repositories.py --uv PATH --results DIRECTORY CLONE...

An environment passes if every third-party name that the repository's code imports does import in it. The names are
found with Python's own parser, and not with gpuenv's scanner. docs/repositories.md has the method and the results.
"""

from __future__ import annotations

import argparse
import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The code in these is not the repository's main code.
ASIDE = re.compile(
    r"(^|/)(\.[^/]*|tests?|docs?|examples?|demos?|notebooks|benchmarks?|third_party)/|(^|/)test_|_test\.py$"
)
REMOVED_FROM_PYTHON = {"cPickle", "urllib2", "urlparse", "StringIO", "cStringIO", "Queue", "imp", "distutils", "cgi"}
# Files from before this year are tried on a V100, and later ones on an RTX 3090.
AMPERE_YEAR = "2024"
TIME_LIMIT = 3600

# Each statement runs in a child of its own, after one import of the frameworks that they all share.
JUDGE = """
import json, os, sys
statements = json.load(open(sys.argv[1]))
for module in ("torch", "tensorflow", "paddle"):
    if "import " + module in statements:
        try:
            __import__(module)
        except Exception:
            pass
for statement in statements:
    sys.stdout.flush()
    if os.fork() == 0:
        try:
            exec(statement, {})
            answer = ""
        except BaseException as error:
            answer = "%s: %s" % (type(error).__name__, (str(error).strip().splitlines() or [""])[0][:200])
        print("\\n@" + json.dumps([statement, answer]))
        sys.stdout.flush()
        os._exit(0)
    os.wait()
"""


def imported_names(clone: Path) -> list[str]:
    """Lists, as statements, what the main code imports at the top level of a module and under no condition."""
    files = sorted(path for path in clone.rglob("*.py") if ".git" not in path.parts)
    own = {part.removesuffix(".py") for path in files for part in path.relative_to(clone).parts}
    statements = set()
    for path in files:
        if ASIDE.search(path.relative_to(clone).as_posix()) or path.name in ("setup.py", "conftest.py"):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(path.read_bytes()).body
        except (SyntaxError, ValueError, OSError):
            continue
        for node in body:
            if isinstance(node, ast.Import):
                statements |= {f"import {alias.name}" for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                statements |= {f"from {node.module} import {alias.name}" for alias in node.names}
    not_third_party = own | sys.stdlib_module_names | REMOVED_FROM_PYTHON
    return sorted(each for each in statements if re.split(r"[ .]", each)[1] not in not_third_party)


class Trial:
    def __init__(self, clone: Path, directory: Path, log: Path, driver_stub: Path) -> None:
        self.directory = directory
        (directory / "driver").mkdir()
        (directory / "driver/libcuda.so.1").symlink_to(driver_stub)
        self.with_driver = ["env", f"LD_LIBRARY_PATH={directory}/driver"]
        self.project = directory / re.sub(r"\W+", "-", clone.name).lower()
        self.log = log
        log.write_text("")
        self.run(["git", "clone", "--quiet", str(clone), str(self.project)], cwd=directory)
        self.statements = imported_names(self.project)

    def run(self, command: list[str], cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            ["timeout", str(TIME_LIMIT), *command],
            cwd=cwd or self.project,
            text=True,
            errors="replace",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        with self.log.open("a") as log:
            log.write(f"$ {' '.join(command)}\n{done.stdout}[exit {done.returncode}]\n")
        return done

    def judge(self, python: list[str]) -> dict[str, str]:
        """Returns the statements that fail, with their errors. Some packages download at import, so it is offline."""
        (self.directory / "statements.json").write_text(json.dumps(self.statements))
        (self.directory / "judge.py").write_text(JUDGE)
        isolated = ["unshare", "-rn", *self.with_driver]
        output = self.run([*isolated, *python, "judge.py", "statements.json"], cwd=self.directory).stdout
        answers = dict(json.loads(line[1:]) for line in output.splitlines() if line.startswith('@["'))
        return {each: answers.get(each, "it crashed") for each in self.statements if answers.get(each) != ""}


def with_gpuenv(trial: Trial, gpuenv: str) -> dict[str, object]:
    imported = trial.run([gpuenv, "import"])
    if imported.returncode != 0:
        return {"stopped": "import"}
    manifest = (trial.project / "gpuenv.yaml").read_text()
    day = re.search(r"^as-of: \"?(\d{4})", manifest, re.MULTILINE)
    gpu = "V100" if day and day[1] < AMPERE_YEAR else "RTX 3090"
    flags = ["-n", "trial", "--gpu", gpu, "--driver", "550"]
    created = trial.run([*trial.with_driver, gpuenv, "create", "--fix", *flags])
    trial.run(["cat", "gpuenv.yaml"])
    if created.returncode != 0:
        return {"gpu": gpu, "stopped": f"create, with exit code {created.returncode}"}
    result: dict[str, object] = {"gpu": gpu, "fixed": (trial.project / "gpuenv.yaml").read_text() != manifest}
    result["failures"] = trial.judge([gpuenv, "run", "-n", "trial", "--", "python"])
    trial.run([gpuenv, "delete", "--force", "trial"])
    return result


def uv_arguments(project: Path) -> list[str]:
    """uv gets PyPI in place of the frameworks' own indexes, and an environment.yml's packages under PyPI's names."""
    for name in ("requirements.txt", "requirements-pip.txt"):
        if (project / name).exists():
            (project / name).write_text(re.sub(r"(--extra-index-url|-f) http\S+", "", (project / name).read_text()))
            return ["-r", name]
    if (project / "uv.lock").exists():
        return ["--no-sources", "-r", "pyproject.toml"]
    conda_file = next(project.glob("environment.y*ml"), None)
    if conda_file is None:
        return ["-e", "."]
    lines = []
    for item in re.findall(r"^\s*- ([^#\n]+)", conda_file.read_text().partition("dependencies:")[2], re.MULTILINE):
        if not re.match(r"(python|pip|cudatoolkit|pytorch-cuda|imagemagick)\b(?!-)", item):
            name = re.sub(r"^pytorch\b(?!-)", "torch", item.strip())
            lines.append(name if item.startswith("-e") else re.sub(r"(?<![<>=!~])=(?!=)", "==", name))
    (project / "from-conda.txt").write_text("\n".join(lines).replace("-e git+", "git+"))
    return ["-r", "from-conda.txt"]


def with_uv(trial: Trial, uv: str) -> dict[str, object]:
    python = str(trial.directory / "venv/bin/python")
    trial.run([uv, "venv", "--quiet", "--python", sys.executable, str(trial.directory / "venv")], cwd=trial.directory)
    if trial.run([uv, "pip", "install", "--python", python, *uv_arguments(trial.project)]).returncode != 0:
        return {"stopped": "install"}
    return {"failures": trial.judge([python])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--results", type=Path, required=True, help="the directory for each run's log and verdict")
    parser.add_argument("--gpuenv", default=str(ROOT / "build/gpuenv"))
    parser.add_argument("--uv", help="score this uv instead of gpuenv")
    parser.add_argument(
        "--driver-stub",
        type=Path,
        default="/usr/local/cuda/lib64/stubs/libcuda.so",
        help="the toolkit's stub, for packages that link against the driver, as TensorFlow 1.13 does",
    )
    arguments = parser.parse_args()
    arguments.results.mkdir(parents=True, exist_ok=True)
    os.environ.update(UV_DEFAULT_INDEX=os.environ["GPUENV_SOURCE_PYPI"], UV_PYTHON_DOWNLOADS="never")
    # Nothing listens on this proxy, so no tool and no build reaches anything but the mirror.
    os.environ.update(http_proxy="http://127.0.0.1:9", https_proxy="http://127.0.0.1:9", no_proxy="127.0.0.1")
    tool = "uv" if arguments.uv else "gpuenv"
    for clone in arguments.clones:
        directory = Path(tempfile.mkdtemp())
        start = time.monotonic()
        log = arguments.results / f"{clone.name}.{tool}.log"
        trial = Trial(clone.absolute(), directory, log, arguments.driver_stub.absolute())
        result = with_uv(trial, arguments.uv) if arguments.uv else with_gpuenv(trial, arguments.gpuenv)
        result.update(names=len(trial.statements), seconds=round(time.monotonic() - start))
        shutil.rmtree(directory)
        (arguments.results / f"{clone.name}.{tool}.json").write_text(json.dumps(result, indent=1))
        print(clone.name, "passes" if result.get("failures") == {} else "fails", json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
