"""Reads, writes and compares the files under expected/. A mapping from path to text stands for a set of them."""

from __future__ import annotations

import difflib
import shutil

from .case import GOLDEN

EXPECTED = GOLDEN / "expected"


def read_expected() -> dict[str, str]:
    files = (path for path in EXPECTED.rglob("*") if path.is_file())
    return {str(path.relative_to(EXPECTED)): path.read_bytes().decode() for path in files}


def write_expected(files: dict[str, str]) -> None:
    shutil.rmtree(EXPECTED, ignore_errors=True)
    for name, text in files.items():
        (EXPECTED / name).parent.mkdir(parents=True, exist_ok=True)
        (EXPECTED / name).write_bytes(text.encode())


def case_of(path: str) -> str:
    """Returns "locks/update" for "lockfiles/locks/update.2.lock". The name of a case therefore has no dot."""
    return path.partition("/")[2].partition(".")[0]


def unified_diff(old: dict[str, str], new: dict[str, str], labels: tuple[str, str]) -> str:
    lines: list[str] = []
    for name in sorted(old.keys() | new.keys()):
        before, after = (files.get(name, "").splitlines(keepends=True) for files in (old, new))
        lines += difflib.unified_diff(before, after, f"{labels[0]}/{name}", f"{labels[1]}/{name}")
    return "".join(lines)
