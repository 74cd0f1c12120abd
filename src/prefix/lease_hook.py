"""Tells `gpuenv gc` that this user runs the generation's Python on this host.

A job that a scheduler starts, or a program that an editor starts, has not gone through gpuenv, and its host may not
be the one on which gc looks for processes. The file that this writes is the lease of a user's descendants that
leases.hpp describes, and its name is spelled as in os/process_id.cpp.

It runs in every Python that an environment may have, hence the annotations in comments.
"""

import os


def renew_lease(way_up):
    # type: (str) -> None
    try:
        prefix = os.path.realpath(os.path.join(os.path.dirname(__file__), way_up))
        os.stat(os.path.join(prefix, ".gpuenv", "generation.json"))
        host = "".join(c if c.isalnum() or c == "." else "-" for c in os.uname()[1])
        with open("/proc/sys/kernel/random/boot_id") as boot:
            scope = "%s-%d-%d" % (boot.read(8), os.stat("/proc/self/ns/pid").st_ino, os.geteuid())
        environment, generation = os.path.split(prefix)
        lease = os.path.join(environment, "leases", "%s@%s_0_0_%s" % (generation, host, scope))
        os.close(os.open(lease, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666))
        os.utime(lease, None)
    except (EnvironmentError, ValueError):
        pass  # This is not a finished generation, or the home is read-only.
