"""`lookup`."""

import json
import re

import pytest
from helpers import FORMAT_1, assert_refused, run_cli

from spacy_valency import Lexicon


def list_lemmas(*query):
    lines = run_cli("lookup", *query, "--json").splitlines()
    return list(dict.fromkeys(json.loads(line)["lemma"] for line in lines))


def test_a_lemma_has_one_line_for_each_sense_by_descending_frequency():
    output, frames = run_cli("lookup", "brát"), Lexicon.load("cs").frames("brát")
    counts = [int(count) for count in re.findall(r"(?m)^  v-\S+ +(\d+)  ", output)]
    assert counts == sorted((frame.frequency for frame in frames), reverse=True)
    assert len(output.splitlines()) < len(frames) + 8 and "See also: brát_se" in output
    assert "give_up.07" in run_cli("lookup", "give", "up", "--details")


def test_a_frame_has_its_details_and_its_translations_slot_mapping():
    output = run_cli("lookup", "koupit-001")
    assert "ACT buyer" in output and "gloss from" in output and "vec00035 (buy)" in output
    assert re.search(r"CzEngVallex +buy ev-w410f1 ACT→ACT PAT→PAT", output)


def test_any_id_finds_its_frame():
    frame = json.loads(run_cli("lookup", "bát-se-002", "--json"))
    assert (frame["id"], frame["lemma"]) == ("v-w127f1", "bát_se")
    assert frame["url"].endswith("?verb=b%C3%A1t%20se#v-w127f1")
    assert "v-w127f1" in run_cli("lookup", "-l", "cs", "v41ehB")


@pytest.mark.parametrize(
    ("query", "lemma"),
    [
        ("vratit se", "vrátit_se"),
        ("koupili", "koupit"),
        ("nekoupila", "koupit"),
        ("snazil", "snažit_se"),
        ("gave up", "give_up"),
        ("Bought", "buy"),
    ],
)
def test_a_form_or_a_spelling_without_diacritics_finds_its_lemma(query, lemma):
    assert list_lemmas(query) == [lemma]


def test_a_misspelling_gets_a_suggestion():
    assert_refused("Did you mean.*vrátit_se", "lookup", "vrátiit se")


def test_a_class_lists_its_members_in_both_languages():
    assert {"buy", "purchase", "koupit"} <= set(list_lemmas("vec00035"))


def test_a_pipelines_lexicon():
    assert "play.game" in run_cli("lookup", "play", "-p", FORMAT_1 / "fast")
    assert_refused("pipeline for 'en'", "lookup", "play", "-p", FORMAT_1 / "fast", "-l", "cs")


def test_functors_and_rolesets():
    assert "light verb" in run_cli("lookup", "CPHR") == run_cli("lookup", "cphr")
    assert "actor" in run_cli("lookup", "ACT") and "act.01" in run_cli("lookup", "act", "--details")
    assert "ARG1 thing stirred" in run_cli("lookup", "stir.01")
