"""Other users and other namespaces, which take root to set up."""

import os
import shutil
import subprocess

import pytest

from world import BUILD

GROUP = 61000
ANN, BOB = 61001, 61002


def require(*command):
    """Skips the test unless this machine lets root do that."""
    if os.geteuid() != 0 or subprocess.run([*command, "true"], check=False, capture_output=True).returncode != 0:
        pytest.skip(f"it needs root, and {' '.join(command)}")


def share_home(world):
    """Makes the home the group's, and gives each user a directory and a copy of gpuenv that they can reach."""
    require("setpriv", "--reuid", str(ANN), "--regid", str(GROUP), "--clear-groups")
    world.directory.chmod(0o755)
    (world.directory / "bin").mkdir()
    shutil.copy(BUILD / "gpuenv", world.directory / "bin")
    world.env["PATH"] = f"{world.directory}/bin:/usr/bin:/bin"
    world.home.mkdir()
    os.chown(world.home, 0, GROUP)
    world.home.chmod(0o2775)
    for user in (ANN, BOB):
        (world.directory / f"u{user}").mkdir()
        os.chown(world.directory / f"u{user}", user, GROUP)


def as_user(world, user, script, umask="002", hidepid=0):
    """Returns the command that runs a script in that user's directory."""
    home = world.directory / f"u{user}"
    command = ["setpriv", "--reuid", str(user), "--regid", str(GROUP), "--clear-groups", "env", f"HOME={home}"]
    command += ["bash", "-ec", f"umask {umask}; cd; {script}"]
    if not hidepid:
        return command
    require("unshare", "--mount")
    return [
        "unshare",
        "--mount",
        "sh",
        "-ec",
        f'mount -t proc -o hidepid={hidepid} proc /proc; exec "$@"',
        "sh",
        *command,
    ]
