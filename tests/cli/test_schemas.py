"""The schemas accept the project's own files, and refuse what gpuenv refuses."""

import json

import jsonschema
import pytest
import yaml

from world import REPOSITORY

FILES = {
    "manifest": ["examples/envs/*.yaml", "tests/formats/*/*.yaml"],
    "recipe": ["recipes/**/*.yaml", "tests/formats/*/recipes/*.yaml"],
    "internal": ["recipes/internal/*.yaml"],
    "lock": ["tests/formats/*/*.lock"],
}


def schema(kind):
    return json.loads((REPOSITORY / f"schemas/{kind}.schema.json").read_text())


def validate(kind, text):
    document = json.loads(json.dumps(yaml.safe_load(text), default=str))
    jsonschema.validate(document, schema(kind))


@pytest.mark.parametrize(("kind", "pattern"), [(kind, pattern) for kind in FILES for pattern in FILES[kind]])
def test_our_files_are_valid(kind, pattern):
    paths = [path for path in REPOSITORY.glob(pattern) if (path.parent.name == "internal") == (kind == "internal")]
    assert paths
    for path in paths:
        validate(kind, path.read_text())


def test_the_manifest_schema_has_the_keys_that_the_reader_has(world):
    world.manifest("qqqqqqqq: 1")
    keys = world.gpuenv("plan", status=2).stderr.split("the keys here are: ")[1].strip().split(", ")
    assert sorted(keys) == sorted(schema("manifest")["properties"])
    assert sorted(keys) == sorted(schema("manifest")["else"]["propertyNames"]["enum"])


def test_a_key_for_another_component_needs_recipes():
    validate("manifest", "recipes: ours\ncutoy: '1.2'")
    for text in ("cutoy: '1.2'", "recipes: ours\ncutoy: [1, 2]"):
        with pytest.raises(jsonschema.ValidationError):
            validate("manifest", text)


def test_the_import_rules_name_components_that_exist():
    components = {yaml.safe_load(path.read_text())["name"] for path in REPOSITORY.glob("recipes/components/*.yaml")}
    rows = yaml.safe_load((REPOSITORY / "recipes/internal/import.yaml").read_text())["component-versions"]
    assert {row["component"] for row in rows} <= components


def test_a_new_lock_is_valid(world):
    world.add_gpu_stack()
    world.registry.sdist("a", "1")
    world.lock(
        "framework: tensorflow\npip: a\nenv: {A: 1}\ntargets: {a: {gpus: [A100, 7.0], driver: 550}, b: {gpus: none}}"
    )
    validate("lock", world.lock_file.read_text())


@pytest.mark.parametrize(
    "text",
    [
        *("pyhton: 3.8", "name: a/b", "targets: {a: {gpu: A100}}", "env: {1A: x}", "pip: [{source: a}]"),
        *("groups: {dev: [a]}", "groups: {dev: {python: 3}}", "environments: {a: {group: dev}}", "sync: maybe"),
        *("tasks: {a: {cmd: x}}", "tasks: {a: }", "tasks: {a b: x}", "vars: {A B: x}"),
    ],
)
def test_schema_and_reader_refuse_alike(world, text):
    with pytest.raises(jsonschema.ValidationError):
        validate("manifest", text)
    world.manifest(text)
    world.gpuenv("lock", status=2)
