"""The uses that the lexicon does not cover: unlisted forms, and senses with no frame."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..io.records import Record
from ..io.rows import Row
from ..io.sentences import extract_sentence
from ..lexicon.forms import is_form_listed
from ..lexicon.frame import VERB, Slot
from .hits import Hit
from .name_resolution import NameResolver

UNLISTED_FORM, NO_FRAME, NO_ENTRY = "unlisted form", "sense with no frame", "lemma with no frame"
# The forms that grammar puts in place of a slot's listed ones.
_SUBJECTS, _DIRECT_CASES = ("n:1", "n:subj"), ("n:1", "n:4")
_AGENTS = ("n:7", "n:od+2", "n:by+X")
_QUANTITIES = (
    "n:2",
    "n:kolem+2",
    "n:okolo+2",
    "n:přes+4",
    "n:na+4",
    "n:po+6",
    "n:než+1",
    "n:než+4",
)
_QUANTIFIER = re.compile(
    r"\d|\b(\w*(náct|cet|desát)|pět|šest|sedm|osm|devět|deset|st[oa]|set|tisíc\w*|mili\w+|(ně|to|)kolik"
    r"|mnoho|málo|hodně|dost|víc|více|méně|pár|moc|trochu)\b",
    re.IGNORECASE,
)


class Gap(NamedTuple):
    type: str
    lemma: str
    # The frame, or the roleset of a sense that has none.
    sense: str | None
    functor: str | None = None
    formeme: str | None = None


class Coverage:
    def __init__(self, names: NameResolver, example_count: int) -> None:
        self._names, self._example_count = names, example_count
        self.counts: Counter[Gap] = Counter()
        self._examples: dict[Gap, list[str]] = {}
        self._is_listed = lru_cache(100_000)(self._check_form)

    def add(self, hit: Hit) -> None:
        for gap in self._find_gaps(hit.verb):
            self.counts[gap] += 1
            examples = self._examples.setdefault(gap, [])
            if len(examples) < self._example_count:
                examples += {extract_sentence(hit.record, hit.verb)} - set(examples)

    def _find_gaps(self, verb: Record) -> Iterator[Gap]:
        lemma, frame = verb["lemma"], verb["frame"]
        if not frame and verb["pos"] == VERB:
            yield Gap(
                NO_FRAME if self._names.has_frames(lemma) else NO_ENTRY, lemma, verb["roleset"]
            )
        for argument in verb["args"] or () if frame else ():
            functor, formeme = argument["functor"], argument.get("formeme")
            is_judged = formeme and argument["is_slot"] and not argument["is_implied"]
            if is_judged and not any(
                self._is_listed(frame, functor, form) for form in _list_source_forms(verb, argument)
            ):
                yield Gap(UNLISTED_FORM, lemma, frame, functor, formeme)

    def _check_form(self, frame_id: str, functor: str, formeme: str) -> bool:
        frame = self._names.find_frame(frame_id)
        slots: list[Slot] = [s for s in (frame and frame.slots) or () if functor in s.functors]
        return not slots or any(is_form_listed(slot, formeme) for slot in slots)

    def list_rows(self) -> list[Row]:
        """Return a row for each gap, most frequent first."""
        return [
            gap._asdict() | {"count": count, "examples": " | ".join(self._examples[gap])}
            for gap, count in sorted(self.counts.items(), key=lambda item: (-item[1], str(item[0])))
        ]


def _list_source_forms(verb: Record, argument: Record) -> Iterator[str]:
    """Yield the argument's formeme, and those that a passive, a numeral or a negation replaced."""
    formeme = argument["formeme"]
    yield formeme
    is_quantity = formeme in _QUANTITIES and _QUANTIFIER.search(argument["phrase"])
    if is_quantity or (formeme == "n:2" and verb["negated"]):
        yield from _DIRECT_CASES
    if verb.get("voice") in ("Pass", "RflPass"):
        yield from (
            ("n:4", "n:obj") if formeme in _SUBJECTS else _SUBJECTS if formeme in _AGENTS else ()
        )
