"""The schemas accept the project's own files, and refuse what gpuenv refuses."""

import json

import jsonschema
import pytest
import yaml

from world import REPOSITORY

FILES = {
    "manifest": ["examples/envs/*.yaml", "tests/formats/*/*.yaml"],
    "recipe": ["recipes/**/*.yaml", "tests/formats/*/recipes/*.yaml"],
    "lock": ["tests/formats/*/*.lock"],
}


def validate(kind, text):
    document = json.loads(json.dumps(yaml.safe_load(text), default=str))
    jsonschema.validate(document, json.loads((REPOSITORY / f"schemas/{kind}.schema.json").read_text()))


@pytest.mark.parametrize(("kind", "pattern"), [(kind, pattern) for kind in FILES for pattern in FILES[kind]])
def test_our_files_are_valid(kind, pattern):
    paths = list(REPOSITORY.glob(pattern))
    assert paths
    for path in paths:
        validate(kind, path.read_text())


def test_a_new_lock_is_valid(world):
    world.add_gpu_stack()
    world.registry.sdist("a", "1")
    world.lock(
        "framework: tensorflow\npip: a\nenv: {A: 1}\ntargets: {a: {gpus: [A100, 7.0], driver: 550}, b: {gpus: none}}"
    )
    validate("lock", world.lock_file.read_text())


@pytest.mark.parametrize(
    "text", ["pyhton: 3.8", "name: a/b", "targets: {a: {gpu: A100}}", "env: {1A: x}", "pip: [{source: a}]"]
)
def test_schema_and_reader_refuse_alike(world, text):
    with pytest.raises(jsonschema.ValidationError):
        validate("manifest", text)
    world.manifest(text)
    world.gpuenv("lock", status=2)
