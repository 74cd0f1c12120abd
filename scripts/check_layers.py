"""Checks that each module includes only the modules that CMakeLists.txt lets it use."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def allowed_modules() -> dict[str, set[str]]:
    allowed: dict[str, set[str]] = {}
    for name, uses in re.findall(
        r"gpuenv_module\((\w+)(?: USES((?: [a-z]+)+))?", (ROOT / "CMakeLists.txt").read_text()
    ):
        allowed[name] = {name}.union(*(allowed[used] for used in uses.split()))
    return allowed


def main() -> int:
    faults = []
    for module, allowed in allowed_modules().items():
        for file in [*ROOT.glob(f"src/{module}/*pp"), *ROOT.glob(f"include/gpuenv/{module}/*pp")]:
            included = set(re.findall(r'^#include "gpuenv/(\w+)/', file.read_text(), re.MULTILINE))
            faults += [f"{file.relative_to(ROOT)}: {module} may not use {other}" for other in included - allowed]
    print("\n".join(faults) or "Every module keeps to its layer")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
