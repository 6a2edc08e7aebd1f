"""The output formats."""

import json
import re
from urllib.parse import unquote

import conllu
import pandas
import pytest
from helpers import FIXTURES, list_lemmas, parse_tsv, run_cli, write_file
from lxml import html
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_valency import ParallelTagger, ValencyError, render, verb_rows
from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.io.events import event_rows
from spacy_valency.io.output import open_writer
from spacy_valency.io.tagged_text import Tagged
from spacy_valency.io.writers import tsv
from spacy_valency.io.writers.conllu import to_conllu

HOSTILE = '=SUM(A1) "She\tsold <script>document.title="owned"</script> and [bold] \x1b[2J cars.'


def test_json_lines_from_standard_input():
    first, second = map(
        json.loads, run_cli("tag", input="She sold\nthe car.\n\nNo verb.\n").splitlines()
    )
    (verb,) = first["verbs"]
    assert (verb["lemma"], verb["start"], verb["candidates"][0]) == (
        "sell",
        4,
        [verb["frame"], verb["score"]],
    )
    assert verb["args"][1] == {
        "functor": "PAT",
        "text": "car",
        "token": 4,
        "start": 13,
        "phrase": "the car",
        "span": [9, 16],
        "is_slot": True,
        "is_implied": False,
        "role": "ARG1",
        "description": "Thing Sold",
        "formeme": "n:obj",
        "lemma": "car",
        "referent": None,
    }
    assert (second["line"], second["verbs"]) == (4, [])


def test_text_stays_text_in_tables():
    table = parse_tsv(run_cli("tag", HOSTILE, "-f", "tsv"))
    assert table[table.lemma == "sell"].left.item() == "'=SUM(A1) \"She"
    printed = run_cli("tag", HOSTILE, "-f", "table")
    assert "[bold]" in printed and "\x1b" not in printed


def test_docbin(en, tmp_path):
    run_cli("tag", "She sold it.", "He ran.", "-o", tmp_path / "out.spacy")
    assert list(
        map(list_lemmas, DocBin().from_disk(tmp_path / "out.spacy").get_docs(en.vocab))
    ) == [
        ["sell"],
        ["run"],
    ]
    assert list(parse_tsv(run_cli("search", tmp_path)).verb) == ["sold", "ran"]


def test_conllu_input_only_gains_frames(tmp_path):
    source = FIXTURES / "cs_tiny-ud-train.conllu"
    run_cli("tag", source, "-l", "cs", "-o", tmp_path / "once.conllu")
    tagged = (tmp_path / "once.conllu").read_text("utf-8")
    for before, after in zip(
        source.read_text("utf-8").split("\n"), tagged.split("\n"), strict=True
    ):
        assert after == before or after.startswith(before.removesuffix("_"))
    first = conllu.parse(tagged)[0].filter(form="koupil")[0]["misc"]
    assert (first["FrameLemma"], first["FrameArgs"]) == ("koupit", "PAT:6")
    assert run_cli("tag", tmp_path / "once.conllu", "-l", "cs", "-f", "conllu") == tagged


def test_misc_is_escaped_and_read_back(en, tmp_path):
    doc = en("She sold it.  We\nleft.")
    key = next(iter(doc.user_data))
    doc.user_data[key] = (doc.user_data[key][0], "a|b=c d", *doc.user_data[key][2:])
    (tmp_path / "a.conllu").write_text(to_conllu(Tagged.from_doc(doc)))
    (first,), (second,) = read_conllu(tmp_path / "a.conllu", "en")
    assert (first.verbs[0].lemma, second.text) == ("a|b=c d", "We left.")


def test_a_row_for_each_verb(en):
    table = pandas.DataFrame(verb_rows(en.pipe(["She sold it and left.", "Hello."])))
    assert list(table.lemma) == ["sell", "leave"] and table.args[0] == "ACT=She PAT=it"


def test_the_page_is_self_contained_and_shows_translations(en, cs):
    page = render([ParallelTagger(en, cs)("She runs a shop.", "Vede obchod.")])
    tree = html.fromstring(page._repr_html_())
    assert [
        [mark.text for mark in column.iter("mark")] for column in tree.xpath("//div[@lang]")
    ] == [
        ["runs"],
        ["Vede"],
    ]
    assert "run.01" in page and "↔ Vede" in page and ">PAT<" in page and "<small>0%" not in page
    assert not tree.xpath("//script | //link | //*[@src]")


def test_the_outputs_suffix_is_honoured(tmp_path):
    run_cli("tag", "She left.", "-o", tmp_path / "a.tsv.gz")
    assert list(pandas.read_csv(tmp_path / "a.tsv.gz", sep="\t").lemma) == ["leave"]
    with pytest.raises(ValencyError, match="--format"):
        run_cli("tag", "She left.", "-o", tmp_path / "a.xlsx")


def test_conllu_keeps_the_rules_of_universal_dependencies(here):
    doc = Doc(Vocab(), ["We", "left"], heads=[1, 1], deps=["nsubj", "ROOT"])
    (sentence,) = conllu.parse(to_conllu(Tagged.from_doc(doc, "2024/my news.txt")))
    assert sentence[1]["deprel"] == "root" and not re.search("[/ ]", sentence.metadata["sent_id"])


def test_text_stays_text_in_html(en):
    tree = html.fromstring(render(en(HOSTILE.replace("\x1b", ""))))
    assert not tree.xpath("//script") and "<script>" in tree.text_content()


@pytest.mark.parametrize("format", ["jsonl", "tsv", "conllu", "html", "table"])
def test_every_format_has_the_roleset(format):
    printed = run_cli("tag", "She texted a friend and sold it.", "-f", format)
    assert "text.01" in printed and "sell.01" in printed


@pytest.mark.parametrize("format", ["jsonl", "tsv", "conllu", "html", "table", "vert"])
def test_every_format_has_the_event_and_the_metadata(here, format):
    write_file(
        here / "a.csv", "genre,text\nfable,The firm that can not buy the old mill tried to give up."
    )
    printed = unquote(run_cli("tag", "a.csv", "-f", format))
    expected = {
        "jsonl": [
            '"negated":true',
            '"is_implied":true',
            '"phrase":"the old mill"',
            '"modal":{"text":"can"',
        ],
        "tsv": ["\tTrue\tcan\t", "\tup\tACT=firm\t", "PAT=the old mill", "that=firm"],
        "conllu": [
            "Negated=Yes",
            "FrameModal=4",
            "Implied=ACT:2",
            "9:7-9",
            "Referents=3:2",
            "Marker=13",
        ],
        "html": [
            '<b>can buy</b> <span class="denied"',
            "slot implied",
            "the old mill",
            "that = The firm",
        ],
        "table": ["can buy (denied)", "implied)", "PAT=the old mill", "ACT=The firm (ARG0"],
        "vert": ["\tyes\tcan\t", "ACT=The firm|", "PAT=the old mill", "\tno\tfirm\t"],
    }[format]
    for part in ["fable", "purchase", "ARG1", "buyer", *expected]:
        assert part in printed


@pytest.mark.parametrize("format", ["spacy", "conllu", "vert"])
def test_metadata_is_read_back(here, format):
    write_file(here / "a.csv", 'genre,text\n"<""R&D"">",She left.')
    run_cli("tag", "a.csv", "-o", f"a.{format}")
    if format != "spacy":
        run_cli("tag", f"a.{format}", "-o", "a.jsonl")
    table = parse_tsv(run_cli("search", "a.spacy" if format == "spacy" else "a.jsonl"))
    assert list(table["meta.genre"]) == ['<"R&D">']


@pytest.mark.parametrize("looked_at", [1, 1 << 20])
def test_tsv_loses_no_metadata_where_files_differ_in_it(here, monkeypatch, looked_at):
    monkeypatch.setattr(tsv, "_HEADER_SAMPLE_BYTES", looked_at)
    write_file(here / "in" / "a.csv", "year,text\n-5,She left.")
    write_file(here / "in" / "b.csv", "text,genre,year\nHe ran.,=1+1,7")
    table = parse_tsv(run_cli("tag", "in", "-f", "tsv"))
    assert list(table["meta.year"]) == [-5, 7]
    if looked_at == 1:
        assert json.loads(table.meta[1]) == {"genre": "'=1+1"}
    else:
        assert table["meta.genre"][1] == "'=1+1" and table.meta.isna().all()


def test_the_event_table_in_pandas(en):
    texts = [
        "They wrote to the firm that bought the mill and the barn.",
        "She did not try to leave.",
    ]
    table = pandas.DataFrame(event_rows(en.pipe(texts))).set_index("lemma")
    assert list(table.loc["buy", ["ACT", "ARG0", "PAT"]]) == [
        "the firm",
        "the firm",
        "the mill; the barn",
    ]
    assert table.ACT["leave"] == "She" and list(table.negated) == [False, False, True, False]


@pytest.mark.parametrize("format", ["jsonl", "tsv", "conllu", "vert", "html", "table"])
def test_the_route_without_docs_writes_the_same(format, tmp_path, monkeypatch):
    text = 'Mr. Lee, who can\'t swim,  gave up <b>.\t"Why?" she asked\nhim.\n\n  No verbs\n\nGo!'
    path = write_file(tmp_path / "a.txt", text)
    without_docs = run_cli("tag", path, "-f", format, "-l", "en")
    monkeypatch.setattr(type(open_writer(format)), "needs_docs", True)
    assert (
        "give_up" in without_docs and run_cli("tag", path, "-f", format, "-l", "en") == without_docs
    )
