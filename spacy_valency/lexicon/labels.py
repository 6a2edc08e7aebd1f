"""Short sense labels from the names that lexicons give to frames and rolesets."""

import re

_MAX_LABEL_CHARS = 50
_CLAUSE_END = re.compile(r"(?<=[,;])\s+(?![^()]*\))")


def clean_label(name: str, lemma: str) -> str | None:
    """Return `name` without its lemma's prefix and annotators' notes, or None if empty."""
    label = " ".join(re.sub(r",(?=[^\W\d])", ", ", name.replace("_", " ")).split())
    prefix = re.escape(lemma).replace("_", "[ -]")
    label = re.sub(rf"^{prefix}: *(?=\S)|\W*\b(verb|noun) frame only\W*", "", label)
    if label.isupper():
        return None
    # Capitals mark a sentence's start, or stress a word as in `stát KOLIK`.
    label = re.sub(r"^[^\W\d](?=[a-z])|\b(CO|KOLIK)\b", lambda match: match[0].lower(), label)
    return shorten_label(label) or None


def shorten_label(label: str) -> str:
    """Return the leading clauses of `label` that fit in `_MAX_LABEL_CHARS`."""
    first, *rest = _CLAUSE_END.split(re.sub(r"^(to|cf\.?) ", "", label))
    for clause in rest:
        if len(first) + len(clause) >= _MAX_LABEL_CHARS:
            break
        first += f" {clause}"
    return first.rstrip(",;. ")


def list_clauses(label: str) -> list[str]:
    return re.split(r"\s*[,;]\s*(?![^()]*\))", label)


def split_label(label: str) -> frozenset[str]:
    """Return the clauses of `label`. Two labels with the same ones read alike."""
    return frozenset(list_clauses(label.lower()))
