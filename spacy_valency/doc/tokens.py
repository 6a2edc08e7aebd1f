"""From character offsets, which is how verbs are stored, to tokens."""

from bisect import bisect_right
from operator import attrgetter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokens import Doc


_START = attrgetter("idx")


def find_token_index(starts: list[int] | Doc, offset: int, first: int = 0, end: int = -1) -> int:
    """Return the last token that starts at or before the offset, or -1.

    A Doc will do for a few questions. For many, a list of its tokens' offsets is faster.
    """
    tokens: Any = starts
    key = None if isinstance(starts, list) else _START
    return bisect_right(tokens, offset, first, len(starts) if end < 0 else end, key=key) - 1


def get_token_spans(doc: Doc) -> list[tuple[int, int]]:
    return [(start, start + size) for start, size in doc.to_array(["IDX", "LENGTH"]).tolist()]


def get_token_starts(doc: Doc) -> list[int]:
    return doc.to_array("IDX").tolist()


def contains_word(token: str, position: int, word: str) -> bool:
    """Whether `word` starts at `position` in `token`.

    The word can be the token, a part of a merged or unsplit token, or continue past the token.
    """
    if token.isalpha() and word.isalpha():
        rest = token[len(word) :].lower()
        is_complete = rest in ("", "n") or "ʼ" in rest
        return position == 0 and is_complete and token.startswith(word)
    if not 0 <= position < len(token):
        return False
    return token.startswith(word, position) or (
        not word.isalpha() and word.startswith(token[position:])
    )
