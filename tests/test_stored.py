"""What a release has stored opens whole. The fixtures are never rewritten."""

import json
import shutil

import pytest
import spacy
from helpers import (
    FIXTURES,
    FORMAT_1,
    FORMAT_2,
    assert_refused,
    list_frames,
    run_cli,
    summarize_doc,
    tag_to_records,
)
from spacy.tokens import DocBin

from spacy_valency import Lexicon
from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.corpus.gold import read_set
from spacy_valency.io.records import to_record
from spacy_valency.io.tagged_text import Tagged
from spacy_valency.neural.export.model_files import export_network, restore_network
from spacy_valency.util.storage import ModelFiles


def test_docs_stored_in_format_1_open(en):
    """The fixture is never rewritten: it stands for what users have stored."""
    (doc,) = DocBin().from_disk(FIXTURES / "format1" / "tagged.spacy").get_docs(en.vocab)
    assert summarize_doc(doc) == [
        ("put", "put_off", "ev-w2451f1", [("ACT", "She"), ("PAT", "meeting")])
    ]
    assert doc[1]._.frame_info.lemma == "put_off"


def test_pairs_keep_their_links(en):
    english, czech = DocBin().from_disk(FORMAT_1 / "pair.spacy").get_docs(en.vocab)
    assert (english[1]._.frame_aligned, czech[0]._.frame_aligned) == (0, 1)
    assert czech[0]._.frame_info.lemma == "prodat"


@pytest.mark.parametrize(("name", "score"), [("fast", 0.7286), ("paper", 0.8751)])
def test_pipelines(name, score):
    verb = spacy.load(FORMAT_1 / name)("Ben plays violin")[1]._
    assert (verb.frame, verb.frame_score) == ("play.music", pytest.approx(score, abs=1e-3))
    assert verb.frame_info.frequency == 4


def test_a_converted_corpus_opens_and_is_converted_again(stored):
    before = read_set(stored / "corpus", "en", "train")
    assert [s.verbs[0].frame for s in before] == ["play.game", "play.music"] * 4
    assert_refused("--overwrite", "convert", "plays.conllu", "corpus")
    run_cli("convert", "plays.conllu", "corpus", "--overwrite")
    after = read_set(stored / "corpus", "en", "train")
    assert [(s.text, s.verbs[0].frame) for s in after] == [
        (s.text, s.verbs[0].frame) for s in before
    ]


def test_shards_are_searched_and_replaced_only_on_request(stored):
    assert run_cli("search", "shards").count("notes.txt") == 2
    assert_refused("000000.jsonl.*--overwrite", "tag", "notes.txt", "-o", "shards")
    run_cli("tag", "notes.txt", "-o", "shards", "--overwrite")
    assert run_cli("search", "shards").count("notes.txt") == 2


@pytest.mark.slow
def test_checkpoints_resume(stored):
    train = "train", "tiny.cfg", "corpus", "-l", "en", "-o"
    assert "already trained" in run_cli(*train, "fast", "--overwrite")
    assert "Resuming at step 59" in run_cli(*train, "stopped")
    for name in ("fast", "stopped"):
        assert list_frames(spacy.load(name)("Ben plays chess")) == ["play.game"]


def read_records(name):
    return list(map(json.loads, (FORMAT_2 / name).read_text("utf-8").splitlines()))


def select_stored_keys(value, stored):
    """Return `value` without the keys that the `stored` record's format lacks."""
    if isinstance(value, dict) and isinstance(stored, dict):
        return {key: select_stored_keys(value[key], stored[key]) for key in stored}
    if isinstance(value, list) and isinstance(stored, list) and len(value) == len(stored):
        return list(map(select_stored_keys, value, stored))
    return value


def assert_same_verbs(actual, expected):
    """Scores can differ in their last digits between processors."""
    assert len(actual) == len(expected) > 0
    for verb, expected_verb in zip(actual, expected):
        assert verb["score"] == pytest.approx(expected_verb["score"], abs=0.01)
        ignored = {"score": None, "candidates": None}
        assert select_stored_keys(verb, expected_verb) | ignored == expected_verb | ignored


def test_docs_of_format_2_have_every_field(en):
    docs = list(DocBin().from_disk(FORMAT_2 / "tagged.spacy").get_docs(en.vocab))
    records = [json.loads(json.dumps(to_record(Tagged.from_doc(doc)))) for doc in docs]
    for record, stored_record in zip(records, read_records("tagged.jsonl"), strict=True):
        # A Doc stores no gloss: it comes from the present lexicon.
        glosses = [
            Lexicon.load("en").get_meaning(v["frame"], v["roleset"]).gloss
            for v in stored_record["verbs"]
        ]
        expected = [verb | {"gloss": gloss} for verb, gloss in zip(stored_record["verbs"], glosses)]
        assert select_stored_keys(record["verbs"], expected) == expected and all(glosses)
    english, czech = DocBin().from_disk(FORMAT_2 / "pair.spacy").get_docs(en.vocab)
    assert czech[english[1]._.frame_aligned].text == "prodala"


@pytest.mark.parametrize("is_exported_again", [False, True])
def test_a_model_of_format_2_tags_as_it_did(tmp_path, is_exported_again):
    pipeline = shutil.copytree(FORMAT_2 / "fast", tmp_path / "fast")
    if is_exported_again:
        files = ModelFiles.locate(pipeline)
        settings, exported = export_network(restore_network(files))
        ModelFiles.pack(files.meta | settings, exported).write(pipeline / "valency_frame")
    for record in read_records("fast.jsonl"):
        assert_same_verbs(
            tag_to_records("-t", record["text"], "-p", pipeline)[0]["verbs"], record["verbs"]
        )


def test_a_pair_table_of_format_2_links_as_it_did(tmp_path):
    (expected,) = read_records("table.jsonl")
    (tmp_path / "pair.tsv").write_text(
        f"{expected['text']}\t{expected['translation']['text']}", "utf-8"
    )
    (record,) = tag_to_records(
        tmp_path / "pair.tsv", "--table", FORMAT_2 / "table", command="tag-parallel"
    )
    assert record["verbs"][0]["aligned"] == expected["verbs"][0]["aligned"] == 1


def test_a_corpus_of_format_2_has_every_field():
    expected = [translations[0] for translations in read_conllu(FORMAT_2 / "events.conllu", "en")]
    sentences = read_set(FORMAT_2 / "corpus", "en", "train")
    assert [s.verbs for s in sentences] == [s.verbs for s in expected] != []
    assert [s.words for s in sentences] == [s.words for s in expected]


def test_shards_of_format_2_are_searched():
    expected = run_cli("events", FORMAT_2 / "tagged.jsonl").replace("notes.txt", "stdin")
    assert run_cli("events", FORMAT_2 / "shards") == expected and "True" in expected
