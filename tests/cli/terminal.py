"""A program on a pseudo-terminal of its own, and what a user would see there."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

ESCAPE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\].*?(?:\x07|\x1b\\)|P.*?\x1b\\|\(B|[=>])|[\x0e\x0f]")
# PowerShell asks where the cursor is, and fish 4 asks what the terminal can do.
ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[0c": b"\x1b[?1;0c"}


class Terminal:
    def __init__(self, world, *command, columns=200):
        self.end, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 50, columns, 0, 0))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            cwd=world.project,
            env={"TERM": "xterm", **world.env},
            stdin=inner,
            stdout=inner,
            stderr=inner,
        )
        os.close(inner)
        self.written = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.end)

    @property
    def text(self):
        """All that was ever shown, without escape sequences."""
        return ESCAPE.sub("", self.written.decode(errors="replace"))

    @property
    def screen(self):
        """The lines that remain on the screen, for a program that redraws whole lines as gpuenv does."""
        lines, row = [], 0
        for up, erase, line in re.findall(r"\x1b\[(\d+)F|(\x1b\[J)|(.*?)\r\n", self.written.decode()):
            if up:
                row -= int(up)
            elif erase:
                del lines[row:]
            else:
                lines[row : row + 1] = [ESCAPE.sub("", line)]
                row += 1
        return lines

    def read(self):
        if select.select([self.end], [], [], 0.05)[0]:
            try:
                data = os.read(self.end, 65536)
            except OSError:  # The program has ended.
                return False
            self.written += data
            for question, answer in ANSWERS.items():
                os.write(self.end, answer * data.count(question))
        return True

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert self.read() or condition(), self.text
            assert time.monotonic() < deadline, self.text

    def expect(self, pattern):
        self.wait_until(lambda: re.search(pattern, self.text))

    def type(self, line):
        os.write(self.end, line.encode() + b"\r")

    def status(self):
        self.wait_until(lambda: not self.read())
        return self.process.wait(30)
