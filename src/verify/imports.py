"""Runs the import statements of question.json in the working directory, and writes what failed to answer.json.

    python -c THIS_FILE MARKER

Each job, which is the statements of one package, runs in a forked process of its own, so that a crash, a hang or a
side effect stays with its package. To keep thirty packages from importing torch thirty times, a job stops when it comes
to one of the slow modules. One process then imports that module, and forks the stopped jobs again. Since a fork can
break a library that has started threads or the GPU, a job that then fails in an unusual way gets a last, clean try.
Windows cannot fork, so there each job runs this script anew, with its number and its name as further arguments.

It runs in every Python that an environment may have, however old, so its type annotations are comments.
"""

import sys

# "python -c" puts the current directory on sys.path, where a file could hide a module.
sys.path[:] = [directory for directory in sys.path if directory]

import json  # noqa: E402
import linecache  # noqa: E402
import os  # noqa: E402
import re  # noqa: E402
import signal  # noqa: E402
import socket  # noqa: E402
import time  # noqa: E402
import traceback  # noqa: E402

import gpuenv_usage  # noqa: E402

MYPY = False
if MYPY:
    from types import TracebackType  # noqa: F401
    from typing import Any, Callable  # noqa: F401

WINDOWS = os.name == "nt"
if WINDOWS:
    import gpuenv_dlls

SCRATCH = os.getcwd()
LONGEST_TEXT = 30000


def record(name, **fields):
    # type: (str, **object) -> None
    """Appends an event to the journal of a process, which outlasts a crash."""
    with open(os.path.join(SCRATCH, name + ".journal"), "a") as journal:
        journal.write(json.dumps(fields) + "\n")


def journal_of(name):
    # type: (str) -> list[dict[str, Any]]
    with open(os.path.join(SCRATCH, name + ".journal")) as journal:
        return [json.loads(line) for line in journal if line.endswith("\n")]


def printed_by(name):
    # type: (str) -> str
    with open(os.path.join(SCRATCH, name + ".log"), "rb") as log:
        log.seek(max(0, os.fstat(log.fileno()).st_size - LONGEST_TEXT))
        return log.read().decode("utf-8", "replace")


def stay_offline():
    # type: () -> None
    """Some packages look for updates or download data when they are imported, and gpuenv contacts only its sources."""
    look_up = socket.getaddrinfo

    def refuse(host, *arguments, **options):
        # type: (Any, *Any, **Any) -> Any
        if host in (None, "", "localhost", "127.0.0.1", "::1", "0.0.0.0"):
            return look_up(host, *arguments, **options)
        raise socket.gaierror(socket.EAI_NONAME, "the imports check does not use the network")

    socket.getaddrinfo = refuse
    # A proxy on this machine would do the look-up instead.
    os.environ.update(no_proxy="*", NO_PROXY="*")


def keep_bytecode_inside():
    # type: () -> None
    """Lets Python cache bytecode in the environment, but not in the directory of an editable project."""
    try:
        from importlib.machinery import SourceFileLoader
    except ImportError:
        sys.dont_write_bytecode = True
        return
    write = SourceFileLoader.set_data

    def write_inside(loader, path, *arguments, **options):
        # type: (Any, str, *Any, **Any) -> None
        if path.startswith(sys.prefix + os.sep):
            write(loader, path, *arguments, **options)

    SourceFileLoader.set_data = write_inside  # type: ignore[method-assign,assignment]


class Tripwire(object):
    """A finder that ends the job when it is about to import a slow module."""

    def __init__(self, name, modules):
        # type: (str, list[str]) -> None
        self.name, self.modules, self.process = name, modules, os.getpid()

    def find_spec(self, module, path=None, target=None):
        # type: (str, object, object) -> None
        if module not in self.modules or os.getpid() != self.process:
            return
        # Asking whether a module is installed does not import it.
        if sys._getframe(2).f_code.co_name == "_find_and_load_unlocked":
            record(self.name, waits_for=module)
            os._exit(0)

    def find_module(self, module, path=None):
        # type: (str, object) -> None
        """Python 2 asks this instead, and shares no imports."""


def modules_used(last):
    # type: (TracebackType) -> list[str]
    """Lists the modules from which the names in the failing line come. A traceback's text does not show those."""
    while last.tb_next:
        last = last.tb_next
    known = dict(last.tb_frame.f_globals, **last.tb_frame.f_locals)
    source = traceback.extract_tb(last)[0][3] or ""
    modules = []  # type: list[str]
    for dotted in re.findall(r"(?<![\w.])[A-Za-z_][\w.]*", source):
        first, _, rest = dotted.partition(".")
        if first == "super" and "self" in known:
            modules += [base.__module__ for base in type(known["self"]).__mro__]
        elif isinstance(known.get(first), type(sys)):
            modules.append((known[first].__name__ + "." + rest).rstrip("."))
        elif first in known:
            modules.append(str(getattr(known[first], "__module__", "")))
    return modules


def describe_failure(error):
    # type: (BaseException) -> dict[str, object]
    frames = sys.exc_info()[2]
    while frames and frames.tb_frame.f_code.co_filename == "<string>":
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))[-LONGEST_TEXT:]
    # The answer must be valid Unicode, whatever bytes the message has.
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")  # type: Any
    usual = isinstance(error, (ImportError, AttributeError, SyntaxError))
    try:
        uses = modules_used(frames) if frames else []
    except Exception:
        uses = []
    dll = gpuenv_dlls.describe_dll_failure(error) if WINDOWS else None
    return {"traceback": data.decode("utf-8", "replace"), "usual": usual, "uses": uses, "dll": dll}


def run_statement(text, file):
    # type: (str, str) -> None
    """A statement of the repository's code appears in the traceback, as it would when that code runs."""
    if file != "<string>":
        linecache.cache[file] = (len(text), None, [text], file)
    exec(compile(text, file, "exec"), {})


def import_module(module, frameworks):
    # type: (str, list[str]) -> None
    """An extension finds the libraries of its framework only once that has been imported, which its users do first."""
    try:
        __import__(module)
    except ImportError as error:
        library = str(error).partition(": cannot open shared object file")[0]
        owners = [
            framework
            for framework in frameworks
            for directory in sys.path
            for inner in ("", "lib", "libs")
            if library.startswith("lib") and os.path.isfile(os.path.join(directory, framework, inner, library))
        ]
        if WINDOWS:
            owners = gpuenv_dlls.frameworks_needed_by(error, frameworks)
        if not owners:
            raise
    else:
        return
    __import__(owners[0])
    __import__(module)


def run_steps(name, steps, slow, frameworks):
    # type: (str, list[dict[str, Any]], list[str], list[str]) -> None
    sys.meta_path.insert(0, Tripwire(name, slow))
    failed = []  # type: list[str]
    for index, step in enumerate(steps):
        module, member = str(step["module"]), str(step["name"])
        if any(module == parent or module.startswith(parent + ".") for parent in failed):
            continue
        record(name, begins=index)
        try:
            if not member:
                import_module(module, frameworks)
            elif not step["lazy"] or member in dir(sys.modules[module]):
                run_statement("from %s import %s\n" % (module, member), "<string>" if step["lazy"] else "statement.py")
        except BaseException as error:
            record(name, step=index, **describe_failure(error))
            if not member:
                failed.append(module)
    record(name, finished=True, used=gpuenv_usage.describe_usage())


class Runner(object):
    """Runs jobs in forked processes. `results` maps the number of each finished job to what became of it.

    `first_seen` has the time at which each journal reached each of its sizes.
    """

    def __init__(self, question):
        # type: (dict[str, Any]) -> None
        self.jobs, self.seconds, self.processes = question["jobs"], question["seconds"], question["processes"]
        self.frameworks = question["slow"]
        self.results = {}  # type: dict[str, dict[str, Any]]
        self.first_seen = {}  # type: dict[tuple[str, int], float]
        self.started = 0

    def prepare(self):
        # type: () -> tuple[str, int]
        """Makes a directory, a log and a journal for a process, all under one new name. Returns that and the log."""
        self.started += 1
        name = "%d-%d" % (os.getpid(), self.started)
        os.mkdir(os.path.join(SCRATCH, name))
        record(name)
        return name, os.open(os.path.join(SCRATCH, name + ".log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)

    def fork(self, work):
        # type: (Callable[[str], None]) -> tuple[int, str]
        """Calls `work` with the name of a new process, in that process."""
        name, log = self.prepare()
        process = os.fork()
        if process == 0:
            try:
                os.chdir(os.path.join(SCRATCH, name))
                os.dup2(log, 1)
                os.dup2(log, 2)
                work(name)
                sys.stdout.flush()
            finally:
                os._exit(0)
        os.close(log)
        return process, name

    def stands_still(self, name):
        # type: (str) -> bool
        size = os.path.getsize(os.path.join(SCRATCH, name + ".journal"))
        return bool(time.time() - self.first_seen.setdefault((name, size), time.time()) > self.seconds)

    def ending(self, process, name):
        # type: (int, str) -> dict[str, object] | None
        """Says how a process ended, or returns None while it runs. One whose journal has stood still is killed."""
        ended, status = os.waitpid(process, os.WNOHANG)
        late = not ended and self.stands_still(name)
        if late and not journal_of(name)[-1].get("supervises"):
            os.kill(process, signal.SIGKILL)
        elif not ended:
            return None
        return {"late": late, "status": status >> 8, "signal": status & 127}

    def start(self, job, slow):
        # type: (int, list[str]) -> tuple[int, str]
        return self.fork(lambda name: run_steps(name, self.jobs[job], slow, self.frameworks))

    def run(self, jobs, slow):
        # type: (list[int], list[str]) -> dict[str, list[int]]
        """Runs each job until it ends or comes to a slow module. Returns the jobs that wait for each such module."""
        waiting = {}  # type: dict[str, list[int]]
        queue = list(jobs)
        running = {}  # type: dict[int, tuple[int, str]]
        while queue or running:
            while queue and len(running) < self.processes:
                job = queue.pop(0)
                running[job] = self.start(job, slow)
            time.sleep(0.002)
            for job, (process, name) in list(running.items()):
                ending = self.ending(process, name)
                if ending is None:
                    continue
                del running[job]
                events = journal_of(name)
                if "waits_for" in events[-1]:
                    waiting.setdefault(events[-1]["waits_for"], []).append(job)
                    continue
                failures = [event for event in events if "traceback" in event]
                if not any("finished" in event for event in events):
                    step = max(event.get("begins", 0) for event in events)
                    failures.append(dict(ending, step=step, printed=printed_by(name)))
                self.results[str(job)] = {
                    "failures": failures,
                    "printed": printed_by(name),
                    "used": events[-1].get("used"),
                }
        return waiting

    def run_sharing(self, jobs, slow):
        # type: (list[int], list[str]) -> None
        """Runs the jobs to their end, and imports each slow module once for all that wait for it."""
        for module, group in sorted(self.run(jobs, slow if len(jobs) > 1 else []).items()):
            if len(group) > 1:
                self.run_after(module, group, [other for other in slow if other != module])
            self.run([job for job in group if str(job) not in self.results], [])

    def run_after(self, module, jobs, slow):
        # type: (str, list[int], list[str]) -> None
        """Runs the jobs under a process that has imported `module`, and keeps the results that can be trusted."""

        def supervise(name):
            # type: (str) -> None
            __import__(module)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            sys.stdout.flush()
            record(name, supervises=True)
            self.results = {}
            self.run_sharing(jobs, [other for other in slow if other not in sys.modules])
            record(name, supervises=True, results=self.results)

        process, name = self.fork(supervise)
        ending = None
        while ending is None:
            time.sleep(0.005)
            ending = self.ending(process, name)
        for job, result in journal_of(name)[-1].get("results", {}).items():
            if all(failure.get("usual") for failure in result["failures"]):
                self.results[job] = dict(result, printed=printed_by(name) + result["printed"])
        if ending["late"]:
            # Every one of them would hang in the same import.
            failure = dict(ending, step=0, printed="it was importing " + module)
            self.results.update((str(job), {"failures": [failure]}) for job in jobs)


class Spawner(Runner):
    """Runs each job in a new Python, which shares no import with another."""

    def __init__(self, question):
        # type: (dict[str, Any]) -> None
        Runner.__init__(self, question)
        self.script = question["script"]
        self.children = {}  # type: dict[str, Any]

    def start(self, job, slow):
        # type: (int, list[str]) -> tuple[int, str]
        import subprocess

        name, log = self.prepare()
        command = [sys.executable, "-c", self.script, "-", str(job), name]
        self.children[name] = subprocess.Popen(command, stdout=log, stderr=log)
        os.close(log)
        return self.children[name].pid, name

    def ending(self, process, name):
        # type: (int, str) -> dict[str, object] | None
        child = self.children[name]
        late = child.poll() is None and self.stands_still(name)
        if late:
            child.kill()
        elif child.returncode is None:
            return None
        return {"late": late, "status": child.wait() & 0xFFFFFFFF, "signal": 0}

    def run_sharing(self, jobs, slow):
        # type: (list[int], list[str]) -> None
        self.run(jobs, [])


def run_spawned(question, job, name):
    # type: (dict[str, Any], str, str) -> None
    """Runs one job of a `Spawner`. Like a forked one, it does not wait for the threads that an import has started."""
    os.chdir(name)
    gpuenv_dlls.prepare()
    try:
        run_steps(name, question["jobs"][int(job)], [], question["slow"])
        sys.stdout.flush()
    finally:
        os._exit(0)


def main():
    # type: () -> None
    marker, spawned = sys.argv[1], sys.argv[2:]
    del sys.argv[1:]
    with open("question.json", "rb") as asked:
        question = json.loads(asked.read().decode("utf-8"))
    stay_offline()
    keep_bytecode_inside()
    if spawned:
        run_spawned(question, *spawned)
    runner = Spawner(question) if WINDOWS else Runner(question)
    runner.run_sharing(list(range(len(runner.jobs))), question["slow"])
    with open("answer.json", "w") as file:
        json.dump(runner.results, file)
    # gpuenv gives this process a group of its own, which also holds any helper that an import has left running. On
    # Windows that is a job, which gpuenv ends itself.
    if not WINDOWS and os.getpgrp() == os.getpid():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)
    sys.stdout.write(marker + "{}" + marker)


if __name__ == "__main__":
    main()
