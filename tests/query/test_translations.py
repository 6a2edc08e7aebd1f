"""`translations`, and searching pairs."""

import pytest
from helpers import ROOT, assert_refused, parse_tsv, run_cli, write_file


@pytest.fixture(scope="module", params=["jsonl", "spacy"])
def pairs(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("pairs")
    text = (ROOT / "assets" / "pairs.tsv").read_text("utf-8")
    text += "After selling the house, he left the town.\tPo prodeji domu opustil město.\n"
    text += "The church owns the forest.\tLes patří církvi.\nHe sold it.\t\n"
    run_cli(
        "tag-parallel",
        write_file(directory / "a.tsv", text),
        "-o",
        directory / f"a.{request.param}",
    )
    return directory / f"a.{request.param}"


def test_each_senses_translations_with_counts_and_examples(pairs):
    table = parse_tsv(run_cli("translations", pairs, "--lemma", "get"))
    first = table.iloc[0]
    assert (first.other_lemma, first["count"], first.share) == (
        "dostat",
        3,
        300 / first.total,
    )
    assert "PAT→PAT 3" in first.arguments and " ↔ " in first.examples and first.other_gloss
    assert "zbavit_se" in set(
        parse_tsv(run_cli("translations", pairs, "--lemma", "get", "--phrasal")).other_lemma
    )


@pytest.mark.parametrize(("lemma", "other"), [("own", "patřit"), ("patřit", "own")])
def test_swapped_arguments_in_both_directions(pairs, lemma, other):
    (row,) = parse_tsv(run_cli("translations", pairs, "--lemma", lemma)).itertuples()
    assert (row.other_lemma, row.arguments) == (other, "ACT→PAT 1, PAT→ACT 1")


def test_the_percentage_that_no_verb_translates_leaves_out_untranslated_texts(pairs):
    (row,) = parse_tsv(run_cli("translations", pairs, "--lemma", "sell")).itertuples()
    assert (row.other_lemma, row.share, row.words) == ("(no verb)", 100, "prodeji 1")


def test_the_complete_table(pairs):
    assert set(parse_tsv(run_cli("translations", pairs)).lang) == {"en", "cs"}
    assert set(parse_tsv(run_cli("translations", pairs, "-l", "cs")).lang) == {"cs"}


def test_search_shows_and_filters_on_the_other_language(pairs):
    (row,) = parse_tsv(
        run_cli("search", pairs, "--lemma", "get", "--aligned-lemma", "získat")
    ).itertuples()
    assert row.translation == "Naše firma získala od banky úvěr."
    (back,) = parse_tsv(run_cli("search", pairs, "--aligned-frame", row.aligned_frame)).itertuples()
    assert back.left == row.left == "Our firm"


def test_text_with_no_translation(here):
    run_cli("tag", "She left.", "-o", "a.jsonl")
    assert_refused("no translation.*tag-parallel", "translations", "a.jsonl")
