"""Python projects in directories, with a backend of their own."""

import subprocess

BACKEND = """
import os, pathlib, tomllib, zipfile

def metadata():
    project = {**tomllib.loads(pathlib.Path("pyproject.toml").read_text()).get("project", {})}
    exec(pathlib.Path("setup.py").read_text() if os.path.exists("setup.py") else "", {"project": project})
    lines = [f"Requires-Dist: {each}\\n" for each in project.get("dependencies", [])]
    return project["name"], project["version"], "".join(lines)

def build(directory, files):
    name, version, requirements = metadata()
    info = f"{name}-{version}.dist-info"
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n{requirements}"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\n"
    with zipfile.ZipFile(os.path.join(directory, f"{name}-{version}-py3-none-any.whl"), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return os.path.basename(wheel.filename)

def build_wheel(directory, config_settings):
    files = {path.name: path.read_text() for path in pathlib.Path("src").glob("*.py")}
    return build(directory, {**files, metadata()[0] + "_build.py": f"variables = {dict(os.environ)!r}"})

def build_editable(directory, config_settings):
    return build(directory, {metadata()[0] + ".pth": os.path.abspath("src")})
"""
SYSTEM = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def project_files(name, version="1.0", requires=(), setup=None, more=""):
    """With `setup`, only running that tells its name."""
    facts = {"name": name, "version": version, "dependencies": list(requires)}
    files = {"backend.py": BACKEND, f"src/{name}.py": "value = 1\n", "pyproject.toml": SYSTEM}
    if setup is None:
        files["pyproject.toml"] += (
            "[project]\n" + "".join(f"{key} = {value!r}\n" for key, value in facts.items()) + more
        )
    else:
        files["setup.py"] = f"project.update({facts!r})\n{setup}\n"
    return files


def write(directory, files):
    for path, text in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text)
    return directory


def git(directory, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost", "-c", "protocol.file.allow=always"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=directory, text=True).strip()


def commit(directory, files):
    git(write(directory, files), "init", "-qb", "main")
    git(directory, "add", "-A")
    git(directory, "commit", "-qm", "Change")
    return git(directory, "rev-parse", "HEAD")
