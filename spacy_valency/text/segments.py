"""Cutting a text into sentence-sized segments, without a sentencizer and whatever its case.

A missed boundary costs little, since the networks also train on joined sentences, so the rules
cut only where they are fairly sure.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from functools import lru_cache, reduce
from itertools import pairwise
from operator import or_
from typing import TYPE_CHECKING

import numpy as np

from .line_wrapping import Line, find_text_starts
from .normalization import normalize_form

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_SEGMENT = 100

SPACE, BREAK, FULL_STOP, STOP, CLOSER, LOWER, NUMBER, ABBREVIATION = (1 << n for n in range(8))
HYPHEN, NEWLINE = 1 << 8, 1 << 9
# What a network's runtime adds: the token may need splitting or joining, or may be a negation or a
# noun predicate.
IRREGULAR, NEGATION, NOUN_FORM = 1 << 10, 1 << 11, 1 << 12

_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|[\u2029\f]")
_PUNCTUATION = {".": FULL_STOP, "-": HYPHEN} | dict.fromkeys(['"', "'", ")", "]", "}"], CLOSER)


def compute_token_flags(form: str, abbreviations: Container[str]) -> int:
    """Return the bit flags of a token, given its normalized `form`."""
    if form.isalpha():
        short = len(form) == 1 or form.lower() in abbreviations or form in abbreviations
        return LOWER * form[0].islower() | ABBREVIATION * short
    if not form.strip():
        return SPACE | BREAK * bool(_BLANK_LINE.search(form)) | NEWLINE * ("\n" in form)
    if not form.strip("?!"):
        return STOP
    return _PUNCTUATION.get(form) or (
        LOWER * form[0].islower()
        | NUMBER * form.isdigit()
        | ABBREVIATION * (form.lower() in abbreviations)
    )


def learn_abbreviations(sentences: Iterable[list[str]]) -> list[str]:
    """Return words that often take a full stop in mid-sentence."""
    dotted: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for forms in sentences:
        for form, following in zip(forms[:-2], forms[1:]):
            word = form.lower().removesuffix(".")
            seen[word] += 1
            dotted[word] += form.endswith(".") or following == "."
    return sorted(
        word
        for word, count in dotted.items()
        if count >= 3 and 2 * count > seen[word] and word[:1].isalpha()
    )


def find_segments(
    token_flags: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    doc_ends: list[int],
    text_of: Callable[[int], str],
    lang: str,
    sentence_starts: np.ndarray | None = None,
) -> tuple[np.ndarray, list[tuple[int, int]]]:
    """Return the indices of the tokens that are not white space, and each segment's range among
    them.

    The arrays run over the tokens of several docs, which end at `doc_ends`. A segment starts where
    `sentence_starts` is 1, and no punctuation starts one where it is -1.
    """
    if sentence_starts is not None and np.count_nonzero(sentence_starts) <= len(doc_ends):
        # spaCy always marks a Doc's first token.
        starts = set(sentence_starts.nonzero()[0].tolist())
        sentence_starts = None if starts <= {0, *doc_ends} else sentence_starts
    if len(doc_ends) == 1 and sentence_starts is None and _is_single_segment(token_flags.tolist()):
        return np.arange(len(token_flags)), [(0, len(token_flags))]
    words = (token_flags & SPACE == 0).nonzero()[0]
    cuts = set(doc_ends)
    if len(words) < len(token_flags):
        breaks = np.flatnonzero(token_flags & BREAK).tolist()
        cuts = set(np.searchsorted(words, doc_ends + breaks).tolist())
        wraps = set(np.searchsorted(words, np.flatnonzero(token_flags & NEWLINE)).tolist()) - cuts
        token_flags, offsets, sizes = token_flags[words], offsets[words], sizes[words]
        if wraps:
            cuts.update(
                _find_ending_breaks(wraps, cuts, offsets, sizes, lambda i: text_of(words[i]), lang)
            )
    if sentence_starts is not None:
        cuts.update(np.searchsorted(words, np.flatnonzero(sentence_starts > 0)).tolist())
    stops = [
        i for i in (token_flags & (FULL_STOP | STOP)).nonzero()[0].tolist() if i + 1 not in cuts
    ]
    if stops:
        flags = token_flags.tolist()
        glued = [False, *(offsets[1:] == offsets[:-1] + sizes[:-1]).tolist()]
        ends = [_find_sentence_end(i, flags, glued, cuts) for i in stops]
        if sentence_starts is not None:
            ends = [end for end in ends if sentence_starts[words[end]] >= 0]
        cuts.update(ends)
    segments: list[tuple[int, int]] = []
    start = 0
    for end in sorted(cuts):
        if end - start > MAX_SEGMENT:
            parts = -(-(end - start) // MAX_SEGMENT)
            edges = [start + (end - start) * part // parts for part in range(parts + 1)]
            segments += zip(edges, edges[1:])
        elif end > start:
            segments.append((start, end))
        start = end
    return words, segments


def _find_ending_breaks(
    wraps: set[int],
    cuts: set[int],
    offsets: np.ndarray,
    sizes: np.ndarray,
    text_of: Callable[[int], str],
    lang: str,
) -> list[int]:
    """Return those of the line breaks `wraps` that end a text.

    `cuts` are where the paragraphs end.
    """
    breaks, starts, lines = [], [], []
    for start, end in pairwise(sorted({0, *wraps, *cuts})):
        width = offsets.item(end - 1) + sizes.item(end - 1) - offsets.item(start)
        starts.append(start)
        lines.append(Line(width, text_of(start), text_of(end - 1)))
        if end in cuts:
            breaks += [starts[n] for n in find_text_starts(lines, lang)]
            starts, lines = [], []
    return breaks


def _find_sentence_end(stop: int, flags: list[int], glued: list[bool], cuts: set[int]) -> int:
    """Return the end of the sentence that has the token `stop`, or 0 if it continues."""
    end = stop + 1
    while end not in cuts and glued[end] and flags[end] & CLOSER:
        end += 1
    if end in cuts or flags[end] & (FULL_STOP | STOP):
        return 0
    before = flags[stop - 1] if stop and stop not in cuts else 0
    if flags[stop] & FULL_STOP and (before & ABBREVIATION or (glued[end] and flags[end] & NUMBER)):
        return 0
    if flags[end] & LOWER and (end > stop + 1 or before & NUMBER):
        return 0
    return end


def find_compound_modifiers(
    tokens: Iterable[int],
    flags: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    text_of: Callable[[int], str],
    clitics: Container[str],
) -> set[int]:
    """Return those of the tokens that a hyphen joins to a following word, as `follow` in
    `follow-up`.
    """
    last = len(flags) - 3
    return {
        i
        for i in tokens
        if i <= last
        and flags.item(i + 1) & HYPHEN
        and offsets.item(i) + sizes.item(i) + sizes.item(i + 1) == offsets.item(i + 2)
        and (after := text_of(i + 2)).isalnum()
        and after.lower() not in clitics
    }


@lru_cache(8)
def _make_flag_cache(abbreviations: frozenset[str]) -> Callable[[str], int]:
    return lru_cache(20_000)(lambda text: compute_token_flags(normalize_form(text), abbreviations))


def segment_forms(
    forms: list[str],
    offsets: list[int],
    abbreviations: frozenset[str],
    lang: str,
    doc: Doc | None = None,
) -> list[list[int]]:
    """Return the tokens of each segment of one text. The sentence boundaries of its `doc` hold."""
    flags = list(map(_make_flag_cache(abbreviations), forms))
    sentence_starts = None
    if doc is not None and doc.has_annotation("SENT_START"):
        sentence_starts = doc.to_array("SENT_START").astype(np.int64)
    elif _is_single_segment(flags):
        return [list(range(len(flags)))]
    arrays = np.array(flags, "uint16"), np.array(offsets), np.array(list(map(len, forms)))
    words, segments = find_segments(*arrays, [len(forms)], forms.__getitem__, lang, sentence_starts)
    return [words[start:end].tolist() for start, end in segments]


def _is_single_segment(flags: list[int]) -> bool:
    """Whether the text has no possible boundary. This test is faster than building arrays."""
    if not 0 < len(flags) <= MAX_SEGMENT:
        return False
    return not reduce(or_, flags[:-1], flags[-1] & SPACE) & (SPACE | FULL_STOP | STOP)


def extract_token_arrays(doc: Doc) -> tuple[list[str], list[np.ndarray]]:
    """Return the tokens' normalized forms, and their flags, offsets and lengths."""
    forms = [normalize_form(token.text) for token in doc]
    flags = np.array([compute_token_flags(form, ()) for form in forms], "uint16")
    return forms, [flags, *doc.to_array(["IDX", "LENGTH"]).T]


def segment_doc(doc: Doc, abbreviations: Iterable[str]) -> tuple[list[str], list[list[int]]]:
    """Return the normalized form of each token, and the tokens of each segment."""
    texts, offsets = [token.text for token in doc], doc.to_array("IDX").tolist()
    return list(map(normalize_form, texts)), segment_forms(
        texts, offsets, frozenset(abbreviations), doc.lang_, doc
    )
