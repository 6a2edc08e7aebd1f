"""Picking verbs for a person to check, as a table that `evaluate` and `adapt` read back."""

import heapq
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..corpus.review import RANDOM, SUFFIXES, format_candidates, mark_verb
from ..io.rows import Row, RowOutput
from ..io.sentences import locate_sentence
from ..lexicon.frame import VERB
from ..util.errors import ValencyError, print_note
from ..util.files import get_format_suffix
from .hits import Hit, Query
from .name_resolution import NameResolver

_COLUMNS = "context candidates choice lemma score lang selection source line start".split()


@dataclass
class ReviewSelection:
    max_score: float | None = None
    without_frame: bool = False
    # How many to draw at random, or else how many of the lowest scores to keep.
    sample: int | None = None
    limit: int | None = None
    seed: int = 0

    def select_hits(self, hits: Iterable[Hit]) -> Iterable[Hit]:
        hits = filter(self._is_eligible, hits)
        if self.sample:
            # They stay in random order, so that any first part of them is a random sample too.
            rng = random.Random(self.seed)
            return heapq.nsmallest(self.sample, hits, key=lambda _: rng.random())
        if self.limit:
            return heapq.nsmallest(self.limit, hits, key=lambda hit: hit.verb["score"] or 0)
        return hits

    def _is_eligible(self, hit: Hit) -> bool:
        frame, score = hit.verb["frame"], hit.verb["score"]
        if self.max_score is None:
            return hit.verb["pos"] == VERB and not (self.without_frame and frame)
        return hit.verb["pos"] == VERB and (
            score <= self.max_score if frame else self.without_frame
        )


def write_review(
    query: Query, inputs: Sequence[Path], selection: ReviewSelection, path: Path, overwrite: bool
) -> None:
    if get_format_suffix(path) not in SUFFIXES:
        raise ValencyError(f"{path}: name it .csv or .tsv, so that a spreadsheet opens it.")
    if selection.sample and selection.limit:
        raise ValencyError("Use --sample for random verbs, or --limit for the lowest scores.")
    output = RowOutput(None, path, inputs, overwrite)
    is_filtered = query.has_filters or selection.max_score is not None or selection.without_frame
    label = RANDOM if selection.sample and not is_filtered else "filtered"
    hits = selection.select_hits(query.search(inputs))
    output.write((_make_row(hit, query.names) | {"selection": label} for hit in hits), _COLUMNS)
    query.print_summary()
    print_note(f"Wrote {path}. Fill in its column `choice`, and give it to `evaluate` or `adapt`.")


def _make_row(hit: Hit, names: NameResolver) -> Row:
    record, verb, _ = hit
    text, (first, last) = record["text"], locate_sentence(record, verb)
    start, end = verb["start"], verb["start"] + len(verb["text"])
    context = mark_verb(text[first:start], verb["text"], text[end:last])
    # The tagger's own sense is the first candidate.
    senses = {verb["frame"] or verb["roleset"]: verb["gloss"] or ""}
    ranked = filter(None, (names.find_frame(name) for name, _ in verb["candidates"]))
    for frame in (
        *ranked,
        *sorted(names.list_frames(verb["lemma"], record["lang"]), key=lambda f: -f.frequency),
    ):
        senses[frame.id] = (
            f"{frame.gloss or ''} [{' '.join(slot.functor for slot in frame.slots or ())}]"
        )
    return {
        "context": " ".join(context.split()),
        "candidates": format_candidates(item for item in senses.items() if item[0]),
        "choice": None,
        **{name: verb[name] for name in ("lemma", "score", "start")},
        **{name: record[name] for name in ("lang", "source", "line")},
    }
