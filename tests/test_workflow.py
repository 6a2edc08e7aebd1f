"""What the docs tell users to run."""

import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from annotationlib import Format
from operator import attrgetter
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, TINY, make_conllu, run_process, write_file
from weasel.util import load_project_config

import spacy_valency
from spacy_valency.cli import prepare_arguments


def list_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.mark.slow
def test_train_package_install_and_load(tmp_path, without_torch):
    project, site = tmp_path / "project", tmp_path / "site"
    for directory in ("configs", "assets"):
        shutil.copytree(ROOT / directory, project / directory)
    shutil.copy(ROOT / "project.yml", project)
    trained = run_process(sys.executable, "-m", "spacy", "project", "run", "train", cwd=project)
    assert "This is a sample" in trained.stdout + trained.stderr
    systems = json.loads((project / "metrics" / "en-paper.json").read_text())["systems"]
    assert (
        systems["training/en/paper"]["labelled_f1"] > systems["most frequent frame"]["labelled_f1"]
    )
    run_process(sys.executable, "-m", "spacy", "project", "run", "package", cwd=project)
    (wheel,) = project.glob("packages/*/dist/*.whl")
    run_process(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wheel)
    shutil.rmtree(project)
    script = (
        "import spacy; print(spacy.load('en_valency_paper')('The baker ran the shop.')[2]._.frame)"
    )
    loaded = run_process(sys.executable, "-c", script, cwd=site)
    assert loaded.stdout.strip() == "sample-run-pat"


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["events", "genres", "translations", "corrections", "profile", "review"]
)
def test_a_tutorial(tmp_path, name, monkeypatch, request):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    if name not in ("corrections", "review"):
        request.getfixturevalue("without_torch")
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    page = f"docs/tutorial-{name}.md"
    script = "".join(list_code_blocks(page, "sh"))
    assert script.count("spacy-valency") <= 4
    # A shorter run is enough for so few corrections.
    settings = f"--set training.least_steps={150 if name == 'review' else 100}"
    settings += " --set rehearsal.general=8 --set rehearsal.contrasts=6 --set rehearsal.variants=10"
    script = script.replace("valency adapt", f"valency adapt {settings}")
    printed = run_process("bash", "-ec", script, cwd=tmp_path).stdout
    promised = [line for block in list_code_blocks(page, "text") for line in block.splitlines()]
    assert promised and all(
        " ".join(line.split()) in " ".join(printed.split()) for line in promised
    )
    assert all(
        (tmp_path / file).exists() for file in re.findall(r"--(?:output|chart) (\S+)", script)
    )


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/usage.md"])
def test_python_examples_print_what_their_comments_say(page, tmp_path, without_torch):
    code = "".join(list_code_blocks(page, "python"))
    printed = run_process(sys.executable, "-c", code, cwd=tmp_path).stdout
    promised = re.findall(r"^ *# → (.*)", code, re.M)
    assert promised and printed.splitlines() == promised


def test_the_api_reference_has_every_public_name_with_its_signature():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert all(name in page for name in spacy_valency.__all__)
    documented = re.findall(r"^\| `([\w.]+)(\(.*\))` \|", page, re.M)
    assert len(documented) > 10
    for name, expected in documented:
        signature = inspect.signature(
            attrgetter(name)(spacy_valency), annotation_format=Format.STRING
        )
        parameters = [
            parameter.replace(annotation=parameter.empty)
            for parameter in signature.parameters.values()
            if parameter.name != "self"
        ]
        assert str(inspect.Signature(parameters)) == expected


@pytest.mark.parametrize("posix", [True, False], ids=["unix", "windows"])
def test_the_projects_commands_keep_a_path_unsplit(posix):
    path = "Anna's old corpus"
    names = ("corpus", "lexicon", "propbank", "parser", "teacher", "text", "extra", "gold")
    project = load_project_config(ROOT, overrides={f"vars.{name}": path for name in names})
    lines = [
        line for command in project["commands"] for line in command["script"] if "Anna" in line
    ]
    assert len(lines) > 4
    for line in lines:
        arguments = prepare_arguments(shlex.split(line, posix=posix)[3:])
        assert arguments.count(path) == line.count("Anna") and '""' not in arguments


@pytest.mark.slow
def test_the_project_keeps_format_1_outputs_and_then_trains_and_adapts(stored):
    shutil.copy(ROOT / "project.yml", stored)
    write_file(stored / "configs" / "fast.cfg", TINY.read_text())
    write_file(stored / "metrics" / "en-fast.json", "{}")
    write_file(
        stored / "Anna's" / "train.conllu", make_conllu("Eva plays/Frame=a|FrameLemma=play golf")
    )
    (stored / "training" / "en").mkdir(parents=True)
    for old, new in [("corpus", "main"), ("fast", "training/en/fast")]:
        (stored / old).rename(stored / new)
    (stored / "corpus").mkdir()
    (stored / "main").rename(stored / "corpus" / "main")
    # spaCy's own command would import torch each time, and runs the same function.
    project = sys.executable, "-m", "weasel", "run"
    train = *project, "train", ".", "--vars.model", "fast", "--vars.corpus", "Anna's"
    refused = subprocess.run(train, capture_output=True, text=True)
    assert refused.returncode and "is not listed in the manifest" in refused.stderr
    for directory in ("corpus", "training"):
        (stored / directory).rename(stored / f"old-{directory}")
    run_process(*train)
    assert spacy.load("training/en/fast").get_pipe("valency_frame").labels == ("a",)
    run_process(
        *project, "adapt", ".", "--vars.gold", "plays.conllu", "--vars.start", "training/en/fast"
    )
    assert len(spacy.load("training/en/adapted").get_pipe("valency_frame").labels) == 3
