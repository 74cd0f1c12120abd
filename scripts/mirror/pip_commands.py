"""Runs one `pip index versions` or `pip download`, and ends it as soon as pip has what the mirror needs.

pip's output is not enough for a mirror. It has no sizes, it has upload times only for the files that suit one
interpreter, and `pip download` runs a source distribution's setup.py. So this module wraps a few of pip's internal
functions, which is why pip's version is pinned. pip still finds the package by its name, with the user's
configuration, and makes every request itself.

Each command takes a process of its own, and leaves `result.json` in the working directory if it succeeds.
"""

from __future__ import annotations

import dataclasses
import functools
import json
import os
import shutil
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from wheel_metadata import read_metadata

PAGE_KEYS = ("filename", "hashes", "requires-python", "size", "upload-time", "yanked")
RANGE_SIZE = 1 << 17


def internal(module: str) -> Any:
    return import_module(f"pip._internal.{module}")


def preload() -> None:
    """Does the work that all commands share, which takes longer than most commands do."""
    for module in ("cli.main", "cli.main_parser", "commands.index", "commands.download"):
        internal(module)
    internal("resolution.resolvelib.resolver")
    internal("network.session").user_agent()
    share_certificates()


def share_certificates() -> None:
    """pip loads the same CA bundles again for each connection, which is half of a command's processor time."""
    index_command = internal("cli.index_command")
    if context := index_command._create_truststore_ssl_context():
        for method in ("load_verify_locations", "set_default_verify_paths"):
            setattr(context._ctx, method, functools.cache(getattr(context._ctx, method)))
        with import_module("pip._vendor.truststore._api")._configure_context(context._ctx):
            wrap(index_command, "_create_truststore_ssl_context", lambda _: context)


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Sends each call of `owner.name` to the wrapper, with the original function as the first argument."""
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **keywords: wrapper(original, *arguments, **keywords))


def succeed(result: object) -> NoReturn:
    Path("result.part").write_text(json.dumps(result))
    Path("result.part").rename("result.json")
    os._exit(0)


def fail(reason: object) -> NoReturn:
    print(reason, file=sys.stderr, flush=True)
    os._exit(1)


def run_pip(*arguments: str, on_missing_page: Callable[[], NoReturn]) -> NoReturn:
    def only_the_main_index(create: Any, *, index_urls: list[str], no_index: bool, **_: Any) -> Any:
        if no_index:
            fail("pip is configured with no-index")
        return create(find_links=[], index_urls=index_urls[:1], no_index=False)

    # pip treats a page that it cannot fetch like a package that does not exist.
    def get_page(get: Any, *arguments: Any, **keywords: Any) -> Any:
        try:
            return get(*arguments, **keywords)
        except Exception as error:
            if getattr(getattr(error, "response", None), "status_code", None) == 404:
                on_missing_page()
            fail(getattr(error, "context", None) or error)

    wrap(internal("models.search_scope").SearchScope, "create", only_the_main_index)
    wrap(internal("index.collector"), "_get_simple_response", get_page)
    options = ["--quiet", "--no-input", "--no-color", "--no-cache-dir", "--disable-pip-version-check"]
    os._exit(internal("cli.main").main([*arguments, *options]))


def is_json(page: Any) -> bool:
    return "json" in page.content_type.lower()


def list_files(package: str) -> NoReturn:
    """The result is every file on the package's page. It is empty if the index has no such package."""

    def record(parse_links: Any, page: Any) -> NoReturn:
        if is_json(page):
            succeed(
                [{key: file[key] for key in PAGE_KEYS if key in file} for file in json.loads(page.content)["files"]]
            )
        files = [entry_of(link) for link in parse_links(page)]
        if not files and b"links for" not in page.content.lower():
            fail("the index answered with a web page that lists no files")
        succeed(files)

    wrap(internal("index.package_finder"), "parse_links", record)
    run_pip("index", "versions", package, on_missing_page=lambda: succeed([]))


def entry_of(link: Any) -> dict[str, object]:
    """Puts a link of an HTML page into the form that a JSON page has."""
    entry = {
        "filename": link.filename,
        "hashes": {link.hash_name: link.hash} if link.hash else {},
        "requires-python": link.requires_python,
        "yanked": link.yanked_reason or link.is_yanked,
    }
    if link.upload_time:
        entry["upload-time"] = link.upload_time.isoformat().replace("+00:00", "Z")
    return entry


def download(package: str, name: str, before_download: Callable[[Any, Any], None] = lambda *_: None) -> NoReturn:
    """Leaves the file as `download`, after pip has checked its hash and before pip unpacks or reads it."""

    def only_this_file(parse_links: Any, page: Any) -> list[Any]:
        # Parsing every link of a long page would take half a second.
        if is_json(page):
            files = [file for file in json.loads(page.content)["files"] if file["filename"] == name]
            page = dataclasses.replace(page, content=json.dumps({"files": files}).encode())
        return [link for link in parse_links(page) if link.filename == name] or fail("the index no longer lists it")

    def fetch(_: Any, preparer: Any, requirement: Any, *__: Any, **___: Any) -> NoReturn:
        link, hashes = requirement.link, requirement.hashes(trust_internet=True)
        prepare = internal("operations.prepare")
        if link.is_file:
            shutil.copyfile(prepare.get_file_url(link, hashes=hashes).path, "download")
        else:
            before_download(link, preparer._session)
            os.rename(prepare.get_http_url(link, preparer._download, hashes=hashes).path, "download")
        succeed({})

    finder = internal("index.package_finder")
    if name.endswith(".whl"):
        wheel = internal("models.wheel").Wheel(name)
        version = wheel.version
        wrap(internal("models.target_python"), "get_supported", lambda *_, **__: list(wheel.file_tags))
    else:
        version = finder._extract_version_from_fragment(internal("utils.misc").splitext(name)[0], package)
    wrap(finder, "parse_links", only_this_file)
    wrap(internal("operations.prepare").RequirementPreparer, "prepare_linked_requirement", fetch)
    arguments = ["--no-deps", "--ignore-requires-python", "--progress-bar=off", f"{package}=={version}"]
    run_pip("download", *arguments, on_missing_page=lambda: fail("the index no longer has the package"))


def metadata(package: str, name: str) -> NoReturn:
    """Leaves the wheel's `METADATA`, which pip's fast-deps reader gets by range requests. The result has the size.

    If the index does not serve ranges, the whole wheel is left as `download` instead.
    """

    def read_by_ranges(link: Any, session: Any) -> None:
        lazy_wheel = internal("network.lazy_wheel")
        try:
            remote = lazy_wheel.LazyZipOverHTTP(link.url_without_fragment, session, RANGE_SIZE)
        except lazy_wheel.HTTPRangeRequestUnsupported:
            return
        Path("METADATA").write_bytes(read_metadata(remote, package))
        succeed({"size": remote.seek(0, os.SEEK_END)})

    download(package, name, read_by_ranges)
