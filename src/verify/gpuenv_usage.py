"""Notes what a check's process has used, which decides for how long gpuenv may remember the check's result.

gpuenv puts this text before that of the other scripts. It runs in every Python that an environment may have, however
old, so its type annotations are comments.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any, Iterator  # noqa: F401


class LookupWatcher(object):
    """A finder that finds nothing, and notes each module, package and file that is looked for, present or not."""

    def __init__(self):
        # type: () -> None
        self.names = set()  # type: set[str]
        self.files = set()  # type: set[str]

    def find_spec(self, module, path=None, target=None):
        # type: (str, object, object) -> None
        self.names.add(module.partition(".")[0])

    find_module = find_spec

    def find_distributions(self, context=None):
        # type: (object) -> Iterator[object]
        """A search without a name is one for plug-ins."""
        self.names.add(getattr(context, "name", None) or "*")
        return iter(())

    def audit(self, event, arguments):
        # type: (str, tuple[Any, ...]) -> None
        """Python calls this from version 3.8 on."""
        if event == "open":
            path, _, flags = arguments
            if isinstance(path, str) and not flags & (os.O_WRONLY | os.O_RDWR):
                self.files.add(path)
        elif event == "os.system" or (event == "subprocess.Popen" and starts_own_program(arguments[1])):
            self.names.update(("+added", "+removed"))  # That process may use any package.


def starts_own_program(command):
    # type: (object) -> bool
    """Tells whether a command may run a program of the environment. On Windows it is one text."""
    words = " ".join(map(str, command if isinstance(command, (list, tuple)) else [command])).split()
    programs = [
        os.path.join(sys.prefix, inner, os.path.basename(word)) for word in words for inner in ("bin", "Scripts")
    ]
    return sys.prefix in " ".join(words) or "python" in words or any(map(os.path.isfile, programs))


def mapped_files():
    # type: () -> list[str]
    """Lists the shared libraries that this process has loaded."""
    if os.name == "nt":
        import gpuenv_dlls

        return gpuenv_dlls.loaded_dlls()
    with open("/proc/self/maps") as maps:
        return sorted({line[line.index("/") : -1] for line in maps if "/" in line and ".so" in line})


def attributes_of(module):
    # type: (object) -> dict[str, Any]
    """Any usual access to an attribute would make a lazy module load."""
    try:
        attributes = object.__getattribute__(module, "__dict__")  # type: dict[str, Any]
    except AttributeError:
        return {}
    return attributes


def matters(file):
    # type: (str) -> bool
    """Leaves out the kernel's files, and the bytecode and metadata, for which the names stand."""
    if file.startswith(sys.prefix + os.sep):
        return not file.endswith(".pyc") and "-info" + os.sep not in file
    return os.path.isabs(file) and not file.startswith(("/proc/", "/sys/", "/dev/")) and "__pycache__" not in file


def describe_usage():
    # type: () -> dict[str, object]
    try:
        modules = dict(sys.modules)
        names = lookup_watcher.names | {name.partition(".")[0] for name in modules}
        if "pkg_resources" in modules:
            names.update(("*", "+removed"))  # It reads the metadata of all packages by itself.
        files, packages = set(lookup_watcher.files), []
        for attributes in map(attributes_of, modules.values()):
            if not str(attributes.get("__file__")).startswith(sys.prefix + os.sep):
                files.add(str(attributes.get("__file__")))
            path = attributes.get("__path__")
            if isinstance(path, list) or type(path).__name__ == "_NamespacePath":
                packages += [str(directory) for directory in path or ()]
        usage = {
            "names": sorted(names),
            "files": mapped_files() + [file for file in files if matters(file)],
            "packages": [directory for directory in packages if not directory.startswith(sys.prefix + os.sep)],
            "directories": [str(directory) for directory in sys.path],
        }
        "".join(text for texts in usage.values() for text in texts).encode("utf-8")  # The answer must be valid Unicode.
    except Exception:
        return {"unknown": True}
    return dict(usage)


lookup_watcher = LookupWatcher()
sys.meta_path.insert(0, lookup_watcher)
if hasattr(sys, "addaudithook"):
    sys.addaudithook(lookup_watcher.audit)
sys.modules["gpuenv_usage"] = sys.modules[__name__]
