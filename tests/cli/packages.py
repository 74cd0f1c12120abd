"""Makes tiny conda packages, wheels and source distributions."""

import base64
import hashlib
import io
import json
import tarfile
import zipfile
from dataclasses import dataclass

import zstandard

PLACEHOLDER = "/build/" + "placehold_" * 24


@dataclass
class Link:
    target: str


@dataclass
class Program:
    content: str | bytes


def data_of(content):
    content = content.content if isinstance(content, Program) else content
    return content.encode() if isinstance(content, str) else content


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def make_tar(files, mode="w"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as tar:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            if isinstance(content, Link):
                member.type, member.linkname = tarfile.SYMTYPE, content.target
                tar.addfile(member)
            else:
                member.size, member.mode = len(data_of(content)), 0o755 if isinstance(content, Program) else 0o644
                tar.addfile(member, io.BytesIO(data_of(content)))
    return buffer.getvalue()


class Unseekable(io.BytesIO):
    """Makes zipfile put each member's size after its data."""

    def seek(self, *_):
        raise OSError("not seekable")


def make_zip(files, compression=zipfile.ZIP_DEFLATED, streamed=False, zip64=False):
    buffer = Unseekable() if streamed else io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            member = zipfile.ZipInfo(path)
            member.compress_type = compression
            member.external_attr = (0o100755 if isinstance(content, Program) else 0o100644) << 16
            with archive.open(member, "w", force_zip64=zip64) as file:
                file.write(data_of(content))
    return buffer.getvalue()


def make_conda(record, files, extension=".conda", info=None):
    """A file that holds PLACEHOLDER is relocated: as a binary if it has a NUL."""
    paths = []
    for path, content in files.items():
        paths.append({"_path": path, "path_type": "softlink" if isinstance(content, Link) else "hardlink"})
        if not isinstance(content, Link):
            paths[-1]["sha256"] = hashlib.sha256(data_of(content)).hexdigest()
        if not isinstance(content, Link) and PLACEHOLDER.encode() in data_of(content):
            paths[-1].update(
                prefix_placeholder=PLACEHOLDER, file_mode="binary" if b"\0" in data_of(content) else "text"
            )
    info = {"info/index.json": json.dumps(record), "info/paths.json": json.dumps({"paths": paths}), **(info or {})}
    info = {path: content for path, content in info.items() if content is not None}
    if extension == ".tar.bz2":
        return make_tar({**info, **files}, "w:bz2")
    members = {
        "metadata.json": '{"conda_pkg_format_version": 2}',
        "pkg-x.tar.zst": zstandard.compress(make_tar(files)),
        "info-x.tar.zst": zstandard.compress(make_tar(info)),
    }
    return make_zip(members, zipfile.ZIP_STORED)


def make_metadata(name, version, requires=(), python=None, metadata_version="2.1"):
    lines = [f"Metadata-Version: {metadata_version}", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Python: {python}"] if python else []
    return "\n".join(lines + [f"Requires-Dist: {requirement}" for requirement in requires]) + "\n"


class Mislisted(str):
    """A file whose wheel lists another digest for it."""


def record_digest(content):
    digest = hashlib.sha256(b"" if isinstance(content, Mislisted) else data_of(content)).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")


def wheel_files(name, version, metadata, files, scripts=()):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    files = {**files, f"{info}/METADATA": metadata, f"{info}/WHEEL": "Wheel-Version: 1.0\n"}
    if scripts:
        files[f"{info}/entry_points.txt"] = (
            "[console_scripts]\n" + "\n".join(scripts) + "\n[other]\nnot-a-script = x:y\n"
        )
    rows = [f"{path},sha256={record_digest(content)},1\n" for path, content in files.items()]
    files[f"{info}/RECORD"] = "".join(rows) + f"{info}/RECORD,,\n"
    return files


# A PEP 517 backend. It zips a project's wheel/ directory, and asks for the lines of its further.txt.
BACKEND = """
import importlib, os, pathlib, zipfile

def get_requires_for_build_wheel(config_settings):
    return pathlib.Path("further.txt").read_text().split()

def build_wheel(directory, config_settings):
    exec(pathlib.Path("hook.py").read_text())
    name = pathlib.Path("name.txt").read_text() + "-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(directory, name), "w") as wheel:
        for path in sorted(pathlib.Path("wheel").rglob("*.*")) + sorted(pathlib.Path("wheel").glob("*/[A-Z]*")):
            if path.is_file():
                wheel.writestr(zipfile.ZipInfo(str(path.relative_to("wheel"))), path.read_bytes())
    return name
"""

IN_TREE = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def make_sdist(name, version, requires=(), python=None, static=False, pyproject=IN_TREE, further=(), hook=""):
    metadata = make_metadata(name, version, requires, python, "2.2")
    wheel = wheel_files(name, version, metadata, {f"{name}.py": "built = True\n"})
    files = {f"wheel/{path}": content for path, content in wheel.items()}
    files["PKG-INFO"] = metadata if static else make_metadata(name, version, metadata_version="1.0")
    files.update({"backend.py": BACKEND, "further.txt": " ".join(further), "hook.py": hook})
    files.update({"name.txt": f"{name}-{version}", **({"pyproject.toml": pyproject} if pyproject else {})})
    return make_tar({f"{name}-{version}/{path}": content for path, content in files.items()}, "w:gz")
