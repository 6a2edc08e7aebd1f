"""Word association between two languages, estimated from pairs that have no alignment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

import numpy as np

from ...corpus.sentence import GoldVerb, Sentence
from ...doc.features import NEGATED
from ...lexicon.frame import get_marker
from ...util.arrays import SparseValues
from ..aligner import has_translation
from ..alignment_input import AlignmentInput, Clause, get_root, get_verb_unit, split_stem_and_ending
from ..anchors import compute_diagonal_prior, find_anchors, list_cells

_ROUNDS, _AGREEING_FROM = 6, 2
_UNALIGNED = 0.002
_MIN_STRENGTH = 0.0005
_TRANSLATIONS = 4


class Association:
    """`names` are the units, and `arrays` are the `Aligner`'s."""

    def __init__(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> None:
        self.corpora: list[Sequence[Sentence]] = list(zip(*pairs))
        self._parts = cache(split_stem_and_ending)
        sentences = [sentence for corpus in self.corpora for sentence in corpus]
        seen = Counter(part for s in sentences for form in s.forms for part in self._parts(form))
        verbs = {get_verb_unit(verb.lemma) for sentence in sentences for verb in sentence.verbs}
        self.names = [" ", *sorted({name for name, count in seen.items() if count > 1} | verbs)]
        self._units, size = {name: i for i, name in enumerate(self.names)}, len(self.names)
        self.inputs = first, second = (
            self.build_input(self.corpora[0]),
            self.build_input(self.corpora[1]),
        )
        roots = np.unique(list(map(get_root, self.names[1:])), return_inverse=True)[1]
        self.arrays = {"roots": np.r_[0, roots + 1].astype("int64")}
        of_roots = [
            replace(alignment_input, units=self.arrays["roots"][alignment_input.units])
            for alignment_input in self.inputs
        ]
        for prefix, inputs in [("", self.inputs), ("root_", of_roots)]:
            keys, strengths = _train_ibm_model(inputs[0], inputs[1], size)
            # The first key is never looked up with a strength; it keeps the table from being empty.
            self.arrays[f"{prefix}keys"] = np.r_[-1, keys]
            self.arrays[f"{prefix}strengths"] = np.r_[0, strengths].astype("float32")
        self.arrays["verbality"] = self._estimate_verbality()
        self.arrays |= _estimate_pair_evidence(first, second, size)

    def list_stems(self, corpus: Sequence[Sentence]) -> list[str]:
        return [self._parts(form)[0] for sentence in corpus for form in sentence.forms]

    def build_input(self, corpus: Sequence[Sentence]) -> AlignmentInput:
        units = self._units
        verbs = {i: self._build_clause(i, *item) for i, item in index_verbs(corpus).items()}
        words = [
            units.get(part, 0) for s in corpus for form in s.forms for part in self._parts(form)
        ]
        return AlignmentInput.build(np.array(words, int), [len(s.words) for s in corpus], verbs)

    def _build_clause(self, token: int, verb: GoldVerb, sentence: Sentence) -> Clause:
        start, marker = token - verb.token, get_marker(verb.lemma)
        forms = sentence.forms if marker else ()
        markers = [start + i for i, form in enumerate(forms) if form.lower() == marker]
        return Clause(
            self._units.get(get_verb_unit(verb.lemma), 0),
            [(start + i, functor) for i, functor in verb.args],
            bool(verb.features.get(NEGATED.name)),
            None if verb.modal is None or verb.modal == verb.token else start + verb.modal,
            min(markers, key=lambda i: abs(i - token), default=None),
        )

    def _estimate_verbality(self) -> np.ndarray:
        (first, second), size = self.inputs, len(self.names)
        source_indices, target_indices = list_cells(first, second)
        prior = compute_diagonal_prior(source_indices, target_indices, first, second)
        strengths = SparseValues(self.arrays["keys"], self.arrays["strengths"])
        scores = (
            strengths.look_up(first.units[source_indices] * size + second.units[target_indices])
            * prior
        )
        hits, totals = np.zeros((2, size))
        anchors = find_anchors(source_indices, target_indices, scores, first, second)
        for (partners, _), source, other in zip(anchors, (first, second), (second, first)):
            words = ~source.structure.is_verb
            finds_verb = (partners >= 0) & other.structure.is_verb[partners]
            hits += np.bincount(source.endings[words], finds_verb[words], size)
            totals += np.bincount(source.endings[words], minlength=size)
        return ((hits + 0.1) / (totals + 10)).astype("float32")


def index_verbs(corpus: Sequence[Sentence]) -> dict[int, tuple[GoldVerb, Sentence]]:
    starts = accumulate((len(sentence.words) for sentence in corpus), initial=0)
    return {start + v.token: (v, s) for start, s in zip(starts, corpus) for v in s.verbs}


def _train_ibm_model(
    first: AlignmentInput, second: AlignmentInput, units: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys and strengths of IBM Model 1 with a diagonal prior, trained by agreement."""
    source_indices, target_indices = list_cells(first, second)
    prior = compute_diagonal_prior(source_indices, target_indices, first, second)
    keys, cell_keys = np.unique(
        first.units[source_indices] * units + second.units[target_indices], return_inverse=True
    )
    ends = [(source_indices, keys % units), (target_indices, keys // units)]
    tables = [np.ones(len(keys))] * 2
    for step in range(_ROUNDS):
        posteriors = []
        for (tokens, _), table in zip(ends, tables):
            weights = table[cell_keys] * prior
            posteriors.append(weights / (np.bincount(tokens, weights) + _UNALIGNED)[tokens])
        if step >= _AGREEING_FROM:
            posteriors = [posteriors[0] * posteriors[1]] * 2
        counts = [np.bincount(cell_keys, posterior) for posterior in posteriors]
        # The added count keeps a rare word from explaining everything around it.
        tables = [
            n / (np.bincount(condition, n) + 1)[condition]
            for n, (_, condition) in zip(counts, ends)
        ]
    strengths = np.sqrt(tables[0] * tables[1]) * (keys % units > 0) * (keys >= units)
    return keys[strengths > _MIN_STRENGTH], strengths[strengths > _MIN_STRENGTH]


def _estimate_pair_evidence(
    first: AlignmentInput, second: AlignmentInput, units: int
) -> dict[str, np.ndarray]:
    inputs = [
        replace(alignment_input, units=alignment_input.stems) for alignment_input in (first, second)
    ]
    keys, strengths = _train_ibm_model(inputs[0], inputs[1], units)
    pairs = np.column_stack(divmod(keys, units))[np.argsort(-strengths, kind="stable")]
    counts = [np.bincount(alignment_input.stems, minlength=units) for alignment_input in inputs]
    log_odds = np.log((counts[0] + 2) / (counts[1] + 2))
    arrays: dict[str, np.ndarray] = {"leaning": np.clip(log_odds, -3, 3).astype("float32")}
    for n, (source, other) in enumerate([inputs, inputs[::-1]]):
        translations, filled = np.zeros((units, _TRANSLATIONS), "int32"), Counter[int]()
        for unit, translation in pairs[:, [n, 1 - n]].tolist():
            if filled[unit] < _TRANSLATIONS:
                translations[unit, filled[unit]] = translation
                filled[unit] += 1
        # Rotating one language by half its texts makes a negative pair of each.
        negatives = other.rotate_texts(len(other.sizes) // 2)
        true, probability = (
            (
                np.bincount(source.stems, has_translation(source, target, translations), units)
                + prior
            )
            / (counts[n] + 4)
            for target, prior in [(other, 1.5), (negatives, 0.5)]
        )
        evidence = np.log(np.column_stack([(1 - true) / (1 - probability), true / probability]))
        arrays[f"translations{n}"] = translations
        # Text of another kind translates words in other ways, so a miss is weak evidence.
        evidence = np.clip(evidence, -0.6, 4) * translations[:, :1].astype(bool)
        arrays[f"evidence{n}"] = evidence.astype("float32")
    return arrays
