"""Cutting a gold text into the segments that tagging would cut it into."""

from collections.abc import Container, Iterator
from dataclasses import replace

import numpy as np

from ..text.normalization import normalize_form
from ..text.segments import compute_token_flags, find_segments
from .index_mapping import IndexMapping
from .sentence import Sentence


def split_into_segments(gold: Sentence, abbreviations: Container[str]) -> Iterator[Sentence]:
    """Yield the segments of `gold`, without white space or arguments that cross a boundary."""
    forms = [normalize_form(form) for form in gold.forms]
    flags = np.array([compute_token_flags(form, abbreviations) for form in forms], "uint16")
    offsets, ends = np.array([(word.start, word.end) for word in gold.words], int).reshape(-1, 2).T
    words, segments = find_segments(
        flags, offsets, ends - offsets, [len(forms)], forms.__getitem__, gold.lang
    )
    for start, end in segments:
        new_indices = {token: n for n, token in enumerate(words[start:end].tolist())}
        renumbering = IndexMapping(new_indices, {})
        verbs = [renumbering.map_verb(verb) for verb in gold.verbs if verb.token in new_indices]
        ignored_tokens = [new_indices[i] for i in gold.ignored_tokens if i in new_indices]
        segment_words = [renumbering.map_word(gold.words[i]) for i in new_indices]
        yield replace(
            gold,
            words=segment_words,
            verbs=verbs,
            ignored_tokens=ignored_tokens,
            alignment=[],
            **renumbering.map_nouns(gold),
        )
