"""The whole recipe, on the sample corpus with made-up data and a tiny encoder."""

import json
import lzma
import shutil
import tarfile
from pkgutil import resolve_name

import pytest
import srsly
import torch
from confection import Config
from helpers import FIXTURES, ROOT, run_cli, save_tiny_encoder, write_file
from trees import CZECH, ENGLISH, format_conllu

from recipes.workspace import STAGES, Workspace
from spacy_valency.corpus.gold import read_set
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.util.errors import ValencyError
from spacy_valency.util.storage import ModelFiles

RUN = {
    "id": "run.01",
    "lemma": "run",
    "name": "operate",
    "aliases": [["run", "v"], ["run", "n"]],
    "roles": [["0", "PAG", "operator"], ["1", "PPT", "machine"]],
    "examples": [{"text": "They ran mills", "rel": [["1", "ran"]], "args": [["ARG0", "0", "0"]]}],
}
PROPOSITIONS = {
    "id": "tree-3",
    "words": "Ben 's run will lead because of storms".split(),
    "tags": "NNP POS NN MD VB IN IN NNS".split(),
    "preds": [{"i": 2, "roleset": "run.01", "args": [["ARG0", 0, 1]]}],
}
TINY_HEADS = {"key": 8, "pair": 16, "verb": 16, "frame": 8}


def write_data(data, corpus):
    shutil.copytree(FIXTURES / "lexicon", data / "lexicon")
    pairs = [[s.text for s in read_set(corpus, lang, "train")] for lang in ("en", "cs")]
    files = {
        "propbank/rolesets.jsonl": json.dumps(RUN),
        "propbank/ewt-train.jsonl": json.dumps(PROPOSITIONS),
        "parallel/pairs.tsv": "\n".join(map("\t".join, zip(*pairs))),
        "parallel/gold-alignment.tsv": "\n".join(
            f"{en}\t{cs}\t2-1 3-2" for en, cs in list(zip(*pairs))[:8]
        ),
        "en.conllu": format_conllu(ENGLISH),
        "cs.conllu": format_conllu(CZECH),
    }
    for name, text in files.items():
        (data / name).parent.mkdir(exist_ok=True)
        (data / f"{name}.xz").write_bytes(lzma.compress(text.encode()))
    with tarfile.open(data / "propbank/wsj-02-21.tar.xz", "w:xz") as archive:
        archive.add(
            write_file(data / "train.prop", "train 0 2 gold run-v run.01 -----\n"), "train.prop"
        )


def write_configs(directory, encoder):
    directory.mkdir()
    for path in (ROOT / "recipes" / "configs").glob("*.cfg"):
        config = Config().from_disk(path)
        config.pop("languages", None)
        if path.stem == "data":
            config["data"] |= {"late_from": "train-s5", "imperatives": 20, "held_out": []}
            config["texts"], config["pairs"] = {"everyday": ["parallel/pairs.*"]}, {"pairs": 1}
            config["votes"] = {"pipelines": ["fast"], "steps": {"everyday": 2}}
            config["descriptions"] = {"model": str(encoder), "revision": "main", "width": 4}
            config["languages"] = {
                lang: {"data": {"treebanks": [f"{lang}.conllu.xz"]}} for lang in ("en", "cs")
            }
        else:
            config["heads"] = config.get("heads", {}) | TINY_HEADS
            config["training"] |= {"epochs": 1, "least_steps": 40, "rate": 0.02, "batch_words": 200}
            config["encoder"] = config.get("encoder", {}) | (
                {"width": 16} if path.stem == "teacher" else {"widths": [14], "buckets": 50}
            )
        if path.stem == "teacher":
            config["pretrained"] |= {"name": str(encoder), "revision": "main", "layers": 1}
            config["training"]["pretrained_rate"] = 0.003
        config.to_disk(directory / path.name)


@pytest.fixture
def run_stage(corpus, tmp_path):
    write_data(tmp_path / "data", corpus)
    write_configs(tmp_path / "configs", save_tiny_encoder(corpus, tmp_path / "encoder"))
    shutil.copytree(corpus, tmp_path / "corpus" / "main")
    run_cli("convert", FIXTURES / "story.umr", tmp_path / "corpus" / "umr", "-l", "cs", "-j", 1)
    directories = [tmp_path / name for name in ("data", "corpus", "output", "configs", "package")]

    def run_stage(stage, lang="", size=""):
        resolve_name(f"recipes.{STAGES[stage]}")(Workspace(lang, size, *directories))

    return run_stage


def list_project_stages():
    """Return the arguments of each stage in the workflow `bundle`, in its order."""
    project = srsly.read_yaml(ROOT / "project.yml")
    scripts = {command["name"]: command["script"] for command in project["commands"]}
    lines = (line.split() for name in project["workflows"]["bundle"] for line in scripts[name])
    return [
        [words[3], *(words[words.index(o) + 1] for o in ("--lang", "--size") if o in words)]
        for words in lines
        if words[2] == "recipes"
    ]


@pytest.mark.slow
def test_the_recipe_runs_end_to_end_and_skips_only_what_is_unchanged(run_stage, tmp_path, capsys):
    torch.set_num_threads(1)
    with pytest.raises(ValencyError, match="Run the stage that writes it first"):
        run_stage("vote", "en")
    for arguments in list_project_stages():
        run_stage(*arguments)

    package = tmp_path / "package"
    doc = assemble_pipeline(ModelFiles.read(package / "cs"))("Pekař opustil město.")
    assert doc[1]._.frame_lemma == "opustit"
    assert [argument.functor for argument in doc[1]._.frame_args][:1] == ["ACT"]
    shared = {path.name for path in (package / "en").iterdir()}
    shared -= {path.name for path in (package / "en" / "large").iterdir()}
    assert shared >= {"lexicon.json.gz", "inventory.json.gz"}
    assert ModelFiles.read(package / "en-cs").meta["weights"]

    capsys.readouterr()
    run_stage("distil", "en", "fast")
    assert "is up to date" in capsys.readouterr().err
    with (tmp_path / "output" / "en" / "states.npy").open("r+b") as labels:
        labels.seek(-1, 2)
        labels.write(bytes([labels.peek(1)[0] ^ 1]))
    run_stage("distil", "en", "fast")
    log = capsys.readouterr().out
    assert "With averaged weights" in log and "Resuming" not in log
