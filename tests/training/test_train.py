"""Configs, checkpoints, and what a trained pipeline holds."""

import gzip
import re
import shutil
from pathlib import Path

import pytest
import spacy
import torch
from helpers import CASES, CONFIGS, TINY, assert_refused, read_directory, run_cli, write_file

from spacy_valency.doc.calibration import Calibration
from spacy_valency.training.job import Job
from spacy_valency.training.train import train_pipeline
from spacy_valency.util.storage import ModelFiles

TRAIN = "train", "tiny.cfg", "corpus", "-l", "en", "--set", "training.least_steps=1"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("training.epoch=3", "Did you mean training.epochs"),
        ("trainig.rate=1", "Did you mean training.rate"),
        ("training.epochs=many", "training.epochs is 'many'"),
        ("heads.dropout=2", "less than or equal to 1"),
        ("epochs", "section.key=value"),
    ],
)
def test_a_bad_setting(stored, setting, message):
    assert_refused(message, *TRAIN, "-o", "out", "--set", setting)


@pytest.mark.parametrize("config", [TINY, CONFIGS / "paper.cfg"], ids=["fast", "paper"])
@pytest.mark.slow
def test_a_pipeline_holds_no_word_that_it_does_not_need(here, config, capsys):
    run_cli("convert", CASES / "dev-leak-corpus", "corpus")
    setting = "training.least_steps=1" if config == TINY else "model.bits=8"
    train_pipeline(Job("en", config, [here / "corpus"], here / "out", overrides=[setting]))
    files = read_directory(here / "out").items()
    content = b"".join(
        gzip.decompress(data) if name.suffix == ".gz" else data for name, data in files
    )
    assert not re.search(b"(?i)quibblewick|zq.private|trainsecretname", content)
    printed = capsys.readouterr().err
    assert "spacy-valency adapt" in printed
    assert config == TINY or str(here / "parses") in printed


def test_a_users_checkpoint_file_stays(stored):
    write_file(stored / "out.checkpoint", "mine")
    assert_refused("out.checkpoint is not a checkpoint", *TRAIN, "-o", "out")
    assert_refused("stopped.checkpoint is of a run on other inputs", *TRAIN, "-o", "stopped")


def test_a_checkpoint_that_lacks_weights_is_refused(stored):
    saved = torch.load("fast.checkpoint")
    del saved["weights"]["is_verb.bias"]
    torch.save(saved, "fast.checkpoint")
    assert_refused(
        "do not fit", "train", "tiny.cfg", "corpus", "-l", "en", "-o", "fast", "--overwrite"
    )


@pytest.mark.slow
def test_a_pipeline_with_another_component_is_kept(stored):
    nlp = spacy.load("fast")
    nlp.add_pipe("sentencizer")
    nlp.to_disk("fast")
    assert_refused("config.cfg", *TRAIN, "-o", "fast", "--job", "project")
    assert "sentencizer" in spacy.load("fast").pipe_names


@pytest.mark.slow
def test_scores_are_calibrated_on_the_dev_set(stored):
    dev = (stored / "plays.conllu").read_text().replace("Frame=play", "Frame=other")
    # A sentence of the dev set is never trained on, so these get another last word.
    dev = dev.replace("\n\n", "\n9\ttoday" + "\t_" * 8 + "\n\n")
    write_file(stored / "in" / "dev.conllu", dev * 9)
    shutil.copy("plays.conllu", "in/train.conllu")
    run_cli("convert", "in", "both")
    run_cli("train", "tiny.cfg", "both", "-l", "en", "-o", "out")
    # The dev set has only frames that the model lacks, so some probability is set aside.
    assert Calibration(*ModelFiles.locate(Path("out")).meta["calibration"]).ceiling < 0.95
