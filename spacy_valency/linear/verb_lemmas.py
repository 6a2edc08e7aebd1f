"""A verbal node's lexicon lemma: the parser's lemma, with its particle or reflexive."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from ..lexicon.frame import get_base, get_marker
from ..lexicon.lexicon import Lexicon
from ..text.lemmas import LemmaRules
from .nodes import Node


@dataclass
class VerbLemmas:
    rules: LemmaRules
    # Whether a nearby word was mostly part of the lemma in training, by `_find_marker_candidates`'s
    # key.
    joins: dict[str, bool]
    # Predicate forms that mostly had no frame in training, such as `according`, by
    # `_make_usage_key`.
    frameless: Container[str]

    def has_frame(self, node: Node) -> bool:
        return _make_usage_key(node) not in self.frameless

    def resolve_lemma(self, node: Node, lexicon: Lexicon, input_lemma: str | None = None) -> str:
        base = input_lemma or node.lemma
        if input_lemma or base not in lexicon.base_rows or node.form in self.rules.known:
            bases = [
                base for base, _ in self.rules.find_bases(node.form, lexicon.base_rows, input_lemma)
            ]
            base = base if base in bases or bases[0] not in lexicon.base_rows else bases[0]
        for key, lemma, by_label in _find_marker_candidates(node, base, lexicon):
            if self.joins.get(key, by_label or base not in lexicon.lemma_rows):
                return lemma
        markers = [word.form for word in node.helpers if word.role == "marker"]
        return base if base in lexicon.lemma_rows else "_".join([base, *markers[:1]])


def learn_joins(verbs: Iterable[tuple[Node, str]], lexicon: Lexicon) -> dict[str, bool]:
    """Return whether each nearby word usually joins the lemma.

    `verbs` are nodes with gold lemmas.
    """
    votes: Counter[str] = Counter()
    for node, gold in verbs:
        for key, lemma, _ in _find_marker_candidates(node, get_base(gold), lexicon):
            votes[key] += 1 if lemma == gold else -1
    return {key: vote > 0 for key, vote in sorted(votes.items()) if vote}


def learn_frameless(nodes: Iterable[tuple[Node, bool]]) -> list[str]:
    """Return the usages that usually have no frame.

    `nodes` come with whether they have a gold frame.
    """
    votes: Counter[str] = Counter()
    for node, has_frame in nodes:
        votes[_make_usage_key(node)] += -1 if has_frame else 1
    return sorted(usage for usage, vote in votes.items() if vote >= 2)


def _make_usage_key(node: Node) -> str:
    return f"{node.form} {node.role} {bool(node.helpers)} {bool(node.children)}"


def _find_marker_candidates(
    node: Node, base: str, lexicon: Lexicon
) -> Iterator[tuple[str, str, bool]]:
    """Yield each word near the verb that makes a lemma with it, and whether the parser says it
    does.
    """
    rows = lexicon.base_rows.get(base, range(0))
    lemmas = {get_marker(lemma): lemma for lemma in lexicon.lemmas[rows.start : rows.stop]}
    words = [
        *node.helpers,
        *(word for child in node.children for word in child.links[:1] or [child]),
    ]
    # A reflexive may stand with the verb that governs this one.
    words += node.parent.helpers if node.parent and not node.is_finite else ()
    for word in words:
        if lemma := lemmas.get(word.form):
            is_helper = word in node.helpers
            yield (
                f"{lemma} {word.role} {word.pos} {is_helper} {word.token == node.token + 1}",
                lemma,
                is_helper,
            )
