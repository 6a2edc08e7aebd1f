"""The sentence that a verb stands in. A record has only its whole text."""

import re
from bisect import bisect_right
from functools import cache

from ..lang import get_conventions
from .records import Record, collapse_whitespace

_MAX_CONTEXT_CHARS = 500


@cache
def _compile_boundary(lang: str) -> re.Pattern[str]:
    """Return a pattern for the punctuation and the space between two sentences."""
    titles = sorted(get_conventions(lang).titles)
    exceptions = "".join(rf"(?<!\b(?i:{re.escape(title)})\.)" for title in titles)
    closers, openers = "\"'”“’»)\\]", "\"'“„‘«(\\[–—\\- "
    return re.compile(
        rf"[.?!…](?=[{closers}]*\s)(?<!\b\w\.){exceptions}[{closers}]*\s+(?=[{openers}]*([^\W\d_]))"
    )


def extract_sentence(record: Record, verb: Record) -> str:
    start, end = locate_sentence(record, verb)
    return collapse_whitespace(record["text"][start:end])


def locate_sentence(record: Record, verb: Record) -> tuple[int, int]:
    """Return the offsets of the sentence of `verb`, which holds all of its arguments."""
    text = record["text"]
    if "boundaries" not in record:
        matches = _compile_boundary(record["lang"]).finditer(text)
        record["boundaries"] = [match.end() for match in matches if match[1].isupper()]
    offsets = [verb["start"], *(argument["start"] for argument in verb["args"] or ())]
    boundaries, first, last = record["boundaries"], min(offsets), max(offsets)
    before, after = bisect_right(boundaries, first), bisect_right(boundaries, last)
    start = max(boundaries[before - 1] if before else 0, first - _MAX_CONTEXT_CHARS)
    end = min(
        boundaries[after] if after < len(boundaries) else len(text), last + _MAX_CONTEXT_CHARS
    )
    return start, end
