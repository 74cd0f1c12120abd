"""Finds the METADATA file in a wheel."""

from __future__ import annotations

import re
import zipfile
from typing import IO


def normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def read_metadata(wheel: IO[bytes], package: str) -> bytes:
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name)]
        if not names:
            raise zipfile.BadZipFile("the wheel has no METADATA")
        # Some wheels also hold the .dist-info directories of packages that they bundle.
        own = [name for name in names if re.match(rf"{re.escape(package)}-v?\d", normalize(name))]
        return archive.read((own or names)[0])
