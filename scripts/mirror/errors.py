"""The mirror's one kind of error, and its messages."""

from __future__ import annotations

import sys
import threading

has_stopped = threading.Event()


class MirrorError(Exception):
    """The mirror could not fetch something. This never means that the registry lacks it."""


def report(message: object) -> None:
    if not has_stopped.is_set():
        # A single write keeps the lines of several threads apart.
        sys.stderr.write(f"mirror: {message}\n")


def stop_reporting() -> None:
    has_stopped.set()


def last_words(output: str) -> str:
    """Returns the end of a client's output as one line, since that is where the clients give their reason."""
    lines = [" ".join(line.split()) for line in output.splitlines() if line.strip()]
    if any(line.startswith("Traceback") for line in lines):
        return lines[-1]
    return " ".join(lines[-6:]) or "it ended without a message"
