"""Applying a `WordSplitter` to a table of tokens, only around the irregular ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial

import numpy as np
from spacy.strings import get_string_id

from .token_arrays import TokenTable
from .words import WordSpan, WordSplitter

# The tokens before and after an irregular one that a contraction or a footnote mark can include.
_CONTEXT_BEFORE, _CONTEXT_AFTER = 2, 6
# Longer runs of irregular tokens are processed in several windows, to keep the time linear.
_MAX_WINDOW_TOKENS = 200


def split_words(
    table: TokenTable,
    irregular_tokens: list[int],
    get_text: Callable[[int], str],
    splitter: WordSplitter,
) -> TokenTable:
    """Return a table with a row for each word, or `table` itself if its tokens are the words.

    `irregular_tokens` are row indices in ascending order, and `get_text` returns a row's text.
    """
    sentence_starts = table.sentence_starts
    if sentence_starts is None:
        sentence_starts = np.zeros_like(table.offsets)
    columns = [table.orths, table.offsets, table.sizes, sentence_starts]
    parts: list[list[np.ndarray]] = [[] for _ in columns]
    new_forms: dict[int, str] = {}
    row_changes, copied_until = np.zeros(len(table.ends), np.int64), 0
    for text_index, start, end in _find_windows(irregular_tokens, table.ends):
        origin = table.offsets.item(start)
        text, tokens = _rebuild_text(table, start, end, get_text)
        words = splitter.find_words(text, tokens)
        if words == tokens:
            continue
        forms = [text[first:last] for first, last in words]
        orths = list(map(get_string_id, forms))
        new_forms.update(zip(orths, forms))
        flags = dict(zip((first for first, _ in tokens), sentence_starts[start:end].tolist()))
        offsets = [origin + first for first, _ in words]
        new_columns = orths, offsets, list(map(len, forms)), _move_flags(flags, words)
        for part, column, values in zip(parts, columns, new_columns):
            part += column[copied_until:start], np.array(values, column.dtype)
        row_changes[text_index] += len(words) - len(tokens)
        copied_until = end
    if not copied_until:
        return table
    joined = [
        np.concatenate([*part, column[copied_until:]]) for part, column in zip(parts, columns)
    ]
    ends = (table.ends + row_changes.cumsum()).tolist()
    decode_forms = partial(_decode_forms, table, new_forms)
    return TokenTable(joined[0], joined[1], joined[2], ends, decode_forms, joined[3])


def _move_flags(flags: dict[int, int], words: list[WordSpan]) -> list[int]:
    """Return each word's sentence-start flag, given the tokens' flags by offset.

    A sentence that starts at a footnote mark starts at the next word instead.
    """
    word_starts = [first for first, _ in words]
    moved = [flags.get(first, 0) for first in word_starts]
    for offset in (offset for offset, flag in flags.items() if flag > 0):
        if (index := bisect_left(word_starts, offset)) < len(words):
            moved[index] = 1
    return moved


def _find_windows(irregular_tokens: list[int], text_ends: list[int]) -> list[list[int]]:
    """Return the text index, first row and end row of each range of tokens to examine."""
    windows: list[list[int]] = []
    for token in irregular_tokens:
        text_index = bisect_right(text_ends, token)
        start = max(token - _CONTEXT_BEFORE, text_ends[text_index - 1] if text_index else 0)
        end = min(token + _CONTEXT_AFTER + 1, text_ends[text_index])
        if not windows or start >= windows[-1][2]:
            windows.append([text_index, start, end])
        elif end - windows[-1][1] <= _MAX_WINDOW_TOKENS:
            windows[-1][2] = end
        elif end > windows[-1][2]:
            windows.append([text_index, windows[-1][2], end])
    return windows


def _rebuild_text(
    table: TokenTable, start: int, end: int, get_text: Callable[[int], str]
) -> tuple[str, list[WordSpan]]:
    """Return the text of the rows `start` to `end`, and each token's span in it."""
    offsets = table.offsets[start:end].tolist()
    text, tokens = "", []
    for row, offset in enumerate(offsets, start):
        text = text.ljust(offset - offsets[0]) + get_text(row)
        tokens.append((offset - offsets[0], len(text)))
    return text, tokens


def _decode_forms(table: TokenTable, forms: dict[int, str], orths: list[int]) -> list[str]:
    token_forms = iter(table.decode_forms([orth for orth in orths if orth not in forms]))
    return [forms[orth] if orth in forms else next(token_forms) for orth in orths]
