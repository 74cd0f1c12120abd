"""Imports pip once, and forks for each command that the mirror sends.

Standard input is a socket. Each message holds a command as JSON, and the descriptor for that command's output. When
the socket closes, the mirror has ended or was killed, and the commands that still run are ended too.
"""

from __future__ import annotations

import json
import os
import signal
import socket
import sys
import tempfile
import traceback
from typing import NoReturn

import pip_commands


def run_command(message: bytes, output: int) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        directory, command, *arguments = json.loads(message)
        os.chdir(directory)
        tempfile.tempdir = directory
        getattr(pip_commands, command)(*arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stderr.flush()
        os._exit(1)


def main() -> None:
    pip_commands.preload()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    mirror = socket.socket(fileno=0)
    while True:
        message, descriptors, _, _ = socket.recv_fds(mirror, 1 << 16, 1)
        if not message:
            # The mirror made this process the leader of a group, so the group holds nothing else.
            os.killpg(os.getpid(), signal.SIGKILL)
        if os.fork() == 0:
            run_command(message, descriptors[0])
        os.close(descriptors[0])


if __name__ == "__main__":
    main()
