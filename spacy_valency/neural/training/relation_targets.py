"""The gold that leads from one token to others of its sentence, as flat arrays."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...corpus.sentence import ARGUMENTS, Sentence
from ...doc.features import NEGATED
from ...lexicon.frame import NUMBERED_ROLES
from ..runtime.inventory import FEATURE_PREFIX, Inventory

# The functors of some of a verb's arguments, in a corpus that does not have them all.
PARTIAL_ARGUMENTS = "partial_arguments"
RELATIONS = (
    "arguments", "implied", "roles", "modal", "negated", "start", "end", "referent",
    "function_word", PARTIAL_ARGUMENTS,
)  # fmt: skip

# A link's kind, its source token, and its target tokens with their labels, counted from 1.
_Relation = tuple[str, int, Iterable[tuple[int, int]]]


@dataclass
class Links:
    # Rows of source token, target token and label, in the order of the sources.
    rows: np.ndarray
    # For each token, whether the gold says what it links to.
    known: np.ndarray

    @cached_property
    def sources(self) -> np.ndarray:
        return self.rows[:, 0].copy()


def encode_links(
    sentences: Iterable[Sentence], starts: Sequence[int], inventory: Inventory
) -> dict[str, Links]:
    """Return the links of each relation.

    `starts` has each sentence's first token, and then the total.
    """
    relations = [*RELATIONS, *(FEATURE_PREFIX + name for name in inventory.features)]
    rows, known = ({relation: array("q") for relation in relations} for _ in range(2))
    functor_ids = {functor: i for i, functor in enumerate(inventory.functors)}
    implied_ids = {functor: i for i, functor in enumerate(inventory.implied)}
    for sentence, first in zip(sentences, starts):
        for relation, source, targets in _extract_links(
            sentence, functor_ids, implied_ids, inventory.features, bool(inventory.formemes)
        ):
            known[relation].append(first + source)
            for target, label in targets:
                rows[relation].extend((first + source, first + target, label))
    return {
        relation: Links(
            np.array(rows[relation], "int64").reshape(-1, 3),
            np.bincount(np.array(known[relation], "int64"), minlength=starts[-1]) > 0,
        )
        for relation in relations
    }


def _extract_links(
    sentence: Sentence,
    functors: dict[str, int],
    implied: dict[str, int],
    features: Mapping[str, list[str | bool]],
    has_formemes: bool,
) -> Iterator[_Relation]:
    for verb in sentence.predicates:
        token, labels = verb.token, [(i, functors.get(f, 0)) for i, f in verb.args]
        if verb.has_args and ARGUMENTS in sentence.annotates:
            yield "arguments", token, labels
        elif labels and len(functors) > 1:
            yield PARTIAL_ARGUMENTS, token, labels
        if verb.implied is not None:
            yield "implied", token, [(i, implied.get(f, 0)) for i, f in verb.implied]
        if verb.roles is not None:
            spans = [(NUMBERED_ROLES.index(role) + 1, i, j) for role, i, j in verb.roles]
            yield (
                "roles",
                token,
                [(i, n) for n, first, last in spans for i in range(first, last + 1)],
            )
        if verb.modal is not None:
            yield "modal", token, [(verb.modal, 1)]
        for name, value in verb.features.items():
            if name == NEGATED.name:
                yield name, token, [(token, 1)] if value else []
            elif value in features.get(name, ()):
                yield FEATURE_PREFIX + name, token, [(token, features[name].index(value) + 1)]
    for token, word in enumerate(sentence.words):
        if word.phrase:
            yield "start", token, [(word.phrase[0], 1)]
            yield "end", token, [(word.phrase[1], 1)]
        if word.referents is not None:
            yield "referent", token, [(i, 1) for i in word.referents or [token]]
        if word.formeme and has_formemes:
            yield "function_word", token, [(min(word.function_words, default=token), 1)]
