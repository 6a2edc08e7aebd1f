"""Tagging with `paper` or `per-lemma`, on Docs that a parser has been over."""

import gzip
import json
from collections.abc import Mapping, Sequence

import numpy as np
from spacy.tokens import Doc

from ..doc.calibration import Calibration
from ..doc.model import TokenAnnotations
from ..doc.predicate import Predicate, Predicates
from ..lang import get_conventions
from ..lexicon.lexicon import load_lexicon
from ..text.lemmas import LemmaRules
from ..text.segments import extract_token_arrays, find_compound_modifiers
from ..util.storage import ModelFiles
from .features import ALIGNED, Features, extract_verb_features
from .nodes import build_deep_nodes
from .schemes import load_schemes
from .scorer import Weights
from .verb_lemmas import VerbLemmas

TABLES, WEIGHTS, PARALLEL_WEIGHTS = "tables.json.gz", "weights.npz", "parallel.npz"


def add_translation_features(
    features: Features, frames: Sequence[str], lemma: str, links: Mapping[str, Sequence[str]]
) -> tuple[Features, list[bool]]:
    """Return the features with the aligned lemma, and which frames are linked to that lemma."""
    return features | {ALIGNED: [f"l={lemma}"]}, [lemma in links.get(f, ()) for f in frames]


class LinearModel:
    abbreviations: frozenset[str] = frozenset()
    capabilities: frozenset[str] = frozenset()

    def __init__(self, files: ModelFiles) -> None:
        tables = json.loads(gzip.decompress(files[TABLES]))
        self._lexicon, self._scheme = load_lexicon(files), load_schemes()[files.meta["scheme"]]
        self._lemmas = VerbLemmas(
            LemmaRules(**tables["rules"]), tables["joins"], set(tables["frameless"])
        )
        self._trained, self._links = set(tables["trained"]), tables["links"]
        self._calibration = Calibration(*files.meta["calibration"])
        self._weights = Weights.from_bytes(files[WEIGHTS])
        # A verb with no translation gets weights that never leant on one.
        self.reads_translation = PARALLEL_WEIGHTS in files.files
        if self.reads_translation:
            self._parallel_weights = Weights.from_bytes(files[PARALLEL_WEIGHTS])

    def predict(
        self, docs: Sequence[Doc], annotations: Sequence[TokenAnnotations] | None = None
    ) -> list[Predicates]:
        return list(map(self._tag_doc, docs, annotations or [TokenAnnotations()] * len(docs)))

    def _tag_doc(self, doc: Doc, annotations: TokenAnnotations) -> Predicates:
        lexicon, verbs = self._lexicon, {}
        forms, (flags, offsets, sizes) = extract_token_arrays(doc)
        clitics = get_conventions(lexicon.lang).clitics
        excluded = find_compound_modifiers(
            range(len(doc)), flags, offsets, sizes, forms.__getitem__, clitics
        )
        for node, features in extract_verb_features(
            build_deep_nodes(doc, self._scheme, forms), lexicon.lang
        ):
            if node.token in excluded or not self._lemmas.has_frame(node):
                continue
            lemma = self._lemmas.resolve_lemma(node, lexicon, annotations.lemmas.get(node.token))
            rows = lexicon.lemma_rows.get(lemma, range(0))
            frames, slots, probabilities = lexicon.ids[rows.start : rows.stop], "", []
            roleset = None
            if frames:
                scores = self._score_frames(
                    lemma, rows, features, annotations.aligned.get(node.token)
                )
                row = rows[scores.argmax()]
                slots, roleset = lexicon.functors[row], lexicon.rolesets[row]
                probabilities = self._calibration.compute_probabilities(
                    scores - scores.max(), np.zeros(len(frames), int), np.ones(1)
                ).tolist()
            token = doc[node.token]
            verbs[token.idx] = Predicate(
                token.text,
                lemma,
                frames,
                probabilities,
                slots,
                lexicon_key=lexicon.key,
                roleset=roleset,
            )
        return verbs

    def _score_frames(
        self, lemma: str, rows: range, features: Features, aligned: str | None
    ) -> np.ndarray:
        frames = self._lexicon.ids[rows.start : rows.stop]
        if lemma not in self._trained:
            # The first frame wins, unless the corpus has the lemma where the parser missed it.
            frequencies = np.array(self._lexicon.frequencies[rows.start : rows.stop])
            return np.log1p(frequencies) - 0.1 * np.arange(len(frames))
        if aligned and self.reads_translation:
            features, linked = add_translation_features(features, frames, aligned, self._links)
            return self._parallel_weights.score_frames(features, frames, linked)
        return self._weights.score_frames(features, frames)
