"""Rewrites tests/golden/expected from a gpuenv binary."""

from __future__ import annotations

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .case import load_cases
from .expected_files import read_expected, unified_diff, write_expected
from .index import Index, UnrecordedError
from .recorder import Recorder
from .recording import Recording
from .replay import Replay
from .runner import built_binary, run_case


def run_cases(binary: Path, index: Index) -> dict[str, str]:
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda case: run_case(case, binary, index), load_cases()))
    return {path: text for files in results for path, text in files.items()}


def record(binary: Path) -> dict[str, str]:
    """Runs the cases on the mirror's whole data, and saves the recording only if that gives the same results."""
    for _ in range(3):
        print("Running the cases on the mirror.", file=sys.stderr)
        recorder = Recorder(os.environ["GPUENV_SOURCE_CONDA_FORGE"], os.environ["GPUENV_SOURCE_PYPI"])
        live = run_cases(binary, recorder)
        if not recorder.lacked_a_hash:
            break
    else:
        sys.exit("The mirror's pages still lack the hashes of files that it has served.")
    recording = recorder.recording(text for path, text in live.items() if path.endswith(".lock"))
    replayed = run_cases(binary, Replay(recording))
    if difference := unified_diff(live, replayed, ("mirror", "recording")):
        sys.exit(f"{difference}\nTrimming or mocking changed these results, so the recording was not saved.")
    recording.save()
    return replayed


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/golden", description=__doc__, allow_abbrev=False)
    parser.add_argument("--binary", type=Path, default=built_binary(), help="default: gpuenv in GPUENV_BUILD or build")
    parser.add_argument("--record", action="store_true", help="first record the index anew from the local mirror")
    arguments = parser.parse_args()
    binary = arguments.binary.absolute()
    if not binary.is_file():
        sys.exit(f"There is no {binary}. Build it, or choose another with --binary.")
    try:
        files = record(binary) if arguments.record else run_cases(binary, Replay(Recording.load()))
    except UnrecordedError as error:
        sys.exit(str(error))
    before = read_expected()
    write_expected(files)
    changed = sorted(path for path in before.keys() | files.keys() if before.get(path) != files.get(path))
    for path in changed:
        print(path)
    lockfiles = sum(path.endswith(".lock") for path in changed)
    print(f"Lockfiles changed: {lockfiles}. Message files changed: {len(changed) - lockfiles}.")


if __name__ == "__main__":
    main()
