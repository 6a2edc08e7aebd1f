"""Guards on spaCy's tokenizer patterns, which change no token.

They save a tenth of the time of `nlp.pipe`, and keep a long run of punctuation linear.
"""

import re
import zlib
from collections.abc import Iterator
from typing import Any

from spacy.tokenizer import Tokenizer

LATIN = "A-Za-zÀ-ÖØ-öø-ž"
# The checksums of spaCy's own patterns, in general and for English. None of those matches in a
# word of letters. A user's may, so they are left alone.
_KNOWN_PATTERNS = {3929013638, 1338544294, 1825739555, 3577760842, 3000418513}
_SPLITTING = ("prefix_search", "suffix_search", "infix_finditer")
# Nor does a suffix or an infix start at a letter, but for a unit after a digit.
_GUARDS = dict.fromkeys(_SPLITTING[1:], f"(?!(?<![0-9])[{LATIN}])")
# No suffix of spaCy's is longer, except a run of full stops.
_MAX_SUFFIX_LENGTH = 32


class _GuardedPattern:
    """spaCy tries a hundred alternatives at each letter of a word. One test rules them all out."""

    def __init__(self, pattern: str, guard: str) -> None:
        # spaCy saves this one.
        self.pattern = pattern
        self._guarded = re.compile(f"{guard}(?:{pattern})" if guard else pattern)

    def search(self, text: str) -> re.Match[str] | None:
        """Search only the end of `text` that can match. spaCy strips one affix at each call."""
        if text.isalpha():
            return None
        if self.pattern.startswith("^"):
            return self._guarded.match(text)
        start = max(len(text) - _MAX_SUFFIX_LENGTH, 0)
        match = self._guarded.search(text, start)
        return self._guarded.search(text) if match and 0 < start == match.start() else match

    def match(self, text: str) -> re.Match[str] | None:
        return None if text.isalpha() else self._guarded.match(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return iter(()) if text.isalpha() else self._guarded.finditer(text)


def optimize_tokenizer(tokenizer: Any) -> None:
    if not isinstance(tokenizer, Tokenizer):
        return
    methods = {name: getattr(tokenizer, name) for name in (*_SPLITTING, "url_match")}
    if known := {name: method for name, method in methods.items() if _is_known(method)}:
        # Each change would have spaCy go through all its special cases again.
        rules, tokenizer.rules = tokenizer.rules, {}
        for name, method in known.items():
            guarded = _GuardedPattern(method.__self__.pattern, _GUARDS.get(name, ""))
            setattr(tokenizer, name, getattr(guarded, method.__name__))
        tokenizer.rules = rules


def keeps_letters_unsplit(tokenizer: Tokenizer) -> bool:
    """Whether only a special case can split a word of letters."""
    return all(
        isinstance(_get_bound_object(getattr(tokenizer, name)), _GuardedPattern)
        for name in _SPLITTING
    )


def _get_bound_object(method: Any) -> Any:
    return getattr(method, "__self__", None)


def _is_known(method: Any) -> bool:
    return (
        isinstance(pattern := _get_bound_object(method), re.Pattern)
        and pattern.flags == re.UNICODE
        and hasattr(_GuardedPattern, method.__name__)
        and zlib.crc32(pattern.pattern.encode()) in _KNOWN_PATTERNS
    )
