"""SubRip and WebVTT files."""

import pytest
from helpers import CASES, list_record_lemmas, tag_to_records, write_file


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rolling-1.srt", ["plant", "borrow", "buy"]),
        ("rolling-2.srt", ["leave", "steal", "laugh"]),
        ("rolling-3-cs.srt", ["upéci", "přinést", "sníst"]),
        ("rolling-4.srt", ["remove", "patch", "pump"]),
    ],
)
def test_rolling_captions_count_each_verb_once(name, expected):
    assert sum(list_record_lemmas(tag_to_records(CASES / name)), []) == expected


def test_a_line_that_is_said_twice_counts_twice(here):
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n + 1},000\nStop it!\n\n" for n in (1, 2))
    assert list_record_lemmas(
        tag_to_records(write_file(here / "a.srt", "".join(cues)), "-l", "en")
    ) == [["stop"], ["stop"]]


def test_text_that_looks_like_markup_is_kept():
    assert [record["text"] for record in tag_to_records(CASES / "signs.srt")] == [
        "If a < b we stop, and if b > c we go on.",
        "Open C:\\new\\home and write {your name} there.",
        "She sold her car to Peter last week.",
        "AND THEN SHE BOUGHT A NEW HOUSE.",
    ]
    assert tag_to_records(CASES / "arrow.srt")[0]["text"] == "Click File --> Save and close it."


def test_webvtt(here):
    (record,) = tag_to_records(CASES / "talk.vtt")
    assert record["text"] == "She sold the old car."
    assert record["meta"] == {"start": "0:00:01.000", "end": "0:00:04.000", "speaker": "Anna"}
    text = (
        "WEBVTT - a talk\nKind: captions\n\nNOTE we cut this\n\nintro\n00:01.000 --> 00:02.000 "
        "align:start\nWe<00:01.500><c.loud> left</c>.\n\nNOTE and this\n\nend\n"
        "00:03.000 --> 00:04.000\nHe ran &amp; hid.\n"
    )
    assert [r["text"] for r in tag_to_records(input=text)] == ["We left.", "He ran & hid."]
