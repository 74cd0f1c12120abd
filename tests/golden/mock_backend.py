"""A mock of setuptools.build_meta, which answers the two questions that locking asks without running setup.py."""

from __future__ import annotations

import ast
from pathlib import Path


class Backend:
    def get_requires_for_build_wheel(self, config_settings: object) -> list[str]:
        """setuptools needed the wheel package until version 70.1."""
        prefix = Path(__file__).parents[2]
        (installed,) = prefix.glob("lib/python*/site-packages/setuptools-*.dist-info")
        version = [int(part) for part in installed.stem.partition("-")[2].split(".")[:2]]
        return ["wheel"] if version < [70, 1] else []

    def prepare_metadata_for_build_wheel(self, directory: str, config_settings: object) -> str:
        listed = Path("PKG-INFO")
        info = Path(directory, "mock.dist-info")
        info.mkdir()
        (info / "METADATA").write_text(listed.read_text() if listed.exists() else metadata_in_setup_py())
        return info.name


def metadata_in_setup_py() -> str:
    tree = ast.parse(Path("setup.py").read_text())
    arguments = {node.arg: node.value for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    name, version, requirements = (ast.literal_eval(arguments[key]) for key in ("name", "version", "install_requires"))
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    return "\n".join(lines + [f"Requires-Dist: {requirement}" for requirement in requirements]) + "\n"


__legacy__ = Backend()
