"""Counts of the senses in some texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..io.records import Record, collapse_whitespace
from ..lexicon.frame import NOUN, get_base
from .hits import Hit
from .roles import get_arguments

_MAX_FILLERS = 5
_WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:['’-]\w+)*")


class Sense(NamedTuple):
    lemma: str
    frame: str | None
    # Only for a sense that has no frame.
    roleset: str | None
    gloss: str | None

    @classmethod
    def from_record(cls, verb: Record) -> Sense:
        frame = verb["frame"]
        return cls(verb["lemma"], frame, None if frame else verb["roleset"], verb["gloss"])


@dataclass
class SenseCounts:
    # The functors whose words are counted.
    functors: Sequence[str] = ()
    # Whether `give_up` counts towards the total of `give`.
    phrasal: bool = False
    # Whether `acquisition` counts as a use of `acquire`.
    merges_nouns: bool = False
    words: int = 0
    senses: Counter[Sense] = field(default_factory=Counter)
    lemmas: Counter[str] = field(default_factory=Counter)
    rolesets: dict[Sense, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    fillers: dict[tuple[str, Sense], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def add(self, record: Record, hits: Iterable[Hit]) -> None:
        self.words += count_words(record)
        self.add_hits(hits)

    def add_hits(self, hits: Iterable[Hit]) -> None:
        for _, verb, _ in hits:
            sense = Sense.from_record(verb)
            if verb["pos"] == NOUN:
                sense = self._get_noun_sense(verb, sense)
            if verb["roleset"]:
                self.rolesets[sense][verb["roleset"]] += 1
            self.senses[sense] += 1
            self.lemmas[self.get_family(sense)] += 1
            for argument in get_arguments(verb) if self.functors else ():
                if argument["functor"] in self.functors:
                    word = collapse_whitespace((argument["referent"] or argument)["text"].lower())
                    self.fillers[argument["functor"], sense][word] += 1

    def _get_noun_sense(self, noun: Record, sense: Sense) -> Sense:
        """Return the sense under its verb's lemma, or under one that no verb has, as `offer
        (noun)`.
        """
        lemma = noun["verb_lemma"] if self.merges_nouns else None
        return sense._replace(lemma=lemma or f"{sense.lemma} (noun)")

    def get_family(self, sense: Sense) -> str:
        return get_base(sense.lemma) if self.phrasal else sense.lemma

    def get_total(self, sense: Sense) -> int:
        """Return the count of the sense's lemma."""
        return self.lemmas[self.get_family(sense)]

    def compute_percent(self, sense: Sense) -> float:
        return 100 * self.senses[sense] / max(self.get_total(sense), 1)

    def compute_per_million(self, sense: Sense) -> float:
        return 1e6 * self.senses[sense] / max(self.words, 1)

    def rank_senses(self) -> list[Sense]:
        """Return the senses by descending frequency of their lemma, and then by their own."""
        return sorted(
            self.senses, key=lambda s: (-self.get_total(s), self.get_family(s), -self.senses[s])
        )

    def format_filler_cells(self, sense: Sense, prefix: str = "") -> dict[str, str]:
        """Return the most frequent words of each functor, in a column each."""
        many = len(self.functors) > 1
        return {
            f"{prefix}fillers{f'_{functor}' * many}": format_counts(self.fillers[functor, sense])
            for functor in self.functors
        }


def count_words(record: Record) -> int:
    return len(_WORD.findall(record["text"]))


def format_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{word} {count}" for word, count in counts.most_common(_MAX_FILLERS))
