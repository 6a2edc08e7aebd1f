"""Learning events: from nothing, and by adapting."""

import json

import pytest
import spacy
from helpers import assert_refused, find_verb, make_conllu, run_cli, tag_to_records, write_file

from spacy_valency import Lexicon
from spacy_valency.adapt.correction_reader import read_corrections
from spacy_valency.adapt.corrections import normalize_corrections
from spacy_valency.neural.export.model_files import export_network, restore_network
from spacy_valency.pipeline.component import get_frame_component
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.util.storage import ModelFiles, load_bundled

TEXT = "The firm that bought the old mill may not want to leave."
SENTENCES = [
    "The {} that can not buy/Frame=buy.01|FrameLemma=buy|FrameArgs=ACT:3,PAT:8"
    "|FrameSpans=3:3-3,8:7-8|FrameReferents=3:2"
    "|FrameRoles=ARG0:3,ARG1:8|FrameNegated=Yes|FrameModal=4 old mills",
    "The {} tried/Frame=try.01|FrameLemma=try|FrameArgs=ACT:2,PAT:5|FrameSpans=2:1-2,5:4-5"
    "|FrameNegated=No "
    "to buy/Frame=buy.01|FrameLemma=buy|FrameImplied=ACT:2|FrameRoles=ARG0:2|FrameNegated=No",
]
BUY = {
    "id": "buy.01",
    "name": "buy: purchase",
    "roles": [["0", "PAG", "buyer"], ["1", "PPT", "goods"]],
}


def list_arguments(nlp, text, verb):
    return [
        (a.functor, a.span.text, a.is_implied, a.referent.text, a.role, a.description)
        for a in find_verb(nlp(text), verb).frame_args
    ]


@pytest.mark.slow
def test_a_new_network_learns_them(train, tmp_path):
    nouns = "firm bank town king boy club".split()
    write_file(
        tmp_path / "a.conllu", make_conllu(*(s.format(noun) for s in SENTENCES for noun in nouns))
    )
    write_file(tmp_path / "propbank" / "rolesets.jsonl", json.dumps(BUY))
    write_file(tmp_path / "propbank" / "en.tsv", "buy.01\tbuy")
    run_cli("convert", tmp_path / "a.conllu", tmp_path / "corpus", "-l", "en")
    nlp = spacy.load(train("fast", "--lexicon", tmp_path / "propbank", source=tmp_path / "corpus"))
    text = "The bank that can not buy old mills"
    assert list_arguments(nlp, text, "buy") == [
        ("ACT", "that", False, "bank", "ARG0", "buyer"),
        ("PAT", "old mills", False, "mills", "ARG1", "goods"),
    ]
    verb = find_verb(nlp(text), "buy")
    assert (verb.frame_negated, verb.frame_modal.text, verb.frame_gloss) == (
        True,
        "can",
        "purchase",
    )
    implied = ("ACT", "The boy", True, "boy", "ARG0", "buyer")
    assert list_arguments(nlp, "The boy tried to buy", "buy") == [implied]


@pytest.mark.slow
def test_restoring_keeps_them(en):
    settings, files = export_network(restore_network(load_bundled("en")))
    nlp = assemble_pipeline(ModelFiles.pack(get_frame_component(en).files.meta | settings, files))
    for verb in ("bought", "want", "leave"):
        assert list_arguments(nlp, TEXT, verb) == list_arguments(en, TEXT, verb)


def find_mismatches(path, nlp):
    annotated = normalize_corrections(read_corrections([path], "en", "utf-8"), nlp)
    return [item.find_mismatched_fields(item.before) for item in annotated], [
        item.gold.gloss for item in annotated
    ]


@pytest.mark.parametrize("suffix", ["conllu", "jsonl"])
def test_unchanged_output_corrects_nothing(here, en, suffix):
    run_cli("tag", TEXT, "-o", f"gold.{suffix}")
    assert find_mismatches(here / f"gold.{suffix}", en) == ([[]] * 3, [""] * 3)


def test_each_part_of_a_record_can_be_corrected(here, en):
    (record,) = tag_to_records(TEXT)
    bought, want, leave = record["verbs"]
    bought["args"][0]["referent"], bought["args"][1]["phrase"] = None, "old mill"
    want |= {"negated": False, "modal": None}
    leave["args"][0] |= {"functor": "PAT", "role": "ARG2"}
    file = write_file(here / "gold.jsonl", json.dumps(record))
    expected = [["phrase", "referents"], ["modal", "negated"], ["implied", "roles"]]
    assert find_mismatches(file, en)[0] == expected
    bought["args"][1]["phrase"] = "olde mill"
    assert_refused("line 1.*olde mill", "adapt", write_file(file, json.dumps(record)), "-o", "out")


@pytest.mark.parametrize("misc", ["FrameSpans=1:2-2", "FrameNegated=maybe", "FrameRoles=AGENT:1"])
def test_bad_values_are_named(here, misc):
    gold = write_file(here / "a.conllu", make_conllu(f"We left/Frame=a|{misc}"))
    assert_refused(
        "a.conllu, sentence at line 1.*FrameSpans=", "adapt", gold, "-l", "en", "-o", "out"
    )


@pytest.mark.slow
def test_adapt_teaches_a_denial_and_a_phrase(here, en):
    marks = "FrameLemma=know|FrameArgs=ACT:1,PAT:5|FrameSpans=5:5-5|FrameNegated=Yes"
    lines = [
        f"{who} hardly know/{marks} the {what} ." for who, what in [("We", "town"), ("I", "man")]
    ]
    gold = write_file(here / "a.conllu", make_conllu(*lines))
    printed = run_cli(
        "adapt",
        gold,
        "-l",
        "en",
        "-o",
        "out",
        "--set",
        "training.least_steps=100",
        "--set=rehearsal.general=8",
        "--set=rehearsal.variants=12",
    )
    assert "Learnt 2 of 2" in printed and "with its negation" in printed
    nlp = spacy.load("out")
    assert find_verb(nlp("They hardly know the city."), "know").frame_negated
    assert list_arguments(nlp, TEXT, "leave") == list_arguments(en, TEXT, "leave")
    assert Lexicon.load("out").propbank == Lexicon.load("en").propbank
