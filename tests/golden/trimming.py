"""Cuts the mirror's data down to what a solve can use."""

from __future__ import annotations

import email
import io
import re
import tarfile
from collections import defaultdict
from collections.abc import Container, Iterable

from .case import conda_name
from .index import Json

RECORD_KEYS = {
    *("name", "version", "build", "build_number", "depends", "constrains", "track_features", "noarch"),
    *("python_site_packages_path", "timestamp", "sha256", "size"),
}
METADATA_FIELDS = {
    "metadata-version",
    "name",
    "version",
    "dynamic",
    "requires-python",
    "requires-dist",
    "provides-extra",
}
OTHER_PLATFORMS = re.compile(
    r"(macosx|musllinux|ios|android|pyodide)[^-]*\.whl$|(i686|win32|arm64|armv7l|ppc64le|s390x|riscv64)\.whl$"
)


def trim_repodata(repodata: dict[str, Json], names: Iterable[str]) -> dict[str, dict[str, Json]]:
    """Keeps, in all subdirs, every build of these packages and of everything that any such build can pull in."""
    builds: dict[str, defaultdict[str, dict[str, Json]]] = {subdir: defaultdict(dict) for subdir in repodata}
    for subdir, sections in repodata.items():
        for file, record in (sections["packages"] | sections["packages.conda"]).items():
            builds[subdir][record["name"]][file] = {key: record[key] for key in record.keys() & RECORD_KEYS}

    waiting = set(names)
    seen = set()
    kept: dict[str, dict[str, Json]] = {subdir: {} for subdir in repodata}
    while waiting:
        seen.add(name := waiting.pop())
        for subdir, by_name in builds.items():
            kept[subdir] |= by_name[name]
            specs = {spec for record in by_name[name].values() for spec in record.get("depends", [])}
            waiting |= {conda_name(spec) for spec in specs} - seen
    return kept


def trim_page(project: str, files: Iterable[Json], used: Container[str]) -> list[Json]:
    """Keeps every release. Hashes do not compress, so only the files that gpuenv used have theirs."""
    page = []
    for file in files:
        name = file["filename"]
        if OTHER_PLATFORMS.search(name) or name.endswith((".egg", ".exe")):
            continue
        entry = {"filename": name}
        if file.get("requires-python"):
            entry["requires-python"] = file["requires-python"]
        if file.get("upload-time"):
            entry["upload-time"] = file["upload-time"][:10] + "T00:00:00Z"  # exclude-newer counts in days
        if file.get("yanked"):
            entry["yanked"] = True
        if f"{project}/{name}" in used and "sha256" in file["hashes"]:
            entry |= {"hashes": {"sha256": file["hashes"]["sha256"]}, "size": file["size"]}
        page.append(entry)
    return page


def dependency_fields(metadata: bytes) -> str:
    headers = email.message_from_string(metadata.decode(errors="replace")).items()
    text = "".join(f"{name}: {value}\n" for name, value in headers if name.lower() in METADATA_FIELDS)
    return re.sub(r"@ *\S+://\S+", "@ file:removed", text)


def build_files(sdist: bytes) -> dict[str, str]:
    """Returns the parts of a source distribution that decide how it is locked, and none of its code."""
    files = {}
    with tarfile.open(fileobj=io.BytesIO(sdist)) as tar:
        for member in tar:
            path = member.name.partition("/")[2]
            content = stream.read() if member.isfile() and (stream := tar.extractfile(member)) else b""
            if path == "PKG-INFO":
                files[path] = dependency_fields(content)
            elif path == "setup.py":
                files[path] = "import torch.utils.cpp_extension\n" if b"torch.utils.cpp_extension" in content else ""
            elif path == "pyproject.toml":
                files[path] = "".join(re.findall(r"(?ms)^\[build-system\].*?(?=^\[|\Z)", content.decode()))
            elif re.fullmatch(r"[^/]+\.egg-info/requires\.txt", path):
                files[path] = content.decode()
            elif path.endswith(".cu"):
                files["kernel.cu"] = ""
    return files
