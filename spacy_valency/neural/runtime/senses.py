"""The senses that a network chooses among, and a verb form's candidates."""

import math
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...lang import get_conventions
from ...lexicon.frame import VERB, get_base
from ...lexicon.lexicon import Lexicon, compute_row_ranges
from ...text.lemmas import LemmaRules
from ...text.normalization import remove_diacritics
from ...util.errors import ValencyError


class Sense(NamedTuple):
    """A frame with one of its rolesets. Either may be empty."""

    lemma: str
    frame: str
    roleset: str
    pos: str = VERB


def list_senses(lexicon: Lexicon) -> list[Sense]:
    """Return a sense for each frame, with its most frequent roleset."""
    rolesets = (roleset or "" for roleset in lexicon.rolesets)
    return list(map(Sense, lexicon.lemmas, lexicon.ids, rolesets, lexicon.parts_of_speech))


def sort_senses(senses: Iterable[Sense]) -> list[Sense]:
    """Return `senses` sorted by base and lemma, with nouns and a lemma's frameless senses last."""
    return sorted(senses, key=lambda s: (s.pos != VERB, get_base(s.lemma), s.lemma, not s.frame))


class Senses:
    """The network's rows. Those of one frame, of one lemma and of one base are adjacent."""

    def __init__(self, listed: Sequence[Sequence[str]], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.lemmas, self.frames, self.rolesets, *rest = zip(*listed)
        # Formats 1 and 2 have only verbs.
        self.parts_of_speech = rest[0] if rest else (VERB,) * len(listed)
        self.verb_count = self.parts_of_speech.count(VERB)
        if lacking := set(self.frames).difference(lexicon.canonical_rows, [""]):
            raise ValencyError(
                f"The model has the frame {min(lacking)}, which its lexicon lacks. Train it again."
            )
        # Both are of verbs.
        self.lemma_rows = compute_row_ranges(self.lemmas[: self.verb_count])
        self.base_rows = compute_row_ranges(map(get_base, self.lemmas[: self.verb_count]))

    def __len__(self) -> int:
        return len(self.lemmas)

    def __iter__(self) -> Iterator[Sense]:
        return map(Sense, self.lemmas, self.frames, self.rolesets, self.parts_of_speech)

    @cached_property
    def noun_rows(self) -> dict[str, range]:
        """The rows of each noun's lemma."""
        ranges, first = compute_row_ranges(self.lemmas[self.verb_count :]), self.verb_count
        return {lemma: range(first + r.start, first + r.stop) for lemma, r in ranges.items()}

    def get_lemma_rows(self, row: int) -> range:
        """Return the rows that have the lemma and part of speech of `row`."""
        return (self.lemma_rows if row < self.verb_count else self.noun_rows)[self.lemmas[row]]

    @cached_property
    def starts_frame(self) -> np.ndarray:
        """Whether each row, and the one past the end, is of another frame than the row before."""
        frames = np.array(["", *self.frames, ""], object)
        return (frames[1:] != frames[:-1]) | (frames[1:] == "")

    @cached_property
    def first_rows(self) -> np.ndarray:
        """The first row of each row's frame."""
        return np.flatnonzero(self.starts_frame)[self.starts_frame.cumsum() - 1]

    @cached_property
    def rows(self) -> dict[str, int]:
        """The first row of each frame."""
        return {frame: row for row, frame in reversed(list(enumerate(self.frames))) if frame}

    def find_row(self, frame_id: str) -> int:
        """Return the first row of a frame under any of its IDs, or -1."""
        return self.rows.get(self.lexicon.get_canonical_id(frame_id), -1)


class Candidates(NamedTuple):
    # The most probable base, which names the verb if the lexicon lacks it.
    base: str
    # Rows of `Senses`, as int64. A verb that has none takes the one row past their end.
    rows: bytes
    # The log-probability of each row's base, given the form, as float32.
    priors: bytes
    # Whether the form itself is a denial, as `nekoupil` is and `nechal` is not.
    is_negative: bool


def find_candidates(
    form: str, rules: LemmaRules, senses: Senses, input_lemma: str | None = None
) -> Candidates:
    bases = rules.find_bases(form, senses.base_rows, input_lemma)
    best, prefix = bases[0][0], get_conventions(senses.lexicon.lang).negative_prefix
    is_negative = bool(prefix) and all(
        form.startswith(prefix * (1 + remove_diacritics(base).startswith(prefix)))
        for base, _ in bases
    )
    rows, priors = array("q"), array("f")
    for base, probability in bases:
        base_rows = senses.base_rows.get(base) or [len(senses)]
        rows.extend(base_rows)
        priors += array("f", [math.log(probability)]) * len(base_rows)
    return Candidates(best, rows.tobytes(), priors.tobytes(), is_negative)


def get_noun_key(form: str) -> str:
    """Return the key of a word in `Inventory.noun_forms`."""
    return remove_diacritics(form.lower())


def find_noun_candidates(form: str, noun_forms: Mapping[str, str], senses: Senses) -> Candidates:
    lemmas = noun_forms.get(get_noun_key(form), "").split()
    rows = array("q", [row for lemma in lemmas for row in senses.noun_rows[lemma]] or [len(senses)])
    return Candidates(form, rows.tobytes(), bytes(4 * len(rows)), False)


def join_candidates(verbs: list[Candidates]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the verbs' concatenated rows and priors, and each candidate's verb index."""
    _, rows, priors, _ = zip(*verbs)
    group_ids = np.arange(len(verbs)).repeat([len(row) // 8 for row in rows])
    # Bytes are joined several times as fast as arrays.
    join = bytearray().join
    return np.frombuffer(join(rows), np.int64), np.frombuffer(join(priors), np.float32), group_ids
