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


def mapped_files():
    # type: () -> list[str]
    """Lists the shared libraries that this process has loaded."""
    with open("/proc/self/maps") as maps:
        return sorted({line[line.index("/") : -1] for line in maps if "/" in line and ".so" in line})


def survey():
    # type: () -> dict[str, object]
    """Describes this Python, and where it looks for packages."""
    version = ".".join(str(part) for part in sys.version_info[:3])
    return {"version": version, "prefix": sys.prefix, "program": sys.executable, "path": sys.path}


def load_one(name):
    # type: (str) -> dict[str, object]
    """Loads a library, and returns the file that the loader chose or its error. cuDNN also gives its version."""
    import ctypes

    class LinkMap(ctypes.Structure):
        _fields_ = (("address", ctypes.c_void_p), ("name", ctypes.c_char_p))

    try:
        library = ctypes.CDLL(name)
    except OSError as error:
        return {"error": str(error)}
    # In glibc, the handle from dlopen points to a struct link_map, which holds the file's path.
    path = LinkMap.from_address(library._handle).name
    answer = {"path": os.path.realpath(path).decode("utf-8", "replace")}  # type: dict[str, object]
    if os.path.basename(name).startswith("libcudnn.so") and hasattr(library, "cudnnGetVersion"):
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
    # One library may need another that comes later in the list, so only the second attempt is reported.
    for name in names:
        load_one(name)
    return {"libraries": {name: load_one(name) for name in names}, "loaded": mapped_files()}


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
    answer["loaded"] = mapped_files()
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
    answer = survey() if question == "survey" else load(*arguments) if question == "load" else call(*arguments)
    sys.stdout.write(marker + json.dumps(answer) + marker)


if __name__ == "__main__":
    main()
