"""Runs one half of a recipe's `verify` code, and prints the result as JSON between markers.

    python -c THIS_FILE import|compute MODULE CODE MARKER

It runs in every Python that an environment may have, hence the annotations in comments.
"""

import importlib
import json
import sys


def examine(half, module_name, code):
    # type: (str, str, str) -> dict[str, object]
    recipe = {}  # type: dict[str, object]
    exec(compile(code, "<recipe>", "exec"), recipe)
    module = importlib.import_module(module_name)
    function = recipe["is_cuda_build" if half == "import" else "compute_on_gpus"]
    if not callable(function):
        raise TypeError("the recipe's verify code must define functions")
    return {"file": module.__file__, "result": int(function())}


def main():
    # type: () -> None
    half, module_name, code, marker = sys.argv[1:]
    sys.path[:] = [folder for folder in sys.path if folder]
    try:
        answer = examine(half, module_name, code)
    except Exception as error:
        answer = {"error": "%s: %s" % (type(error).__name__, error)}
    sys.stdout.write(marker + json.dumps(answer) + marker)


if __name__ == "__main__":
    main()
