"""What `tag` reads, and what it refuses."""

import pytest
from helpers import (
    CASES,
    FIXTURES,
    assert_refused,
    list_record_lemmas,
    make_conllu,
    run_cli,
    tag_to_records,
    write_file,
)


def read_texts(*arguments, **options):
    return [(r["text"], r.get("meta")) for r in tag_to_records(*arguments, "-l", "en", **options)]


def test_a_format_with_no_reader_is_refused(here):
    treebank = FIXTURES / "shared_subject.treex"
    assert_refused("a treebank", "tag", treebank)
    assert_refused("XML", "tag", input=treebank.read_text("utf-8"))
    assert_refused("a workbook.*CSV", "tag", write_file(here / "a.xlsx", "PK"))
    assert tag_to_records("--input-format", "text", "-l", "en", input=treebank.read_text("utf-8"))


@pytest.mark.parametrize("name", ["texts.csv", "texts.html", "texts.jsonl", "small.vert"])
def test_a_format_is_detected_by_its_content_too(name):
    assert read_texts(input=(CASES / name).read_text("utf-8")) == read_texts(CASES / name)


def test_json_lines(here):
    assert read_texts(CASES / "texts.jsonl") == [
        ('She didn’t run.\nShe said "stop".', {"id": 1, "genre": "fiction"}),
        ("Prices fell.", {"id": 2, "genre": "news", "verified": True}),
    ]
    lines = f'{{"Body": "We left.", "n": NaN, "id": {10**25}}}\n\n{{"body": null}}'
    file = write_file(here / "a.ndjson", lines)
    assert read_texts(file, "--column", "body") == [("We left.", {"n": None, "id": str(10**25)})]
    assert_refused("line 1.*--column.*1 'Body', 2 'n'", "tag", file)


def test_tagged_text_is_tagged_again_with_its_metadata(here):
    run_cli("tag", CASES / "texts.csv", "-o", "once.jsonl")
    assert read_texts("once.jsonl") == read_texts(CASES / "texts.csv")


@pytest.mark.parametrize("line", ["[1]", '{"text": "a"', '{"text": ["a"]}', "[" * 9999])
def test_a_bad_json_line_is_named(here, line):
    assert_refused(
        "a.jsonl, line 2", "tag", write_file(here / "a.jsonl", f'{{"text": "We left."}}\n{line}')
    )


def test_html(here):
    assert read_texts(CASES / "texts.html") == [("She gave it up & didn’t return.", None)]
    page = """<title>A &amp; B</title><meta name=author content="Eva"><nav><nav></nav>Go home</nav>
        <h1>Prices   fall</h1><!-- We hid. --><ul><li>She
        le<b>ft</b>.<li>He ran.<br>We stayed.</ul><style>p { run: 1 }</style>"""
    records, meta = (
        tag_to_records(write_file(here / "a.HTM", page)),
        {"title": "A & B", "author": "Eva"},
    )
    assert [(r["line"], r["text"], r["meta"]) for r in records] == [
        (2, "Prices fall", meta),
        (2, "She left.", meta),
        (3, "He ran.\nWe stayed.", meta),
    ]


SUBTITLES = """1
00:00:01,000 --> 00:00:02,000
<i>She gave</i>

2
00:00:02,100 --> 00:00:03,500
{\\an8}the plan up
in 1999.

3
00:00:04,000 --> 00:00:05,000
We left.
"""


@pytest.mark.parametrize(
    "saved",
    [SUBTITLES, "\ufeff" + SUBTITLES.replace("\n", "\r\n"), SUBTITLES.replace("\n\n", "\n")],
)
def test_subtitles_join_a_sentence_that_runs_on(here, saved):
    assert read_texts(write_file(here / "a.srt", saved)) == [
        ("She gave the plan up in 1999.", {"start": "0:00:01.000", "end": "0:00:03.500"}),
        ("We left.", {"start": "0:00:04.000", "end": "0:00:05.000"}),
    ]


def test_a_damaged_cue_is_named(here):
    assert_refused(
        "a.srt, line 6", "tag", write_file(here / "a.srt", SUBTITLES.replace("02,100", "xx"))
    )


VERTICAL = """<?xml version="1.0"?>
<doc id="d1" genre='R&amp;D'>
<s id="s1">
They\tthey\tPP
gave\tgive\tVVD
<hi rend="b">
it
</hi>
up\tup\tRP
<g/>
.\t.\tSENT
</s>
</doc>

<doc id="d2">
<p>
<\t<\tSYM
We\twe\tPP
left\tleave\tVVD
</p>
</doc>
<doc id="empty"></doc>
"""


def test_vertical_files(here):
    first, second = read_texts(write_file(here / "a.vert", VERTICAL))[:2]
    assert first == ("They gave it up.", {"id": "d1", "genre": "R&D", "s.id": "s1"})
    assert second == ("< We left", {"id": "d2"})


def test_vertical_output_keeps_every_line_and_appends_as_much_to_each_token(here):
    lines = run_cli("tag", write_file(here / "a.vert", VERTICAL), "-f", "vert").splitlines()
    for before, after in zip(VERTICAL.splitlines(), lines, strict=True):
        assert after == before or (after.startswith(f"{before}\t") and after.count("\t") == 29)
    gave, it = (lines[n].split("\t") for n in (4, 6))
    assert (gave[3], it[13:15], lines[3].count("\t")) == ("give_up", ["PAT", "give_up"], 29)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "text\n{}"), ("a.jsonl", '{{"text": "{}"}}'), ("a.html", "<p>{}"), ("a.vert", "{}")]
    + [("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n{}")],
)
def test_every_reader_keeps_the_limits(here, name, text):
    assert_refused(
        "a word of over 10,000", "tag", write_file(here / name, text.format("x" * 10_001))
    )


def test_conllu_on_standard_input_and_without_blank_lines():
    text = (CASES / "no-blank-lines.conllu").read_text()
    assert list_record_lemmas(tag_to_records(input=text)) == [["sell"], ["leave"]]


def test_a_input_lemma_is_used(here):
    text = make_conllu("They saw the wood").replace("saw\t_", "saw\tsaw")
    assert list_record_lemmas(tag_to_records(write_file(here / "a.conllu", text))) == [["saw"]]
    assert list_record_lemmas(tag_to_records(CASES / "given-lemma.conllu"))[0] == ["vrátit"]


def test_a_multiword_token_is_tagged_by_its_words(here):
    rows = ["1-2 Koupils _", "1 Koupil koupit", "2 jsi být", "3-4 naň _", "3 na na", "4 něj on"]
    text = "".join(row.replace(" ", "\t") + "\t_" * 7 + "\n" for row in rows)
    file = write_file(here / "a.conllu", text)
    (record,) = tag_to_records(file, "-l", "cs")
    assert (record["text"], list_record_lemmas([record])) == ("Koupils naň", [["koupit"]])
    lines = [
        line[:2]
        for line in run_cli("tag", file, "-l", "cs", "-f", "conllu").split("\n")
        if "Frame" in line
    ]
    assert lines == ["1\t"]
