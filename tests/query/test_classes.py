"""Filtering and grouping by SynSemClass class, and examples from a user's lexicon."""

import json

import pytest
from helpers import assert_refused, parse_tsv, run_cli, write_file

from spacy_valency import Lexicon, render

EXAMPLE = "Otters <b>buy</b> clams."
XML = """<valency_lexicon><body><word lemma="buy" POS="V"><valency_frames>
<frame id="ev-w410f1" roleset_name="purchase"><examples><example>
Otters &lt;b&gt;buy&lt;/b&gt; clams.</example></examples></frame>
</valency_frames></word></body></valency_lexicon>"""


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tagged")
    english = "Ann slept. Ann bought a boat from Bob. The bank purchased a mill."
    run_cli("tag", english, "-o", directory / "en.jsonl")
    run_cli("tag", "-l", "cs", "Pekař koupil auto. Děti spaly.", "-o", directory / "cs.jsonl")
    return directory


@pytest.mark.parametrize("name", ["buy", "Buy", "vec00035"])
def test_one_class_finds_buying_in_both_languages(tagged, name):
    rows = parse_tsv(run_cli("search", tagged, "--class", name))
    assert sorted(rows.verb) == ["bought", "koupil", "purchased"]
    assert set(rows.class_id) == {"vec00035"}
    assert sum(parse_tsv(run_cli("stats", tagged, "--class", name))["count"]) == 3


def test_events_of_a_class_have_its_roles_as_columns(tagged):
    rows = parse_tsv(run_cli("events", tagged, "--class", "buy"))
    assert dict(zip(rows.Buyer, rows.Goods)) == {
        "Pekař": "auto",
        "Ann": "a boat",
        "The bank": "a mill",
    }
    assert "Buyer" in run_cli("events", tagged, "--class", "buy", "-f", "table")
    assert len(parse_tsv(run_cli("search", tagged, "--role", "goods"))) == 3


@pytest.mark.parametrize("command", ["search", "events"])
def test_rows_are_grouped_with_the_most_frequent_class_first(tagged, command):
    assert list(parse_tsv(run_cli(command, tagged, "--by", "class"))["class"][:3]) == ["buy"] * 3


def test_stats_counts_classes(tagged, here):
    first = parse_tsv(run_cli("stats", tagged, "--by", "class", "--chart", "a.svg")).iloc[0]
    assert (first["class"], first["count"], first["share"]) == ("buy", 3, 60)
    assert "koupit 1" in first["lemmas"] and "buy (vec00035)" in (here / "a.svg").read_text()
    rows = parse_tsv(run_cli("stats", tagged, "--by", "class", "--by", "lang"))
    assert dict(zip(rows.lang[:2], rows["count"])) == {"cs": 1, "en": 2}
    against = "--against", tagged / "cs.jsonl"
    rows = parse_tsv(run_cli("stats", tagged / "en.jsonl", *against, "--by", "class"))
    assert list(rows.set_index("class").loc["buy", ["count", "other_count"]]) == [2, 1]


def test_metadata_named_class_takes_precedence(here):
    write_file(here / "a.csv", "text,class\nAnn bought a boat.,7B\n")
    run_cli("tag", "a.csv", "-l", "en", "-o", "a.jsonl")
    assert list(parse_tsv(run_cli("stats", "a.jsonl", "--by", "class"))["class"]) == ["7B"]


def test_an_unknown_class_names_the_classes_of_that_verb(tagged):
    assert_refused(r"vec00035 \(buy\)", "search", tagged, "--class", "koupit")


def test_examples_come_from_the_users_file_and_not_from_the_package(here):
    write_file(here / "lexicons" / "vallex_en.xml", XML)
    for source in ("lexicons", "lexicons/vallex_en.xml"):
        assert Lexicon.load("en", xml=source)["ev-w410f1"].examples == (EXAMPLE,)
    assert not any(frame.examples for lang in ("en", "cs") for frame in Lexicon.load(lang))


def test_examples_appear_wherever_a_sense_does(tagged, here, en):
    option = "--lexicon", write_file(here / "vallex_en.xml", XML)
    assert EXAMPLE in run_cli("lookup", "buy", *option)
    assert json.loads(run_cli("lookup", "ev-w410f1", "--json", *option))["examples"] == [EXAMPLE]
    for command in ("search", "events", "stats"):
        rows = parse_tsv(run_cli(command, tagged, "--lemma", "buy", *option))
        assert list(rows.lexicon_examples) == [EXAMPLE]
    write_file(here / "pairs.tsv", "Ann bought a boat.\tAnna koupila loď.\n")
    run_cli("tag-parallel", "pairs.tsv", "-o", "pairs.jsonl")
    assert EXAMPLE in run_cli("translations", "pairs.jsonl", *option)
    for page in (
        run_cli("tag", "Ann bought a boat.", "-f", "html", *option),
        run_cli("tag-parallel", "pairs.tsv", "-f", "html", *option),
        render(en("Ann bought a boat."), xml=option[1]),
    ):
        assert "<q>Otters &lt;b&gt;buy" in page


def test_a_lexicon_that_adds_nothing_is_refused(tagged, here):
    other = write_file(here / "other.xml", XML.replace('"buy"', '"sell"'))
    assert_refused("other.xml: has no example", "search", tagged, "--lexicon", other)
    assert_refused("absent.xml: no such file", "lookup", "buy", "--lexicon", "absent.xml")
    option = "--lexicon", write_file(here / "vallex_en.xml", XML)
    assert_refused("HTML page", "tag", "Ann bought a boat.", *option)
