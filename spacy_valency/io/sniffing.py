"""Which format a file is in: by its suffix, or else by an unambiguous signature at its start."""

import csv
import json
import re

from ..util.errors import ValencyError
from ..util.files import get_format_suffix
from .registry import readers
from .source import Source

_SUFFIX_ALIASES = {
    "htm": "html",
    "xhtml": "html",
    "tab": "tsv",
    "json": "jsonl",
    "ndjson": "jsonl",
    "vrt": "vert",
    "vtt": "srt",
}
_UNREADABLE_SUFFIXES = {
    suffix: description
    for description, suffixes in {
        "XML": "xml tei xlf xliff",
        "a treebank": "treex umr conll",
        "TMX": "tmx",
        "a DocBin": "spacy",
        "a formatted document": "pdf doc docx odt rtf epub",
        "a workbook": "xls xlsx ods",
        "an archive": "zip tar tgz",
    }.items()
    for suffix in suffixes.split()
}
# Each key is the name of a reader, or else the description of a format that has none.
_SIGNATURES = {
    "conllu": re.compile(r"(#.*\n)*\d+([-.]\d+)?(\t[^\t\n]*){9}"),
    "srt": re.compile(r"WEBVTT\b|\d+\s+\d+:\d\d:\d\d,\d+ *-->"),
    "html": re.compile(
        r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)[\s>]"
    ),
    "vert": re.compile(r"(<[?a-z][^<>\n]*>[ \t]*\n)+[^\s<]+\t"),
    "XML": re.compile(r"<\?xml\s|<!DOCTYPE\s|<[\w:.-]+\s[^<>]*xmlns[:=]"),
    "a formatted document": re.compile(r"\{\\rtf|%PDF-"),
}
_SAMPLE_LINES = 200


def get_format_by_suffix(source: Source) -> str | None:
    suffix = get_format_suffix(source.path)[1:]
    name = _SUFFIX_ALIASES.get(suffix, suffix)
    return name if name in readers and name != "text" else None


def detect_format(source: Source, advice: str) -> str:
    """Return the name of the reader for `source`, or raise an error that ends in `advice`."""
    name = _UNREADABLE_SUFFIXES.get(get_format_suffix(source.path)[1:]) or get_format_by_suffix(
        source
    )
    name = name or _match_signature(source)
    if name and name not in readers:
        raise ValencyError(f"{source}: this is {name}, which is not read. {advice}")
    if not name and source.columns:
        return "tsv" if any("\t" in line for line in source.head[:_SAMPLE_LINES]) else "csv"
    return name or "text"


def _match_signature(source: Source) -> str | None:
    lines = [line for line in source.head if line.strip()][:_SAMPLE_LINES]
    start = "\n".join(lines).lstrip()
    for name, signature in _SIGNATURES.items():
        if signature.match(start):
            return name
    if start.startswith("{") and _is_json(lines[0]):
        return "jsonl"
    for name, delimiter in [("tsv", "\t"), ("csv", ","), ("csv", ";")]:
        if len(lines) > 1 and _is_header(lines[0], delimiter):
            return name
    return None


def _is_json(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except ValueError, RecursionError:
        return False


def _is_header(line: str, delimiter: str) -> bool:
    """Whether `line` is a row of short column names, of which one is `text`."""
    names = next(csv.reader([line[:1000]], delimiter=delimiter))
    are_names = all(re.fullmatch(r"|[\w.#-]+( [\w.()-]+){0,2}", name) for name in names)
    return are_names and len(names) > 1 and "text" in map(str.lower, names)
