"""Lets a Python that was started without activation find its environment's GPU libraries.

Editors start bin/python directly, and LD_LIBRARY_PATH cannot be set once a process runs. But the loader
reuses a library that is already loaded under the name asked for. So at a framework's first import, and
not before, this loads the libraries that the framework will open.

It runs in every Python that an environment may have, hence the annotations in comments.
"""

import os
import sys


def load(library):
    # type: (str) -> str
    """Returns the loader's message if it fails."""
    import ctypes

    try:
        ctypes.CDLL(library)
    except OSError as error:
        return str(error)
    return ""


class Preloader(object):
    """A finder that finds nothing, and notices imports."""

    def __init__(self, libraries, variables):
        # type: (dict[str, list[str]], dict[str, str]) -> None
        self.libraries = libraries
        self.variables = variables

    def find_spec(self, name, path=None, target=None):
        # type: (str, object, object) -> None
        if name not in self.libraries:
            return
        for variable, value in self.variables.items():
            # These two may be left over from a system-wide toolkit.
            if variable in ("CUDA_HOME", "CUDA_PATH") or variable not in os.environ:
                os.environ[variable] = value
        # One library may need another that comes later in the list.
        for library in [each for each in self.libraries.pop(name) if load(each)]:
            error = load(library)
            if error and not error.startswith("libcuda.so.1:"):
                sys.stderr.write("gpuenv: cannot load %s: %s\n" % (library, error))

    find_module = find_spec


def install(directory, search_path, libraries, variables):
    # type: (str, str, dict[str, list[str]], dict[str, str]) -> None
    """Does nothing if activation has put `directory` into the variable that `search_path` names."""
    if directory not in os.environ.get(search_path, "").split(os.pathsep):
        sys.meta_path.insert(0, Preloader(libraries, variables))
