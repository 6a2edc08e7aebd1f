"""A model's files."""

import json

import pytest
import spacy
from helpers import assert_refused, list_frames, write_file

from spacy_valency import ValencyError


@pytest.mark.parametrize("name", ["heads.onnx", "model.json"])
def test_a_damaged_model(en, tmp_path, name):
    en.to_disk(tmp_path)
    file = tmp_path / "valency_frame" / name
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(ValencyError, match=f"{name} is missing or damaged"):
        spacy.load(tmp_path)


def test_a_model_of_a_newer_format(en, tmp_path):
    en.to_disk(tmp_path)
    (tmp_path / "valency_frame" / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ValencyError, match="Upgrade"):
        spacy.load(tmp_path)


@pytest.mark.parametrize(("name", "stray"), [("fast", "tokenizer.json"), ("paper", "parallel.npz")])
def test_a_stray_file_is_no_part_of_a_model(stored, name, stray):
    write_file(stored / name / "valency_frame" / stray, "junk")
    assert list_frames(spacy.load(name)("Ben plays violin")) == ["play.music"]


def test_a_bad_pipeline_is_named(stored):
    assert_refused("nonesuch: not a pipeline", "tag", "We left.", "-p", "nonesuch")
    write_file(stored / "paper" / "config.cfg", "[nlp")
    assert_refused("paper: the pipeline cannot be loaded", "tag", "We left.", "-p", "paper")
    write_file(stored / "fast" / "meta.json", "{")
    assert_refused("meta.json is damaged", "tag", "We left.", "-p", "fast")
