"""Corpora as their publishers lay them out, and the separation of their sets."""

import tarfile

import pytest
from helpers import CASES, TINY, assert_refused, make_conllu, run_cli, write_file
from lxml import etree

from spacy_valency import Lexicon
from spacy_valency.corpus.gold import read_set
from spacy_valency.corpus.nodes import read_node
from spacy_valency.corpus.prague import build_sentence

UMR = "Words: {}\n\n(s1k / koupit-001)\n\n# alignment:\ns1k: 2-2\n"
ORIGINAL_PATHS = {
    "czech/converted/pcedt/wsj2301.cz.umr": "test",
    "czech/umr_data/czech_wsj2400.cz.umr": "dev",
    "czech/converted/pcedt/train/wsj0001.cz.umr": "other",
    "czech/converted/pdtsc/dtest/pdtsc_093_3.00.umr": "dev",
    "czech/converted/pdtsc/train/pdtsc_089_2.03.umr": "train",
}


@pytest.mark.parametrize("source", ["release", "release/czech/umr_data", "release.tar"])
def test_the_umr_release_is_split_by_its_original_names(here, source):
    mapping = ""
    for number, original in enumerate(ORIGINAL_PATHS):
        released = f"czech/umr_data/czech_umr-{number:04}.umr"
        write_file(here / "release" / released, UMR.format(f"Eva koupila {number}"))
        mapping += f"{original}\t{released}\n"
    write_file(here / "release" / "umr_file_name_mapping.txt", mapping)
    with tarfile.open("release.tar", "w") as archive:
        archive.add("release")
    run_cli("convert", source, "out", "-l", "cs")
    for number, split in enumerate(ORIGINAL_PATHS.values()):
        assert f"Eva koupila {number}" in [s.text for s in read_set(here / "out", "cs", split)]


@pytest.mark.slow
def test_training_leaves_out_the_sentences_of_any_corpuss_held_out_sets(here):
    write_file(here / "a" / "test.conllu", make_conllu("Ben sold/Frame=held chess ."))
    sentences = ["BEN sold/Frame=held chess.", "Ben plays/Frame=play|FrameLemma=play chess"]
    write_file(here / "b" / "train.conllu", make_conllu(*sentences))
    for name in "ab":
        run_cli("convert", name, f"corpus-{name}", "-l", "en")
    run_cli("train", TINY, "corpus-a", "corpus-b", "-l", "en", "-o", "model")
    assert [frame.id for frame in Lexicon.load("model")] == ["play"]


@pytest.mark.slow
def test_a_roleset_and_a_gloss_survive_conversion_and_training(here):
    misc = "Frame=brew.x|FrameLemma=brew|FrameRoleset=brew.01|FrameGloss=make%20beer"
    run_cli(
        "convert",
        write_file(here / "a.conllu", make_conllu(f"We brew/{misc} ale")),
        "out",
        "-l",
        "en",
    )
    (verb,) = read_set(here / "out", "en", "train")[0].verbs
    assert (verb.gloss, verb.rolesets) == ("make beer", {"brew.01": 1.0})
    run_cli("train", TINY, "out", "-l", "en", "-o", "model")
    frame = Lexicon.load("model")["brew.x"]
    assert (frame.gloss, frame.propbank) == ("make beer", "brew.01")


@pytest.mark.parametrize(
    ("name", "lang"), [("english.umr", "en"), ("up-german-layout.conllu", "de")]
)
def test_rolesets_are_frames(here, name, lang):
    run_cli("convert", CASES / name, "out", "-l", lang)
    (sentence,) = read_set(here / "out", lang, "train")
    (verb,) = sentence.verbs
    assert (verb.token, verb.frame, "frames" in sentence.annotates) == (1, "buy.01", True)
    assert verb.roles == (None if lang == "en" else [("ARG0", 0, 0), ("ARG1", 2, 2)])


@pytest.mark.parametrize(
    "tag",
    [
        '<tag lemma="žena" selected="1">NNFS7</tag>',
        '<tag><AM lemma="hnát" recommended="1">VB-P-</AM>'
        '<AM lemma="žena" selected="1">NNFS7</AM></tag>',
    ],
)
def test_pdt_c_gives_the_lemma_of_the_selected_tag(tag):
    xml = f'<m xmlns="http://ufal.mff.cuni.cz/pdt/pml/" id="a"><form>ženou</form>{tag}</m>'
    (word,) = build_sentence("s", "cs", [read_node(etree.fromstring(xml))], None).words
    assert (word.lemma, word.tag) == ("žena", "NNFS7")


def test_a_corpus_with_no_verbs_is_refused(here):
    assert_refused(
        "no frames and no verbs",
        "convert",
        write_file(here / "a.conllu", make_conllu("We left")),
        "out",
    )
    assert not (here / "out").exists()
