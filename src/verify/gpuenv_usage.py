"""Notes what a check's process has used, which decides for how long gpuenv may remember the check's result.

gpuenv puts this text before that of the other scripts. It runs in every Python that an environment may have, however
old, so its type annotations are comments.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Iterator  # noqa: F401


class LookupWatcher(object):
    """A finder that finds nothing, and notes each module and package that is looked for, installed or not."""

    def __init__(self):
        # type: () -> None
        self.names = set()  # type: set[str]

    def find_spec(self, module, path=None, target=None):
        # type: (str, object, object) -> None
        self.names.add(module.partition(".")[0])

    find_module = find_spec

    def find_distributions(self, context=None):
        # type: (object) -> Iterator[object]
        """A search without a name is one for plug-ins."""
        self.names.add(getattr(context, "name", None) or "*")
        return iter(())


def mapped_files():
    # type: () -> list[str]
    """Lists the shared libraries that this process has loaded."""
    if os.name == "nt":
        import gpuenv_dlls

        return gpuenv_dlls.loaded_dlls()
    with open("/proc/self/maps") as maps:
        return sorted({line[line.index("/") : -1] for line in maps if "/" in line and ".so" in line})


def file_of_module(module):
    # type: (object) -> object
    """Any usual access to an attribute would make a lazy module load."""
    try:
        return object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return None


def describe_usage():
    # type: () -> dict[str, object]
    try:
        modules = dict(sys.modules)
        names = lookup_watcher.names | {name.partition(".")[0] for name in modules}
        if "pkg_resources" in modules:
            names.add("*")
        files = [file for file in map(file_of_module, modules.values()) if isinstance(file, str)]
        files = mapped_files() + [file for file in files if not file.startswith(sys.prefix + os.sep)]
        directories = [str(directory) for directory in sys.path]
        "".join(files + directories + list(names)).encode("utf-8")  # The answer must be valid Unicode.
    except Exception:
        return {"unknown": True}
    return {"names": sorted(names), "files": files, "directories": directories}


lookup_watcher = LookupWatcher()
sys.meta_path.insert(0, lookup_watcher)
sys.modules["gpuenv_usage"] = sys.modules[__name__]
