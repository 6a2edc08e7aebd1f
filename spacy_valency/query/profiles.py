"""Counts of how a lemma's senses are used: their patterns, forms, fillers and grammar."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..io.records import Record
from ..io.rows import Row
from ..io.sentences import extract_sentence
from ..lexicon.frame import PARTICIPANTS, Frame
from .counterparts import find_translation
from .coverage import Coverage
from .groups import Grouping
from .hits import Hit, Query
from .properties import NO_VALUE, get_property
from .roles import get_arguments
from .senses import Sense

IMPLIED = "implied"
GRAMMAR = ("voice", "tense", "negated")
_MAX_VALUES, _MAX_FILLERS = 6, 8
# A good example has about this many characters.
_IDEAL_EXAMPLE_CHARS = 60


class Value(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]
    percent: float
    # For a filler, its logDice.
    score: float | None = None


class SlotProfile(NamedTuple):
    functor: str
    # How often a word expresses it.
    expressed: Value
    forms: list[Value]
    fillers: list[Value]


class SenseProfile(NamedTuple):
    sense: Sense
    frame: Frame | None
    uses: Value
    patterns: list[Value]
    slots: list[SlotProfile]
    # The values of each of `GRAMMAR`.
    grammar: dict[str, list[Value]]
    translations: list[Value]
    examples: list[str]


class LemmaProfile(NamedTuple):
    lemma: str
    # The value of `--by`, or empty.
    group: str
    senses: list[SenseProfile]
    # The rows of `Coverage`.
    gaps: list[Row]


@dataclass
class _SenseCounts:
    count: int = 0
    # By "patterns", "translations", "expressed", or a name in `GRAMMAR`.
    values: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # Both are by functor.
    forms: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    fillers: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # The best example of each pattern, with its quality.
    examples: dict[str, tuple[float, str]] = field(default_factory=dict)

    def add(self, hit: Hit) -> None:
        record, verb, other = hit
        self.count += 1
        forms: dict[str, str] = {}
        for argument in get_arguments(verb):
            functor = argument["functor"]
            if argument["is_slot"] or functor in PARTICIPANTS:
                forms.setdefault(
                    functor, IMPLIED if argument["is_implied"] else argument.get("formeme") or "?"
                )
                if lemma := get_filler_lemma(argument):
                    self.fillers[functor][lemma] += 1
        for functor, form in forms.items():
            self.forms[functor][form] += 1
            self.values["expressed"][functor] += form not in (IMPLIED, "drop")
        pattern = " ".join(f"{f}({forms[f]})" for f in sorted(forms, key=_rank_functor)) or NO_VALUE
        self.values["patterns"][pattern] += 1
        for name in GRAMMAR:
            self.values[name][get_property(name, record, verb)] += 1
        if other:
            counterpart = find_translation(record, verb, other)
            self.values["translations"][counterpart["lemma"] if counterpart else NO_VALUE] += 1
        sentence = extract_sentence(record, verb)
        example = _rate_example(sentence, verb), sentence
        self.examples[pattern] = max(example, self.examples.get(pattern, example))


def get_filler_lemma(argument: Record) -> str | None:
    """Return the lemma that fills a slot, or None for a clause or a dropped subject."""
    formeme = argument.get("formeme") or ""
    is_word = formeme != "drop" and not formeme.endswith("fin")
    return (argument["referent"] or argument).get("lemma") if is_word else None


def _rank_functor(functor: str) -> tuple[int, str]:
    return [*PARTICIPANTS, functor].index(functor), functor


def _rate_example(sentence: str, verb: Record) -> float:
    """Return a higher number for a sentence that is confidently tagged, whole and short."""
    is_whole = sentence[:1].isupper() and sentence[-1:] in ".?!" and sentence.count('"') % 2 == 0
    length_penalty = abs(math.log(max(len(sentence), 1) / _IDEAL_EXAMPLE_CHARS))
    return 2 * (verb["score"] or 0.5) + is_whole - length_penalty


class Profiler:
    def __init__(self, query: Query, grouping: Grouping, example_count: int) -> None:
        self._query, self._grouping, self._example_count = query, grouping, example_count
        self._counts: dict[tuple[str, str], dict[Sense, _SenseCounts]] = defaultdict(
            lambda: defaultdict(_SenseCounts)
        )
        self._coverage: dict[tuple[str, str], Coverage] = defaultdict(
            lambda: Coverage(query.names, 1)
        )
        # How often each lemma is an argument of any verb.
        self._frequencies: Counter[str | None] = Counter()

    def add_texts(self, texts: Iterable[tuple[Record, list[Hit]]], corpus: str = "") -> None:
        for record, hits in texts:
            arguments = (argument for verb in record["verbs"] for argument in verb["args"] or ())
            self._frequencies.update([(a["referent"] or a).get("lemma") for a in arguments])
            group = self._grouping.get_group(record, corpus) if self._grouping.names else ()
            for hit in hits:
                key = (
                    hit.verb["lemma"],
                    ", ".join(self._grouping.add_properties(group, record, hit.verb)),
                )
                self._counts[key][Sense.from_record(hit.verb)].add(hit)
                self._coverage[key].add(hit)

    def iter_profiles(self) -> Iterator[LemmaProfile]:
        for key, senses in sorted(self._counts.items()):
            total = sum(counts.count for counts in senses.values())
            ranked = sorted(senses.items(), key=lambda item: -item[1].count)
            profiles = [self._summarize_sense(sense, counts, total) for sense, counts in ranked]
            yield LemmaProfile(*key, profiles, self._coverage[key].list_rows())

    def _summarize_sense(self, sense: Sense, counts: _SenseCounts, total: int) -> SenseProfile:
        def rank_values(values: Counter[str]) -> list[Value]:
            return [
                Value(name, n, 100 * n / counts.count)
                for name, n in values.most_common(_MAX_VALUES)
            ]

        frame = self._query.names.find_frame(sense.frame)
        listed = (
            [slot.functor for slot in frame.slots or () if "|" not in slot.functor] if frame else []
        )
        slots = [
            SlotProfile(
                functor,
                Value(functor, n := counts.values["expressed"][functor], 100 * n / counts.count),
                rank_values(counts.forms[functor]),
                self._rank_fillers(counts.fillers[functor]),
            )
            for functor in sorted({*listed, *counts.forms}, key=_rank_functor)
        ]
        patterns = rank_values(counts.values["patterns"])
        examples = dict.fromkeys(counts.examples[pattern.name][1] for pattern in patterns)
        return SenseProfile(
            sense,
            frame,
            Value(sense.lemma, counts.count, 100 * counts.count / total),
            patterns,
            slots,
            {name: rank_values(counts.values[name]) for name in GRAMMAR},
            rank_values(counts.values["translations"]),
            list(examples)[: self._example_count],
        )

    def _rank_fillers(self, fillers: Counter[str]) -> list[Value]:
        """Return the fillers by descending logDice.

        Those seen once come last, since it favours them.
        """
        total = fillers.total()
        values: Sequence[Value] = [
            Value(
                lemma,
                n,
                100 * n / total,
                14 + math.log2(2 * n / (total + self._frequencies[lemma])),
            )
            for lemma, n in fillers.items()
        ]
        return sorted(values, key=lambda v: (v.count == 1, -(v.score or 0), v.name))[:_MAX_FILLERS]
