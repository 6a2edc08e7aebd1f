"""A word's form in one label, such as `v:because+fin`, `n:of+X` or `n:k+3`."""

import re
from collections.abc import Sequence

# The formeme of a conjunction, a punctuation mark or the like.
FUNCTION_WORD = "x"
FORMEME_PATTERN = re.compile(r"adv|x|(n|v|adj):\S+")

_CASES = dict(zip(["Nom", "Gen", "Dat", "Acc", "Voc", "Loc", "Ins"], "1234567"))
_CASE = re.compile(r"Case=(\w+)")
_ROLES = {"subject": "subj", "object": "obj"}
_FUNCTION_WORDS = re.compile(r"(?<=:).*\+")


def compute_formeme(
    pos: str,
    morph: str,
    function_words: Sequence[str],
    role: str | None,
    *,
    is_finite: bool,
    modifies_noun: bool,
    has_cases: bool,
) -> str:
    """Return the formeme of a content word with the universal `pos` and `morph`.

    `function_words` are the lemmas of its prepositions and subordinators. `role` is "subject",
    "object", "possessor" or anything else. `is_finite` holds for its whole verb group.
    """
    prefix = "_".join(function_words) + "+" if function_words else ""
    if pos in ("VERB", "AUX"):
        if is_finite:
            return f"v:{prefix}fin"
        if "VerbForm=Inf" in morph:
            return f"v:{prefix}inf"
        return f"v:{prefix}{'attr' if modifies_noun and not prefix else 'ger'}"
    if role == "possessor" and not prefix:
        return "adj:poss" if has_cases else "n:poss"
    if pos in ("ADV", "PART", "ADP", "INTJ") and not prefix:
        return "adv"
    if pos == "ADJ" and not prefix:
        return "adj:attr" if modifies_noun else "adj:compl"
    if has_cases and (case := _CASE.search(morph)):
        return f"n:{prefix}{_CASES.get(case[1], case[1])}"
    if prefix:
        return f"n:{prefix}X"
    return f"n:{'attr' if modifies_noun else _ROLES.get(role or '', 'adv')}"


def split_formeme(formeme: str) -> tuple[str, str]:
    """Return the category and the function words: `("n:+4", "na")` for `n:na+4`."""
    match = _FUNCTION_WORDS.search(formeme)
    return (_FUNCTION_WORDS.sub("+", formeme), match[0][:-1]) if match else (formeme, "")


def join_formeme(category: str, function_words: str) -> str:
    """Return the formeme that `split_formeme` splits into these parts."""
    return category.replace("+", f"{function_words}+" if function_words else "")
