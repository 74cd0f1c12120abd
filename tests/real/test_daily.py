"""The README's steps on a real fine-tuning project, typed into a terminal. The model comes from Hugging Face."""

import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

sys.path.append(str(Path(__file__).parents[1] / "cli"))

from terminal import Terminal

TASKS = "tasks:\n  train: python train.py\n  test: pytest\n"
TRAIN = """
import argparse

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, required=True)
steps = parser.parse_args().steps

torch.manual_seed(0)
name = "distilbert/distilgpt2"
batch = AutoTokenizer.from_pretrained(name)("A lockfile pins every byte of an environment.", return_tensors="pt")
model = get_peft_model(AutoModelForCausalLM.from_pretrained(name), LoraConfig(fan_in_fan_out=True)).eval()
optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], lr=1e-2)
for _ in range(steps):
    loss = model(**batch, labels=batch["input_ids"]).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(f"loss {loss.item():.3f}")
"""


def typed(terminal, line, status=0):
    """Returns what the line has printed."""
    start = len(terminal.text)
    terminal.type(line + '; echo "status=$?."')
    while not (ending := re.search(r"status=(\d+)\.", terminal.text[start:])):
        assert terminal.read(), terminal.text
    assert int(ending[1]) == status, terminal.text[start:]
    return terminal.text[start:]


def assert_trains(terminal):
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", typed(terminal, "gpuenv run train --steps 3"))]
    assert len(losses) == 3
    assert losses[-1] < losses[0]


def test_a_fine_tuning_project(fresh_machine):
    project = fresh_machine.directory / "tune"
    project.mkdir()
    (project / "train.py").write_text(TRAIN)
    (project / "test_model.py").write_text("def test_peft():\n    import peft\n")
    for_the_hub = {name: value for name, value in os.environ.items() if name.startswith(("HF_HUB_", "SSL_CERT_"))}
    with Terminal(SimpleNamespace(project=project, env=fresh_machine.env | for_the_hub), "bash", "--norc") as terminal:
        typed(terminal, "git init -qb main && git config user.name Test && git config user.email test@localhost")
        typed(terminal, "gpuenv init pytorch && gpuenv add transformers peft")
        fresh_machine.fill_mirror("tune/gpuenv.lock")
        typed(terminal, "gpuenv create")
        with (project / "gpuenv.yaml").open("a") as manifest:
            manifest.write(TASKS)
        typed(terminal, "gpuenv add --dev pytest")
        assert_trains(terminal)
        assert "1 passed" in typed(terminal, "gpuenv run test -q")
        typed(terminal, "git add gpuenv.* *.py && git commit -qm Start")

        for branch, package in (("one", "einops"), ("two", "humanize")):
            typed(terminal, f"git switch -qc {branch} main && gpuenv add {package} && git commit -qam {package}")
        assert "CONFLICT" in typed(terminal, "git merge one", status=1)
        typed(terminal, "gpuenv lock && git commit -qam Merge")
        assert "is behind" in typed(terminal, "gpuenv run python -c 'import einops, humanize'")

        typed(terminal, "git worktree add -q ../try && cd ../try")
        assert_trains(terminal)
        assert re.search(r"tune-[0-9a-f]{6}", typed(terminal, "gpuenv run -n tune printenv GPUENV_NAME"))
        typed(terminal, "git diff --exit-code && gpuenv run python -c 'import einops, humanize'")
