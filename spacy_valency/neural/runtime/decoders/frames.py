"""From the candidates' scores to each verb's lemma, frames, probabilities and roleset."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ....doc.calibration import Calibration
from ....lexicon.frame import get_base, get_marker
from ..senses import Senses
from . import Columns, DetectedPredicates

# If the best frame's particle or reflexive is less likely than this, the verb is another lemma.
_MIN_MARKER_PROBABILITY = 0.02
_FIELDS = ("lemma", "frames", "probabilities", "slots", "roleset", "is_frameless", "marker")


class _Row(NamedTuple):
    lemma: str
    # The lemma's frames, and how many frames and frameless senses stand before this row's.
    frames: tuple[str, ...]
    rank: int
    slots: str
    roleset: str | None
    is_frameless: bool
    marker: int


class FrameDecoder:
    outputs: tuple[str, ...] = ("scores", "best", "marker_shares", "marker")

    def __init__(self, senses: Senses, markers: list[str], calibration: Calibration) -> None:
        self._senses, self._markers, self._calibration = senses, markers, calibration
        self._starts = None if senses.starts_frame.all() else senses.starts_frame
        self._frames: dict[range, tuple[str, ...]] = {}
        self._describe = cache(self._describe_row)

    def decode(self, detected: DetectedPredicates) -> Columns:
        arrays = detected.arrays
        rows, best = arrays["rows"], arrays["best"]
        marker_probabilities = arrays["marker_shares"].reshape(len(best), -1)
        weights = self._calibration.compute_probabilities(
            arrays["scores"], arrays["owners"], arrays["certainty"]
        )
        best_rows = rows.take(best).tolist()
        if self._starts is not None:
            # A frame's probability is the sum over its rolesets.
            starts = self._starts.take(rows).nonzero()[0]
            weights, best = np.add.reduceat(weights, starts), starts.searchsorted(best, "right") - 1
        scores = tuple(weights.tolist())
        verbs: list[tuple[Any, ...]] = []
        for n, (index, row) in enumerate(zip(best.tolist(), best_rows)):
            lemma, frames, rank, slots, roleset, is_frameless, marker = self._describe(row)
            is_unmarked = marker_probabilities.item(n, marker) < _MIN_MARKER_PROBABILITY
            if not lemma or (is_unmarked and row < self._senses.verb_count):
                base = get_base(lemma) or detected.candidates[n].base
                word = self._markers[marker := int(marker_probabilities[n].argmax())]
                verbs.append((f"{base}_{word}" if word else base, (), (), "", None, False, marker))
                continue
            frame_probabilities = scores[index - rank : index - rank + len(frames)]
            if (
                scores[index] < 0.5
                and frame_probabilities
                and (top := max(frame_probabilities)) > scores[index]
            ):
                row = self._senses.rows[frames[frame_probabilities.index(top)]]
                slots, roleset, is_frameless = self._describe(row)[3:6]
            verbs.append((lemma, frames, frame_probabilities, slots, roleset, is_frameless, marker))
        columns: Columns = dict(zip(_FIELDS, zip(*verbs)))
        columns["marker"] = _find_marker_words(columns["marker"], detected)
        return columns

    def _describe_row(self, row: int) -> _Row:
        senses, lexicon = self._senses, self._senses.lexicon
        if row == len(senses):
            return _Row("", (), 0, "", None, False, 0)
        lemma, frame = senses.lemmas[row], senses.frames[row]
        rows = senses.get_lemma_rows(row)
        if rows not in self._frames:
            frame_ids = filter(None, senses.frames[rows.start : rows.stop])
            self._frames[rows] = tuple(dict.fromkeys(frame_ids))
        frames = self._frames[rows]
        # Frameless senses come last, and each counts by itself.
        rank = (
            frames.index(frame)
            if frame
            else len(frames) + senses.frames[rows.start : row].count("")
        )
        return _Row(
            lemma,
            frames,
            rank,
            lexicon.functors[lexicon.canonical_rows[frame]] if frame else "",
            senses.rolesets[row] or None,
            not frame,
            self._markers.index(get_marker(lemma)),
        )


def _find_marker_words(labels: Iterable[int], detected: DetectedPredicates) -> Iterable[Any]:
    """Return the reference to each verb's marker word. A marker with no word has probability 0."""
    if not any(labels) or "marker" not in detected.arrays:
        return repeat(None)
    (verbs,) = (markers := np.array(labels)).nonzero()
    words, markers = (
        (detected.segment_starts + detected.arrays["marker"]).take(verbs),
        markers.take(verbs),
    )
    # Seldom, the sense has another marker than the word that the verb points to most.
    for n in (detected.markers.take(detected.types.take(words)) != markers).nonzero()[0]:
        segment = np.arange(detected.segment_starts[verbs[n]], detected.segment_ends[verbs[n]])
        in_segment = detected.markers.take(detected.types.take(segment))
        fitting = segment[in_segment == markers[n]]
        words[n] = fitting[np.abs(fitting - detected.words[verbs[n]]).argmin()]
    return detected.make_references(verbs, words)
