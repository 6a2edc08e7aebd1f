"""Whether the forms that a lexicon lists for a slot include a formeme."""

import re

from .frame import IDIOM_FUNCTORS, Slot

# The typical forms of the functor, or those of a state.
_OPEN_FORMS = frozenset("*=")
_FORMEME = re.compile(r"(\w+):(?:([^_+]+)[^+]*\+)?(\w+)")
# Patterns in the notations of PDT-Vallex and EngVallex, by a formeme's part after any preposition.
_PATTERNS = {
    "fin": r"^(↓c|\.[sv]|v|vp|.*wh.*|↓(jak|co)\b.*|that\+v)$",
    "inf": r"^\.f|inf|INF",
    "ger": r"ving",
    "compl": r"^\.a|\ba\b|co\b|^[^\W\d_]+(-\d)?$",
    "poss": r"^\.u",
    "subj": r"^\.1|sub|obj|\bn\b",
    "obj": r"^\.1|sub|obj|\bn\b",
    "adv": r"^\.d|^r$|^[^\W\d_]+(-\d)?$",
}
_SYNONYMS = {"li": "zda", "jestliže": "jestli", "jakožto": "jako"}


def is_form_listed(slot: Slot, formeme: str) -> bool:
    """Whether `slot` allows `formeme`. One that lists no forms, or an idiom's, allows any."""
    forms = slot.forms or ()
    if not forms or slot.functor in IDIOM_FUNCTORS or not _OPEN_FORMS.isdisjoint(forms):
        return True
    match = _FORMEME.fullmatch(formeme)
    word, ending = (match[2], match[3]) if match else (None, formeme)
    if word:
        # A case must agree where both name one.
        word, case = re.escape(_SYNONYMS.get(word, word)), ending if ending.isdigit() else r"\d"
        pattern = rf"(?<!\w)({word}|prep)(?!\w)(-\d)?(?![-+]\d)|(?<!\w){word}\+{case}"
    elif ending.isdigit() or ending == "X":
        pattern = rf"^[:.]?[A-Za-z]?{ending if ending.isdigit() else '[1-7]'}($|\[(?!\{{jako))"
    else:
        pattern = _PATTERNS.get(ending, "")
    return any(re.search(pattern, form) for form in forms)
