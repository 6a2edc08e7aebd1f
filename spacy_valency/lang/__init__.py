"""The little that is particular to a language. Any other language gets the defaults."""

import re
import unicodedata
from functools import lru_cache
from importlib.util import find_spec

from . import cs, en
from .conventions import Conventions

_KNOWN = {"en": en.CONVENTIONS, "cs": cs.CONVENTIONS}
_DEFAULTS = Conventions()


def get_conventions(lang: str) -> Conventions:
    return _KNOWN.get(lang, _DEFAULTS)


@lru_cache(1000)
def normalize_language_code(name: str) -> str:
    """Return spaCy's code for a language: `cs` for `ces`, `cze` and `cs-CZ`."""
    code = re.split("[-_]", name.strip().lower())[0]
    known = (lang for lang, conventions in _KNOWN.items() if code in conventions.language_codes)
    if (lang := next(known, None)) or len(code) != 3:
        return lang or code
    from spacy.util import find_matching_language

    return find_matching_language(code) or code


@lru_cache(1000)
def find_language(name: str) -> str | None:
    """Return spaCy's code for `name`, or None if spaCy has no such language."""
    code = normalize_language_code(unicodedata.normalize("NFKC", name).strip(" ."))
    is_known = code.isascii() and code.isalpha() and len(code) <= 3 and code != "xx"
    return code if is_known and find_spec(f"spacy.lang.{code}") else None
