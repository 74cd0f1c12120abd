"""Reads the cases under cases/."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import yaml  # type: ignore[import-untyped]

GOLDEN = Path(__file__).resolve().parent
REPOSITORY = GOLDEN.parents[1]


@dataclass(frozen=True)
class Step:
    """A step writes gpuenv.yaml, if it has a manifest, and then runs its commands."""

    manifest: str | None
    commands: list[str]

    def conda_names(self) -> list[str]:
        return [conda_name(spec) for spec in yaml.safe_load(self.manifest or "{}").get("conda", [])]


@dataclass(frozen=True)
class Case:
    name: str  # such as "examples/tf25"
    steps: list[Step]


def conda_name(spec: str) -> str:
    return re.split(r"[^\w.-]", spec)[0]


def load_cases() -> list[Case]:
    cases = []
    for file in sorted((GOLDEN / "cases").glob("*.yaml")):
        for name, body in yaml.safe_load(file.read_text()).items():
            steps = body if isinstance(body, list) else [body]
            cases.append(Case(f"{file.stem}/{name}", [Step(step.get("manifest"), step["run"]) for step in steps]))
    return cases
