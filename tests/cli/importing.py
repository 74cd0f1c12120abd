"""Runs `gpuenv import` on files that a test writes."""

import yaml


def put(world, files):
    for name, text in files.items():
        (world.project / name).parent.mkdir(exist_ok=True, parents=True)
        (world.project / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def dry_run(world, *arguments):
    """Returns the JSON result, and the manifest with every scalar as text and without the `sync` that all have."""
    result = world.json("import", *arguments, "--dry-run")
    manifest = yaml.load(result["manifest"], yaml.BaseLoader)
    assert manifest.pop("sync") == "true"
    return result, manifest


def imported(world, name, text):
    put(world, {name: text})
    return dry_run(world, name, "--no-as-of")


def report(result):
    return "\n".join(result["dropped"] + result["guessed"] + result["notes"])
