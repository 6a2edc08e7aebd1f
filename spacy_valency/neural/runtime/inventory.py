"""The labels and rules that a network is trained with."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ...doc.predicate import ARGUMENTS, FORMEMES, IMPLIED
from ...lang import get_conventions
from ...lexicon.lexicon import load_lexicon
from ...text.lemmas import LemmaRules
from ...util.storage import ModelFiles
from .senses import list_senses

INVENTORY = "inventory.json.gz"
# What a feature's name follows in the names of its gold links, its graph output and its column.
FEATURE_PREFIX = "feature."


@dataclass
class Inventory:
    rules: LemmaRules
    # Particles and reflexives. The first is empty, and stands for none.
    markers: list[str]
    # The index of the marker that each lower-case word spells.
    marker_words: dict[str, int]
    # The first is empty, and stands for no argument.
    functors: list[str]
    abbreviations: list[str]
    # The `Sense` of each row of the network's table.
    senses: Sequence[Sequence[str]]
    # The functors of implied arguments, like `functors`.
    implied: list[str] = field(default_factory=lambda: [""])
    # Which of the heads that only some corpora teach it has: PHRASES, MODALS and ROLES.
    extras: list[str] = field(default_factory=list)

    # The values of each feature that `FeatureHead` classifies.
    features: dict[str, list[str | bool]] = field(default_factory=dict)
    # The categories that `FormemeHead` classifies, and the formeme's part for each lower-case
    # spelling of a preposition or subordinator that differs from it or has several words.
    formemes: list[str] = field(default_factory=list)
    function_words: dict[str, str] = field(default_factory=dict)
    # The lemmas that each `get_noun_key` may have as a noun predicate, separated by spaces.
    noun_forms: dict[str, str] = field(default_factory=dict)
    # The data of the `WordLemmatizer` for arguments.
    word_lemmas: dict[str, Any] = field(default_factory=dict)
    # The verb that a noun's frame or roleset is linked to.
    noun_verbs: dict[str, str] = field(default_factory=dict)

    @property
    def capabilities(self) -> frozenset[str]:
        labels = {ARGUMENTS: self.functors[1:], IMPLIED: self.implied[1:], FORMEMES: self.formemes}
        return frozenset([*filter(labels.get, labels), *self.extras])

    def get_abbreviations(self, lang: str) -> frozenset[str]:
        return get_conventions(lang).titles.union(self.abbreviations)

    def to_bytes(self) -> bytes:
        return gzip.compress(json.dumps(asdict(self), ensure_ascii=False).encode(), mtime=0)

    @classmethod
    def read(cls, files: ModelFiles) -> Inventory:
        fields = json.loads(gzip.decompress(files[INVENTORY]))
        if "senses" not in fields:
            # In format 1, the rows were those of the lexicon.
            fields["senses"] = list_senses(load_lexicon(files))
        return cls(LemmaRules(**fields.pop("rules")), **fields)


def read_lemma_rules(files: ModelFiles) -> LemmaRules | None:
    """Return a network's lemma rules, or None for another kind of model."""
    return Inventory.read(files).rules if INVENTORY in files.files else None


def read_functors(files: ModelFiles) -> list[str]:
    """Return the functors that a model can give."""
    return Inventory.read(files).functors[1:] if INVENTORY in files.files else []
