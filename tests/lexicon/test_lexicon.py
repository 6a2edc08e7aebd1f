"""Lexicon files, and what a lexicon holds."""

import json
import lzma

import pytest
import spacy
from helpers import CASES, FIXTURES, run_cli

from spacy_valency import Frame, Lexicon, Slot, ValencyError
from spacy_valency.corpus.gold import read_set
from spacy_valency.training.lexicon import build_lexicon

FILES = FIXTURES / "lexicon"


def test_ids_that_share_a_umr_name_are_one_frame(corpus):
    lexicon = build_lexicon("cs", read_set(corpus, "cs", "train"), source=FILES)
    used, _ = lexicon.frames("vést")
    assert (used.id, used.aliases) == ("sample-vést-pat", ("vést-001", "new-1"))
    assert lexicon.get_canonical_id("new-1") == lexicon.get_canonical_id("vést-001") == used.id
    assert used.slots[2] == Slot("EFF", False, ("k+3", "na+4"))
    assert [frame.id for frame in lexicon.frames("plavat")] == ["new-7", "new-8"]
    assert lexicon.frames("bát se")[0].lemma == "bát_se"


def test_the_official_xml():
    first, second = build_lexicon("en", [], source=FILES)
    assert (first.id, first.aliases, second.id) == ("swim-b", ("swim-old",), "swim-a")
    assert (first.gloss, first.examples) == ("move in water", ("Otters swim across.",))
    assert list(map(str, first.slots)) == ["ACT(1)", "?DIR3(k+3; *)"]
    assert (second.gloss, second.translations, second.propbank, second.synsemclass) == (None,) * 4


def test_a_directory_without_the_languages_lexicon():
    with pytest.raises(ValencyError, match="de.xml"):
        build_lexicon("de", [], source=FILES)


def test_an_empty_lexicon_file(tmp_path):
    (tmp_path / "de.tsv").touch()
    with pytest.raises(ValencyError, match="de.tsv: lists no frames"):
        build_lexicon("de", [], source=tmp_path)


@pytest.mark.slow
def test_a_trained_pipeline_brings_its_lexicon(train):
    assert len(Lexicon.load(train("paper")).frames("run")) == 2
    verb = spacy.load(train("paper"))("The baker ran the shop.")[2]
    assert verb._.frame_info.translations == ("vést",)


def test_a_table_with_quoted_cells():
    lexicon = build_lexicon("en", [], source=CASES / "quoted-en.tsv")
    assert sorted(zip(lexicon.ids, lexicon.lemmas))[:2] == [("f1", "sell"), ("f2", "give_up")]


def test_compressed_files_are_located(tmp_path):
    (tmp_path / "engvallex.xml.xz").write_bytes(
        lzma.compress((FILES / "engvallex.xml").read_bytes())
    )
    assert build_lexicon("en", [], source=tmp_path).ids == ["swim-b", "swim-a"]


def test_alternatives_are_one_slot():
    lexicon = build_lexicon("cs", [], source=CASES / "vallex45" / "pdtvallex-4.5.xml")
    assert [slot.functor for slot in lexicon["v41ehB"].slots] == ["ACT", "MANN|CRIT|ACMP"]


@pytest.mark.parametrize("name", ["cs_old-test.conllu", "cs_new-test.conllu"])
def test_both_editions_ids_score(name):
    report = json.loads(run_cli("evaluate", CASES / "vallex45" / name, "--json"))
    assert report["systems"]["bundled"]["labelled_f1"] == 100


def test_a_noun_and_a_verb_are_two_lemmas():
    frames = [Frame("n1", "run", pos="NOUN"), Frame("v1", "run"), Frame("v2", "walk")]
    lexicon = Lexicon(Lexicon.from_frames("en", frames).data)
    assert (lexicon.frames("run"), lexicon.frames("run", "NOUN")) == ([frames[1]], [frames[0]])
    assert lexicon.frames("walk", "NOUN") == [] and lexicon["n1"].pos == "NOUN"
