"""A Slurm cluster of this machine alone, on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running_cluster(nodes):
    """`nodes` maps each name to the variables that its jobs get. Yields the path of slurm.conf."""
    if os.geteuid() != 0 or not shutil.which("slurmd", path="/usr/sbin"):
        pytest.skip("starting Slurm takes root, and Debian's slurm-wlm")
    with contextlib.ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        directory.chmod(0o755)
        cases = "".join(
            f"{node}) " + "".join(f"echo 'export {name}={value}'; " for name, value in variables.items()) + ";;\n"
            for node, variables in nodes.items()
        )
        (directory / "prolog").write_text(f"#!/bin/sh\ncase $SLURMD_NODENAME in\n{cases}esac\n")
        (directory / "prolog").chmod(0o755)
        lines = f"""
            ClusterName=test SlurmctldHost=localhost(127.0.0.1) SlurmctldPort={free_port()} SlurmUser=root
            AuthType=auth/none CredType=cred/none CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
            ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none MailProg=/bin/true
            SlurmdParameters=config_overrides ReturnToService=2 TaskProlog={directory}/prolog
            StateSaveLocation={directory}/state SlurmdSpoolDir={directory}/spool-%n
            SlurmctldPidFile={directory}/pid SlurmdPidFile={directory}/pid-%n
        """.split()
        lines += [f"NodeName={n} NodeHostname=localhost NodeAddr=127.0.0.1 Port={free_port()}" for n in nodes]
        (directory / "slurm.conf").write_text("\n".join([*lines, "PartitionName=gpu Nodes=ALL Default=YES\n"]))
        env = {"SLURM_CONF": str(directory / "slurm.conf"), "PATH": "/usr/sbin:/usr/bin"}
        for command in (["slurmctld", "-D"], *(["slurmd", "-D", "-N", node] for node in nodes)):
            daemon = stack.enter_context(subprocess.Popen(command, env=env))
            stack.callback(daemon.kill)
        deadline = time.monotonic() + 60
        listing = ["sinfo", "-hN", "-o", "%t"]
        while subprocess.run(listing, env=env, capture_output=True, check=False).stdout.count(b"idle\n") < len(nodes):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        yield env["SLURM_CONF"]
