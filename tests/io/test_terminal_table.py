import sys

from spacy_valency.io.terminal_table import format_table

ROWS = [["日本", 0.5, "a long cell that has many words in it"], ["x\x1b[2Jy", None, ""]]


def test_columns_line_up_and_hold_no_terminal_codes():
    assert format_table(
        ["word", "p", "note"], ROWS, "A\ntitle", right_aligned=["p"]
    ).splitlines() == [
        "A title",
        "word        p   note",
        "─" * 53,
        "日本     0.50   a long cell that has many words in it",
        "x [2Jy",
        "",
    ]


def test_only_a_terminal_wraps_cells(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    assert "words in it" in format_table(["word", "p", "note"], ROWS)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = format_table(["word", "p", "note"], ROWS).splitlines()
    assert max(map(len, lines)) == 30
    assert [line[-14:].strip() for line in lines[3:5]] == ["that has many", "words in it"]
