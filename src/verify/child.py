"""Answers one question about the Python that runs it, and prints the answer as JSON between markers.

    python -c THIS_FILE MARKER survey
    python -c THIS_FILE MARKER load MODULES LIBRARY...
    python -c THIS_FILE MARKER call MODULE CODE FUNCTION

It runs in every Python that an environment may have, however old, so its type annotations are comments.
"""

import sys

# "python -c" puts the current directory on sys.path, where a file could hide a module.
sys.path[:] = [directory for directory in sys.path if directory]

import json  # noqa: E402
import os  # noqa: E402

import gpuenv_usage  # noqa: E402

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

WINDOWS = os.name == "nt"
if WINDOWS:
    import gpuenv_dlls


def survey():
    # type: () -> dict[str, object]
    """Describes this Python, and where it looks for packages."""
    version = ".".join(str(part) for part in sys.version_info[:3])
    answer = {"version": version, "prefix": sys.prefix, "program": sys.executable, "path": sys.path}
    return dict(answer, process=gpuenv_dlls.file_of_program() if WINDOWS else sys.executable)


def open_library(name):
    # type: (str) -> tuple[Any, str]
    """Loads a library, and returns it with the file that the loader chose."""
    if WINDOWS:
        return gpuenv_dlls.load_dll(name)
    import ctypes

    class LinkMap(ctypes.Structure):
        _fields_ = (("address", ctypes.c_void_p), ("name", ctypes.c_char_p))

    library = ctypes.CDLL(name)
    # In glibc, the handle from dlopen points to a struct link_map, which holds the file's path.
    return library, os.path.realpath(LinkMap.from_address(library._handle).name).decode("utf-8", "replace")


def load_one(name, asks_version=True):
    # type: (str, bool) -> dict[str, object]
    """Loads a library, and returns the file that the loader chose or its error. cuDNN also gives its version."""
    try:
        library, path = open_library(name)
    except OSError as error:
        return {"error": str(error)}
    answer = {"path": path}  # type: dict[str, object]
    is_cudnn = os.path.basename(name).lower().startswith(("libcudnn.so", "cudnn64_"))
    if asks_version and is_cudnn and hasattr(library, "cudnnGetVersion"):
        code = library.cudnnGetVersion()
        per_major = 10000 if code >= 90000 else 1000
        answer["version"] = "%d.%d.%d" % (code // per_major, code % per_major // 100, code % 100)
    return answer


def load(modules, *names):
    # type: (str, *str) -> dict[str, object]
    """Loads the libraries as the frameworks in `modules` would get them.

    It first looks for those modules without importing them, which makes a gpuenv environment preload its libraries.
    """
    for module in modules.split():
        for finder in list(sys.meta_path):
            if hasattr(finder, "find_spec"):
                finder.find_spec(module, None)
    # One library may need another that comes later in the list, so only the second attempt is reported. On
    # Windows, cuDNN ends the process if it is asked for its version and cannot find its parts.
    for name in names:
        load_one(name, asks_version=not WINDOWS)
    return {"libraries": {name: load_one(name) for name in names}, "loaded": gpuenv_usage.mapped_files()}


def call(module_name, code, function_name):
    # type: (str, str, str) -> dict[str, object]
    """Imports a framework, and calls one function of its recipe's `verify` code."""
    import importlib
    import traceback

    recipe = {}  # type: dict[str, object]
    answer = {}  # type: dict[str, object]
    try:
        exec(compile(code, "<recipe>", "exec"), recipe)
        answer["file"] = importlib.import_module(module_name).__file__
        function = recipe[function_name]
        if not callable(function):
            raise TypeError("the recipe's verify code must define functions")
        answer["result"] = int(function())
    except Exception as error:
        answer["raised"] = "%s: %s" % (type(error).__name__, error)
        answer["traceback"] = traceback.format_exc()
        if WINDOWS:
            answer["dll"] = gpuenv_dlls.describe_dll_failure(error)
    answer["loaded"] = gpuenv_usage.mapped_files()
    built_with = recipe.get("built_with")
    if callable(built_with) and function_name == "is_cuda_build":
        try:
            answer["cuda"] = str(built_with())
        except Exception:
            answer["cuda"] = None
    return answer


def main():
    # type: () -> None
    marker, question, arguments = sys.argv[1], sys.argv[2], sys.argv[3:]
    del sys.argv[1:]
    if WINDOWS:
        gpuenv_dlls.prepare()
    answer = survey() if question == "survey" else load(*arguments) if question == "load" else call(*arguments)
    answer["used"] = gpuenv_usage.describe_usage()
    sys.stdout.write(marker + json.dumps(answer) + marker)


if __name__ == "__main__":
    main()
