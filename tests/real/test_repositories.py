"""Small repositories go through `import` and `create`: some of our own, and those of ../shared/cases/repositories."""

import json
import re

import pytest
import yaml

from conftest import REPOSITORY

CASES = REPOSITORY.parent / "shared/cases/repositories"


class Clone:
    """A repository that was committed on a day, or a plain directory if there is no day."""

    def __init__(self, machine, files, day=None, flags="--gpu V100 --driver 550"):
        self.machine, self.flags = machine, flags
        self.directory = machine.directory / "clone"
        self.directory.mkdir()
        for name, text in files.items():
            (self.directory / name).write_text(text)
        if day:
            commit = f"GIT_COMMITTER_DATE={day}T12:00:00Z git -c user.name=Test -c user.email=test@localhost commit"
            self.shell(f"git init -q && git add . && {commit} -qm Add")
        if "gpuenv.yaml" not in files:
            self.imported = self.shell("gpuenv import")

    def shell(self, script, status=0):
        result = self.machine.shell("cd clone\n" + script, status=status)
        return result.stdout + result.stderr

    def gpuenv(self, command, status=0):
        return self.shell(f"gpuenv {command} {self.flags}", status)

    def python(self, code):
        self.shell(f"gpuenv run -- python -c '{code}'")

    @property
    def manifest(self):
        return (self.directory / "gpuenv.yaml").read_text()

    @property
    def packages(self):
        (target,) = yaml.safe_load((self.directory / "gpuenv.lock").read_text())["targets"]
        return {package["name"]: package for package in target["packages"]}

    def version(self, name):
        return tuple(int(number) for number in re.findall(r"\d+", str(self.packages[name]["version"]))[:3])


def test_the_date_alone_gives_old_pins_their_python_and_their_dependencies(fresh_machine):
    clone = Clone(
        fresh_machine, {"requirements.txt": "tensorboardX==1.6\nrequests==2.21.0\nflask==1.0.2\n"}, "2019-03-01"
    )
    clone.gpuenv("create --strict")
    assert clone.version("python") < (3, 8)
    clone.python("import flask, requests; from tensorboardX import SummaryWriter")


def test_fix_bounds_what_broke_old_packages_of_no_date(fresh_machine):
    clone = Clone(fresh_machine, {"requirements.txt": "imgaug\nattrdict\n"})
    assert "Nothing failed" not in clone.gpuenv("create")
    clone.gpuenv("create --fix --strict")
    assert re.search(r"# imgaug 0.4.0 fails with numpy.*\n  - numpy<", clone.manifest)
    clone.python("import attrdict, imgaug.augmenters")


def test_fix_adds_what_only_the_code_names(fresh_machine):
    files = {"requirements.txt": "pillow\n", "show.py": "import yaml\nfrom scipy.misc import imread\n"}
    clone = Clone(fresh_machine, files, "2018-09-01")
    clone.gpuenv("create --fix --strict")
    clone.shell("gpuenv run -- python show.py")


def test_fix_builds_an_old_source(fresh_machine):
    clone = Clone(fresh_machine, {"gpuenv.yaml": "pip: [gym==0.21.0]\n"})
    clone.gpuenv("create --fix")
    clone.python('import gym; gym.make("CartPole-v1").reset()')


@pytest.fixture
def case(fresh_machine):
    if not CASES.exists():
        pytest.skip("../shared/cases is absent")

    def clone(name):
        expected = json.loads((CASES / "expected.json").read_text())[name]
        usual = {"txt": "requirements.txt", "yml": "environment.yml", "toml": "pyproject.toml", "yaml": "gpuenv.yaml"}
        files = {usual[name.rpartition(".")[2]]: (CASES / name).read_text()}
        return Clone(fresh_machine, files, expected["date"], f"--gpu '{expected['gpu']}' --driver {expected['driver']}")

    return clone


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("unpinned-beside-old-torch.yml", "from diffusers import AutoencoderKL; AutoencoderKL()"),
        ("unpinned-beside-old-pins.toml", "import peft"),
        ("old-pin-new-dependency.yml", "import wandb, pytorch_lightning"),
        ("old-pins-no-python.txt", "import regex, requests, sys; assert sys.version_info < (3, 8)"),
        ("recipe-limit-misses-conda.txt", "import torch.utils.cpp_extension"),
        ("framework-not-in-file.txt", "import imgaug"),
    ],
)
def test_a_case_that_must_import(case, name, code):
    clone = case(name)
    if name == "framework-not-in-file.txt":
        assert "names no framework" in clone.imported
    clone.gpuenv("create")
    clone.python(code)


def test_python_suits_torch_compile(case):
    clone = case("python-too-new-for-compile.toml")
    clone.gpuenv("lock")
    assert clone.version("python") < (3, 14)


def test_torch_comes_through_dependencies(case):
    clone = case("torch-only-through-dependencies.txt")
    clone.gpuenv("lock")
    assert clone.version("accelerate") >= (1, 16)
    assert "torch" in clone.packages


def test_pins_that_contradict(case):
    output = case("pins-contradict.txt").gpuenv("lock", status=3)
    assert re.findall(r"asks for (\w+)", output) == ["tensorflow", "numpy"]
    assert re.search(r"loosen .* to allow numpy.*>=1.16.*overrides", output)
    assert "Python" not in output


def test_the_cpu_tensorflow_stays_beside_jax(case):
    clone = case("cpu-tensorflow-beside-jax.txt")
    clone.gpuenv("lock")
    assert {"tensorflow-cpu", "jax-cuda12-plugin"} <= clone.packages.keys()
    assert "tensorflow" not in clone.packages


def test_a_release_without_gpu_code(case):
    clone = case("release-before-recipes.txt")
    assert "no GPU code (tensorflow-gpu has)" in clone.gpuenv("lock")
    assert clone.version("tensorflow") == (1, 5, 0)


def test_a_wheel_goes_before_the_newest_source(case):
    clone = case("newest-sdist-over-older-wheel.txt")
    for script in ("true", "sed -i /^as-of/d gpuenv.yaml; rm gpuenv.lock"):
        clone.shell(script)
        clone.gpuenv("lock")
        assert re.search(r"-cp36-.*\.whl", clone.packages["opencv-python"]["file"])


def test_the_hint_gives_the_first_date(case):
    assert re.search(r"from 2020-\d\d-\d\d on; 'as-of'", case("dated-hint.gpuenv.yaml").gpuenv("lock", status=3))
