"""Manifests and locks as people save and type them."""

import pytest

CLEAN = "name: tf\nframework: tensorflow 2.5\npython: 3.8\ncuda: 11.8\ncudnn: 8.1.0\npip: [six]\n"

SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "comments": lambda text: ("# ours\n\n" + text.replace("\n", "  # \u201cwhy\u201d\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "a document marker": lambda text: ("---\n" + text).encode(),
}

TYPED = [
    ("tensorflow", "TensorFlow"),
    ("tensorflow 2.5", "[tensorflow 2.5]"),
    ("tensorflow 2.5", "tensorflow 2.5.x"),
    ("cuda: 11.8", "CUDA: 11.8"),
    ("cudnn:", "cuDNN:"),
    ("11.8", "cu118"),
    ("11.8", "CUDA 11.8"),
    ("11.8", '"11.8"'),
    ("8.1.0", "v8.1.0"),
    ("3.8", "py38"),
    ("3.8", "python3.8"),
    ("[six]", "six"),
    ("[six]", "\n- six\n-\n"),
    ("[six]", "[six]\nconda:\nenv:\ntargets:\nnccl:"),
    (CLEAN, "\n".join(reversed(CLEAN.splitlines()))),
]


@pytest.fixture
def locked(world):
    """Any form that means the same finds this lock fresh."""
    world.add_gpu_stack()
    world.registry.wheel("six", "1")
    world.lock(CLEAN)


@pytest.mark.parametrize("form", SAVED)
def test_however_it_is_saved(world, locked, form):
    prefix = world.json("create", "--no-verify")["prefix"]
    for name in ("gpuenv.yaml", "gpuenv.lock"):
        (world.project / name).write_bytes(SAVED[form]((world.project / name).read_text()))
    saved = world.lock_file.read_bytes()
    result = world.json("create", "--locked", "--no-verify")
    assert (result["action"], result["prefix"], world.lock_file.read_bytes()) == ("unchanged", prefix, saved)


@pytest.mark.parametrize(("old", "new"), TYPED)
def test_however_it_is_typed(world, locked, old, new):
    world.manifest(CLEAN.replace(old, new))
    world.gpuenv("lock", "--check")


@pytest.mark.parametrize(
    ("line", "key", "version"),
    [
        ("python: 3.10", "python", "3.10"),
        ("python: py310", "python", "3.10"),
        ("cuda: 11.x", "cuda", "11.8"),
        ("cuda: cu11", "cuda", "11.8"),
        ("cuda: cu92", "cuda", "9.2"),
        ("cuda: cu100", "cuda", "10.0"),
    ],
)
def test_what_a_version_means(world, line, key, version):
    world.manifest(line)
    assert world.json("plan")["stack"][key] == version


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("pip:\n\t- six", "3: not valid YAML: this line is indented with a tab"),
        ("cuda: 11\ncuda: 12", "3: 'cuda' is given twice; the first is on line 2"),
        ("cuda: 11\nCUDA: 12", "3: 'cuda' is given twice; the first is on line 2"),
        ("cuda\uff1a11.2", "2: not valid YAML: this line has a full-width colon"),
        ("cuda\uff1a 11.2\npython: 3.8", "2: not valid YAML: this line has a full-width colon"),
        ("cuda: \u201c11.2\u201d", "2: '\u201c11.2\u201d' is not a version or range; its quotes are curly"),
        ("pip: [\u2018six\u2019]", "2: '\u2018six\u2019' is not a Python requirement; its quotes are curly"),
        ("cuda: 11,2", "2: '11,2' is not a version or range\n   2 | cuda: 11,2\nhint: did you mean '11.2'?"),
        ("<<<<<<< HEAD\ncuda: 11\n=======\ncuda: 12\n>>>>>>> b", "2: not valid YAML: this is a merge-conflict marker"),
    ],
)
def test_the_message_names_the_cause_and_the_line(world, lines, words):
    world.manifest(f"name: a\n{lines}\n")
    assert f"error: gpuenv.yaml:{words}" in world.gpuenv("lock", status=2).stderr


def test_a_lock_with_a_conflict_or_of_a_newer_format(world):
    world.lock("")
    lines = world.lock_file.read_text().splitlines(keepends=True)
    world.lock_file.write_text(
        "".join([*lines[:2], "<<<<<<< HEAD\n", lines[2], "=======\n", ">>>>>>> b\n", *lines[3:]])
    )
    refusal = world.gpuenv("create", "--frozen", status=2).stderr
    assert "gpuenv.lock:3: not valid YAML: this is a merge-conflict marker" in refusal
    world.lock_file.write_text("format: 99\nnovelty: 1\n")
    assert "hint: upgrade gpuenv" in world.gpuenv("create", status=2).stderr
