"""The many ways of typing one word."""

import re
import unicodedata

APOSTROPHES = "'’‘ʼ´`′"
HYPHENS = "-‐‑"

_PUNCTUATION_TABLE = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´`′", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑–−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff")
    | {"—": "--"}
)
# spaCy leaves a dialogue's dash on its word, and so too the other gender's ending: `koupil(a`.
_AFFIXED_WORD = re.compile(r"-{1,2}([^\W\d_]{2,})|([^\W\d_]{2,})\([^\W\d_]{1,2}\)?")
# Where a space is missing, as in `it?Ask`, the last word is the one that matters more.
_GLUED = re.compile(r"[^/@=&]*(?:[?!]|\)\()([^\W\d_]{3,})")
# Inside a word that spans tokens: a hyphen at a line end, or the spaces in `n ' t`.
_WORD_BREAK = re.compile(r"(?<=\w)-?[ \t]*\r?\n\s*(?=\w)|(?<=^-)\s+$|(?<=^n) (?=')|(?<=') ", re.I)
_ACCENT = re.compile("[\u0300-\u036f]")
_DIGIT = re.compile(r"\d")


def normalize_form(text: str) -> str:
    """Return the canonical spelling of a word. Its case is unchanged."""
    if not text.isascii():
        # spaCy leaves a full stop on a word that ends in a decomposed accent.
        if text[-1] == "." and unicodedata.combining(text[-2]):
            text = text[:-1]
        # Most words are letters only, and `translate` is slow.
        is_letters = text.isalpha() and "ʼ" not in text
        text = unicodedata.normalize(
            "NFKC", text if is_letters else text.translate(_PUNCTUATION_TABLE)
        )
    if text.isalpha():
        return text
    text = _WORD_BREAK.sub("", text.replace("`", "'") if text[-1:].isalpha() else text)
    if match := _AFFIXED_WORD.fullmatch(text) or _GLUED.fullmatch(text):
        return match[1] or match[2]
    return '"' if text in ("``", "''") else text


def get_word_key(form: str) -> str:
    return form.lower() if form.isalpha() else _DIGIT.sub("0", form.lower())


def remove_diacritics(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))
