"""Times `gpuenv verify` on tf25, beside `pip check` and the usual way to ask TensorFlow for its GPUs.

    python3 scripts/mirror run --fill -- python3 bench/verify.py

It creates tf25 in a temporary home, unless GPUENV_HOME names one.
"""

from __future__ import annotations

import os
import shutil
import tempfile

from timing import REPOSITORY, milliseconds, parse_arguments, print_table

FLAGS = ["--skip framework", "--skip framework --gpu H100 --driver 535", "--skip framework --deep", ""]
LIST_GPUS = "import tensorflow as tf; tf.config.list_physical_devices('GPU')"


def main() -> None:
    arguments = parse_arguments(__doc__, runs=11)
    gpuenv = arguments.gpuenv
    with tempfile.TemporaryDirectory() as directory:
        home = os.environ.setdefault("GPUENV_HOME", f"{directory}/home")
        if not os.path.exists(f"{home}/envs/tf25"):
            milliseconds([gpuenv, "create", "-f", shutil.copy(REPOSITORY / "examples/envs/tf25.yaml", directory)])
        rows = {f"verify tf25 {flags}".strip(): ([gpuenv, "verify", "tf25", *flags.split()], 0) for flags in FLAGS}
        inside = [gpuenv, "run", "-n", "tf25", "--"]
        rows["pip check"] = [*inside, "pip", "check"], 0
        rows[f'python -c "{LIST_GPUS}"'] = [*inside, "python", "-c", LIST_GPUS], 0
        print_table(rows, arguments.runs)


if __name__ == "__main__":
    main()
