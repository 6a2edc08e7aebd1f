"""The words that a network reads, where typography hides them from spaCy's tokenizer.

A word is a substring of the text. It can be a part of a token, as in `started!We`, or span several
tokens, as in `didn 't`. A footnote mark is no word. The Doc's own tokens are never changed.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from ..lang.conventions import Conventions
from .normalization import APOSTROPHES, HYPHENS, normalize_form

# The start and end offset of a word.
WordSpan = tuple[int, int]

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SOFT_HYPHEN = "\u00ad"
# A soft hyphen or a combining accent is part of its word, though `\w` matches neither.
_INNER_MARKS = rf"{_SOFT_HYPHEN}\u0300-\u036f"
_LETTER = rf"[^\W\d_{SUPERSCRIPT_DIGITS}]"
# Punctuation inside a URL, an address, a path or an identifier separates no words.
_ADDRESS = re.compile(r"[/@=&_\\]|www\.")
_DOMAIN_SUFFIXES = frozenset("com org net gov edu info co cz eu io uk txt exe zip doc html".split())
_SEPARATOR = re.compile(
    rf"""
    [?!]+ | [;\[\]"“”„…—―] | -{{2,}} | \.{{2,}} | [{SUPERSCRIPT_DIGITS}]+
    | (?<!\d)[,:] | [,:](?!\d)
    | \((?!{_LETTER}{{1,2}}(?!{_LETTER})) | (?<!\({_LETTER})(?<!\({_LETTER}{{2}})\)  # not `sold(a)`
    | – | (?<=[\u0300-\u036f])-(?=\w) | (?<=[,;:?!])-
    | (?<=[^\w\s])\. | \.(?=[^\w\s-]|--|[{SUPERSCRIPT_DIGITS}])
    | (?<=[a-zá-ž]{{5}})\.(?=-)  # not `U.S.-based`
    """,
    re.X,
)
_INNER_FULL_STOP = re.compile(rf"(\w[\w{_INNER_MARKS}]*)\.(?=(\w[\w{_INNER_MARKS}]*))")
_FOOTNOTE = re.compile(
    rf"""
    (?:(?<=\w)|(?<=\S[.,;:?!"”’')\]]))\[[^\[\]\n]{{1,30}}\]
    | (?<=[.,;:?!"”]\ )\[\d[\d,–\ -]{{0,20}}\]
    | (?:(?<={_LETTER}{{3}})|(?<=[.,;:?!"”)]))[{SUPERSCRIPT_DIGITS}]+
    | (?<=[a-zá-ž]{{4}}\.)[1-9]\d{{0,2}}(?![\w.])
    """,
    re.X,
)
_LINE_END_HYPHEN = re.compile(
    rf"(?<![\w{_INNER_MARKS}])((?:{_LETTER}|[{_INNER_MARKS}])+?)"
    rf"([{HYPHENS}{_SOFT_HYPHEN}][ \t]*\r?\n[ \t]*)((?:{_LETTER}|[\u0300-\u036f])+)"
)


class WordSplitter:
    """Splits and joins tokens by their typography.

    `is_known` tells whether a lower-case word is in the model's vocabulary.
    """

    def __init__(self, conventions: Conventions, is_known: Callable[[str], bool]) -> None:
        self._is_known = is_known
        endings = "|".join(conventions.contraction_endings) or "(?!)"
        self._contraction = re.compile(
            rf"(?i)(?<![\w{_INNER_MARKS}])((?:{_LETTER}|[{_INNER_MARKS}])+?)"
            rf"(n ?[{APOSTROPHES}] ?t| ?([{APOSTROPHES}] ?(?:{endings})))"
            rf"(?![\w{APOSTROPHES}-])"
        )
        self._has_contractions = bool(conventions.contraction_endings)
        self._standard_clitics = {"n't", *(f"'{ending}" for ending in endings.split("|"))}

    def is_irregular(self, token: str) -> bool:
        """Whether `find_words` can change this token or its neighbours."""
        if token.isalpha():
            return "ʼ" in token
        if token[-1] in HYPHENS + _SOFT_HYPHEN:
            return len(token) > 1 and token.strip(HYPHENS) != ""
        if self._has_contractions and any(mark in token for mark in APOSTROPHES):
            return token.lower().replace("’", "'") not in self._standard_clitics
        return "[" in token or len(self.split_token(token, 0)) > 1 or token in SUPERSCRIPT_DIGITS

    def find_words(self, text: str, tokens: list[WordSpan]) -> list[WordSpan]:
        """Return the words of `text`, whose tokens have the spans `tokens`."""
        words = [word for start, end in tokens for word in self.split_token(text[start:end], start)]
        for start, end, replacement in self._find_replacements(text):
            before = [(first, min(last, start)) for first, last in words if first < start]
            after = [(max(first, end), last) for first, last in words if last > end]
            words = before + replacement + after
        return words

    def split_token(self, token: str, offset: int) -> list[WordSpan]:
        """Return the words and separators of a token that starts at `offset`."""
        boundaries = {0, len(token)}
        if not token.isalpha() and any(map(str.isalpha, token)) and not _ADDRESS.search(token):
            for match in _SEPARATOR.finditer(token):
                boundaries.update(match.span())
            for match in _INNER_FULL_STOP.finditer(token):
                if self._ends_sentence(normalize_form(match[1]), normalize_form(match[2])):
                    boundaries.update((match.end() - 1, match.end()))
        return list(pairwise(offset + boundary for boundary in sorted(boundaries)))

    def _ends_sentence(self, before: str, after: str) -> bool:
        """Whether a full stop with no space is that of `died.we`, not of `Ph.D` or `index.php`."""
        if len(before) < 2 or after.lower() in _DOMAIN_SUFFIXES:
            return False
        if after.isdecimal():
            return before.islower() and len(before) > 3
        if after.istitle() and (before.islower() or before.isdecimal()):
            return True
        is_word = len(after) > 1 or after.lower() in "ai"
        return (
            is_word
            and len(before) > 2
            and all(map(self._is_known, (before.lower(), after.lower())))
        )

    def _find_replacements(self, text: str) -> Iterator[tuple[int, int, list[WordSpan]]]:
        """Yield the start and end of each character range to replace, and its new words."""
        for match in _FOOTNOTE.finditer(text):
            yield *match.span(), []
        for match in _LINE_END_HYPHEN.finditer(text) if "\n" in text else ():
            is_compound = self._is_compound(*match.groups())
            yield *match.span(), list(match.regs[1:]) if is_compound else [match.span()]
        for match in self._contraction.finditer(text) if self._has_contractions else ():
            # The networks are trained on `DON'T` as spaCy leaves it, in one token.
            if not (match[0].isupper() and match[0].replace("'", "").replace("’", "").isalpha()):
                yield *match.span(), [match.span(1), match.span(3 if match[3] else 2)]

    def _is_compound(self, left: str, hyphen: str, right_part: str) -> bool:
        """Whether a hyphen at a line end belongs to the spelling, as in `well-known`."""
        if hyphen.startswith(_SOFT_HYPHEN) or self._is_known((left + right_part).lower()):
            return False
        is_name = right_part.istitle() and not left.isupper()
        return is_name or (self._is_known(left.lower()) and self._is_known(right_part.lower()))
