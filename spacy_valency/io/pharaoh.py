"""Pharaoh alignment files, whose links count either words between spaces or spaCy's tokens."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ..parallel.links import Links, check_links, parse_links
from ..util.errors import ValencyError

# This many texts whose links end just at the last word, and none beyond it, show a count of words.
_MIN_EVIDENCE_COUNT = 2

Linked = tuple[Doc, Doc, Links]


def parse_token_links(a: Doc, b: Doc, line: str, counted: str, where: str) -> Links:
    """Return the links in `line` as token indices. `counted` is "words" or "tokens"."""
    links = parse_links(line, where)
    first, second = (
        _group_by_word(doc) if counted == "words" else _group_by_token(doc) for doc in (a, b)
    )
    check_links(links, len(first), len(second), counted, where)
    return [(i, j) for source, target in links for i in first[source] for j in second[target]]


def _group_by_token(doc: Doc) -> list[list[int]]:
    return [[i] for i in range(len(doc))]


def _group_by_word(doc: Doc) -> list[list[int]]:
    """Return the tokens of each word between spaces, without its punctuation."""
    words: list[list[int]] = [[]]
    for token in doc:
        if not token.is_space:
            words[-1].append(token.i)
        if words[-1] and (token.whitespace_ or token.is_space):
            words.append([])
    return [[i for i in word if not doc[i].is_punct] or word[:1] for word in words if word]


def infer_link_unit(pairs: Iterable[Linked], name: object) -> str:
    annotations, matters = 0, False
    for *docs, links in pairs:
        for doc, positions in zip(docs, zip(*links)):
            words = _group_by_word(doc)
            if len(words) <= max(positions) < len(doc):
                return "tokens"
            if any(
                0 <= position < len(words) and words[position] != [position]
                for position in positions
            ):
                matters = True
                annotations += max(positions) == len(words) - 1
    if matters and annotations < _MIN_EVIDENCE_COUNT:
        raise ValencyError(
            f"{name}: it is unclear whether its links count words between spaces or spaCy's "
            "tokens. Pass --pretokenized for text that is split already, or else --links words "
            "or --links tokens."
        )
    return "words"
