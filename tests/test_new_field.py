"""One entry in the table of features is all that a categorical field takes."""

import json

import pytest
import spacy
from helpers import TINY, make_conllu, parse_tsv, run_cli, tag_to_records, write_file
from spacy.tokens import DocBin, Token
from spacy.training import Corpus

from spacy_valency import ValencyError
from spacy_valency.doc.features import FEATURES, Feature

TEXT = "Ben played chess"


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """Declare the field `time`, and return a directory with a corpus and a pipeline for it."""
    directory = tmp_path_factory.mktemp("time")
    sentences = [
        f"{name} {verb}/Frame=play|FrameLemma=play|FrameArgs=ACT:1|FrameTime={time} chess"
        for name in ("Anna", "Ben", "Carl", "Dora")
        for verb, time in [("played", "Past"), ("plays", "Pres")]
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(FEATURES, "time", Feature("time", ("Past", "Pres", "Fut")))
        gold = write_file(directory / "gold.conllu", make_conllu(*sentences))
        run_cli("convert", gold, directory / "corpus", "-l", "en", "-j", "1")
        run_cli("train", TINY, directory / "corpus", "-l", "en", "-o", directory / "model")
        yield directory
    Token.remove_extension("frame_time")


def test_it_is_trained_stored_and_assignable(directory):
    nlp = spacy.load(directory / "model")
    docbin = DocBin(docs=nlp.pipe([TEXT, "Ben plays chess"]), store_user_data=True)
    docs = list(DocBin().from_bytes(docbin.to_bytes()).get_docs(nlp.vocab))
    assert [doc[1]._.frame_time for doc in docs] == ["Past", "Pres"]
    docs[0][1]._.frame_time = "fut"
    assert (docs[0][1]._.frame_time, docs[0][0]._.frame_time) == ("Fut", None)
    with pytest.raises(ValencyError, match="frame_time is 'soon'"):
        docs[0][1]._.frame_time = "soon"


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("jsonl", '"time":"Past"'),
        ("conllu", "|FrameTime=Past"),
        ("vert", "\tPast\n"),
        ("html", "time=Past"),
        ("table", "played (Past)"),
    ],
)
def test_it_is_written(directory, format, expected):
    assert expected in run_cli("tag", TEXT, "-p", directory / "model", "-f", format)


def test_it_is_a_column_of_the_tables(directory, tmp_path):
    pipeline, output = ("-p", directory / "model"), tmp_path / "tagged.spacy"
    run_cli("tag", TEXT, *pipeline, "-o", output)
    tables = (
        run_cli("tag", TEXT, *pipeline, "-f", "tsv"),
        run_cli("search", output),
        run_cli("events", output),
    )
    assert [list(parse_tsv(table).time) for table in tables] == [["Past"]] * 3


def test_it_is_scored(directory, tmp_path):
    gold = (directory / "gold.conllu").read_text().replace("Time=Past", "Time=Fut", 2)
    arguments = (
        "evaluate",
        write_file(tmp_path / "gold.conllu", gold),
        "-p",
        directory / "model",
        "-l",
        "en",
    )
    assert (
        json.loads(run_cli(*arguments, "--json"))["systems"][str(directory / "model")]["time_f1"]
        == 75
    )
    assert "time F1" in run_cli(*arguments)
    nlp = spacy.load(directory / "model")
    assert nlp.evaluate(list(Corpus(directory / "corpus/en/train")(nlp)))["frame_time_f"] == 1


@pytest.mark.slow
def test_it_is_adapted(directory, tmp_path):
    (record,) = tag_to_records("Ben plays chess", "-p", directory / "model")
    record["verbs"][0]["time"] = "Fut"
    gold, output = write_file(tmp_path / "gold.jsonl", json.dumps(record)), tmp_path / "adapted"
    report = run_cli(
        "adapt",
        gold,
        "-p",
        directory / "model",
        "-o",
        output,
        "--set=training.rate=0.01",
        "--set=rehearsal.general=8",
    )
    assert "Learnt 1 of 1" in report and "with its time" in report
    assert spacy.load(output)("Ben plays chess")[1]._.frame_time == "Fut"
