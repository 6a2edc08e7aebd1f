"""Files as users save them, and the limits."""

import bz2
import gzip
import json
import lzma

import pytest
from helpers import run_cli

from spacy_valency import ValencyError
from spacy_valency.util import files

TEXT = "Děti se bály.\nPak šly\ndomů.\n\nPršelo.\n"


def list_verbs(output):
    return [json.loads(line)["verbs"] for line in output.splitlines()]


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("bom.txt", TEXT.encode("utf-8-sig"), []),
        ("crlf.txt", TEXT.replace("\n", "\r\n").encode(), []),
        ("cr.txt", TEXT.replace("\n", "\r").encode(), []),
        ("windows.txt", TEXT.encode("cp1250"), ["--encoding", "cp1250"]),
        ("a.txt.gz", gzip.compress(TEXT.encode()), []),
        ("a.txt.bz2", bz2.compress(TEXT.encode()), []),
        ("a.txt.xz", lzma.compress(TEXT.encode()), []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_users_save_them(tmp_path, name, data, options):
    (tmp_path / name).write_bytes(data)
    assert list_verbs(run_cli("tag", tmp_path / name, "-l", "cs", *options)) == list_verbs(
        run_cli("tag", TEXT, "-l", "cs")
    )


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16", "utf-16-le"])
def test_another_encoding_names_the_option(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(TEXT.encode(encoding))
    with pytest.raises(ValencyError, match="a.txt.*--encoding"):
        run_cli("tag", tmp_path / "a.txt", "-l", "cs")


def test_limits(tmp_path, monkeypatch):
    (tmp_path / "word.txt").write_text("Fine.\n" + "(" * 20_000)
    with pytest.raises(ValencyError, match="line 2: a word of over 10,000"):
        run_cli("tag", tmp_path / "word.txt")
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b" " * (65 << 20), 6))
    with pytest.raises(ValencyError, match="unpacks to over 200 times"):
        files.read_bytes(tmp_path / "bomb.gz")
    monkeypatch.setattr(files, "MAX_LINE_CHARS", 1000)
    with pytest.raises(ValencyError, match="line 2: longer than 1,000"):
        run_cli("tag", tmp_path / "word.txt")
