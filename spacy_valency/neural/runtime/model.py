"""Tagging with `fast` or `accurate`. Python loops over verbs here, and never over tokens."""

import threading
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np
from spacy.tokens import Doc

from ...doc.calibration import Calibration
from ...doc.features import ABSENT
from ...doc.model import TokenAnnotations
from ...doc.predicate import MODALS, Features, Predicate, Predicates
from ...lang import get_conventions
from ...lexicon.frame import NOUN, VERB
from ...lexicon.lexicon import load_lexicon
from ...pipeline.architectures import get_saved_encoder
from ...text.normalization import normalize_form
from ...text.segments import NEGATION, NOUN_FORM, find_compound_modifiers, find_segments
from ...text.token_arrays import TokenTable
from ...text.words import WordSplitter
from ...util.storage import ModelFiles
from .decoders import Arrays, Columns, Decoder, DetectedPredicates
from .decoders.arguments import ArgumentDecoder
from .decoders.features import FeatureDecoder
from .decoders.frames import FrameDecoder
from .decoders.modals import ModalDecoder
from .encoder_sessions import HEADS, EncoderSession, open_session
from .inventory import FEATURE_PREFIX, Inventory
from .negation import NegationScope, Segment
from .nouns import NounDetector
from .padding import Batch, concatenate_outputs, make_padded_batches
from .senses import Candidates, Senses, find_candidates, join_candidates
from .word_types import WordTypes

# The lemmas that the input gives, by word index.
_Lemmas = Mapping[int, str | None] | None


class NeuralModel:
    reads_translation = False

    def __init__(self, files: ModelFiles) -> None:
        lexicon = load_lexicon(files)
        self._inventory = inventory = Inventory.read(files)
        self._senses = Senses(inventory.senses, lexicon)
        self.capabilities, self._lang = inventory.capabilities, lexicon.lang
        self._encoder: EncoderSession = get_saved_encoder(files).load_session_class()(files)
        self._heads = open_session(files[HEADS])
        self.abbreviations = inventory.get_abbreviations(lexicon.lang)
        self._clitics = get_conventions(lexicon.lang).clitics
        self._negation = NegationScope(get_conventions(lexicon.lang))
        self._files, self._types = files, self._create_word_types(())
        self._nouns: NounDetector | None = None
        self._shortlist: int = files.meta["shortlist"]
        self._decoders: list[Decoder] = [
            FrameDecoder(self._senses, inventory.markers, Calibration(*files.meta["calibration"])),
            ArgumentDecoder(inventory, lambda text: self._candidates(text).base),
            FeatureDecoder(inventory),
            *[ModalDecoder()] * (MODALS in inventory.extras),
        ]
        constants = Predicate._field_defaults | {
            "lexicon_key": lexicon.key,
            "capabilities": self.capabilities,
        }
        self._constants = {name: repeat(value) for name, value in constants.items()}
        available = {output.name for output in self._heads.get_outputs()}
        self._outputs = [
            name for decoder in self._decoders for name in decoder.outputs if name in available
        ]
        self._candidates = lru_cache(16_000)(self._find_candidates)
        # The table of word types must not start afresh under another thread's feet.
        self._lock = threading.Lock()

    def _create_word_types(self, noun_forms: Container[str]) -> WordTypes:
        return WordTypes(
            self._encoder,
            self._inventory.marker_words,
            self.abbreviations,
            WordSplitter(get_conventions(self._lang), self._is_known),
            self._negation.trigger_words if MODALS in self._inventory.extras else (),
            noun_forms,
        )

    def enable_nouns(self) -> bool:
        if self._inventory.noun_forms:
            self._nouns = NounDetector(self._files, self._inventory, self._senses)
            self._types = self._create_word_types(self._inventory.noun_forms)
        return bool(self._nouns)

    def predict(
        self, docs: Sequence[Doc], annotations: Sequence[TokenAnnotations] | None = None
    ) -> list[Predicates]:
        lemmas = {
            (doc_index, doc[token].idx): lemma
            for doc_index, (doc, doc_annotations) in enumerate(zip(docs, annotations or ()))
            for token, lemma in doc_annotations.lemmas.items()
        }
        return self.predict_table(TokenTable.from_docs(docs), lemmas)

    def predict_table(
        self, table: TokenTable, input_lemmas: Mapping[tuple[int, int], str] | None = None
    ) -> list[Predicates]:
        """Return each text's predicates.

        `input_lemmas` has the input's lemmas, by text index and offset.
        """
        verbs: list[Predicates] = [{} for _ in table.ends]
        with self._lock:
            table, types = self._types.look_up_types(table)
            _, offsets, sizes, ends, _, sentence_starts = table
            flags, texts = self._types.flags.take(types), self._types.texts

            def get_text(token: int) -> str:
                return texts[types[token]]

            words, segments = find_segments(
                flags, offsets, sizes, ends, get_text, self._lang, sentence_starts
            )
            of_words = [types, offsets, offsets + sizes]
            if len(words) < len(types):
                of_words = [column.take(words) for column in of_words]
            lemmas = None
            if input_lemmas:
                keys = zip(np.searchsorted(ends, words, "right").tolist(), of_words[1].tolist())
                lemmas = dict(enumerate(map(input_lemmas.get, keys)))
            if not segments or not (
                detected := self._detect_predicates(of_words, segments, lemmas)
            ):
                return verbs
            records = self._decode(detected)
            if len(negations := np.flatnonzero(flags.take(words) & NEGATION)):
                self._resolve_negations(negations, detected, records)
        tokens = words.take(detected.words).tolist()
        excluded = find_compound_modifiers(tokens, flags, offsets, sizes, get_text, self._clitics)
        for token, offset, verb in zip(tokens, detected.verb_offsets.tolist(), records):
            if token not in excluded:
                verbs[bisect_right(ends, token)][offset] = verb
        return verbs

    def _resolve_negations(
        self, negations: np.ndarray, detected: DetectedPredicates, records: list[Predicate]
    ) -> None:
        """Update `records` in each segment that has one of the words `negations`."""
        segments = defaultdict(list)
        starts, ends = detected.segment_starts, detected.segment_ends
        has_negation = negations.searchsorted(starts) < negations.searchsorted(ends)
        for index in np.flatnonzero(has_negation).tolist():
            if records[index].pos == VERB:
                segments[starts.item(index), ends.item(index)].append(index)
        for (first, limit), indices in segments.items():
            forms = list(map(_normalize_form, detected.decode_forms(np.arange(first, limit))))
            verbs = {detected.positions.item(index): records[index] for index in indices}
            self._negation.resolve(Segment(forms, detected.offsets[first:limit].tolist(), verbs))
            for index, verb in zip(indices, verbs.values()):
                records[index] = verb

    def _is_known(self, word: str) -> bool:
        """Whether a lower-case word is in the vocabulary, or is a listed form of a verb."""
        form = normalize_form(word)
        return self._encoder.is_known(form) or form in self._inventory.rules.known

    def _detect_predicates(
        self, of_words: list[np.ndarray], segments: list[tuple[int, int]], lemmas: _Lemmas
    ) -> DetectedPredicates | None:
        """Return the verbs and graph outputs of all batches, or None.

        Decoding comes after all of them, since the graphs evict everything else from the CPU cache.
        """
        types, offsets, ends = of_words
        bounds = np.array(sorted(segments, key=lambda segment: segment[0] - segment[1]))
        batches = make_padded_batches(types, bounds, self._shortlist, self._encoder.batch_words)
        if not (
            parts := [result for batch in batches if (result := self._run_graphs(batch, lemmas))]
        ):
            return None
        arrays = concatenate_outputs([outputs for outputs, _ in parts])
        candidates = [each for _, batch_candidates in parts for each in batch_candidates]
        positions, ranges = arrays["places"], bounds.T.take(arrays["segments"], 1)
        firsts, limits = ranges[0], ranges[1]
        words, cells = firsts + positions, arrays["cells"] - positions
        of_verbs = positions, words, offsets.take(words), firsts, limits, cells, candidates
        texts, markers, flags = self._types.texts, self._types.markers, self._types.flags
        return DetectedPredicates(types, offsets, ends, texts, markers, flags, *of_verbs, arrays)

    def _run_graphs(self, batch: Batch, lemmas: _Lemmas) -> tuple[Arrays, list[Candidates]] | None:
        """Return the heads' inputs and outputs, and each verb's candidates, if it has verbs."""
        states, certainty = self._encoder.encode(self._types.embeddings, batch.types, batch.lengths)
        is_verb = is_predicate = certainty > 0.5
        if self._nouns:
            forms = np.flatnonzero((self._types.flags.take(batch.types) & NOUN_FORM) * ~is_verb)
            certainty.put(forms, self._nouns.compute_probabilities(states, forms))
            is_predicate = certainty > 0.5
        cells, segments, positions = batch.locate_cells(is_predicate)
        if not len(cells):
            return None
        texts = list(map(self._types.texts.__getitem__, batch.types.take(cells).tolist()))
        keys = [map(lemmas.get, (batch.starts[segments] + positions).tolist())] if lemmas else []
        if self._nouns:
            is_noun, get_nouns = ~is_verb.take(cells), self._nouns.get_candidates
            candidates = [
                get_nouns(key[0]) if flag else self._candidates(*key)
                for flag, *key in zip(is_noun.tolist(), texts, *keys)
            ]
        else:
            candidates = list(map(self._candidates, texts, *keys))
        rows, priors, group_ids = join_candidates(candidates)
        arrays = {
            "markers": self._types.markers.take(batch.types),
            "segments": segments,
            "places": positions,
            "rows": rows,
            "priors": priors,
            "owners": group_ids,
        }
        outputs = self._heads.run(self._outputs, {"states": states, **arrays})
        arrays.update(zip(self._outputs, outputs), cells=cells, certainty=certainty.take(cells))
        if batch.first:
            arrays["segments"] = segments + batch.first
        return arrays, candidates

    def _decode(self, detected: DetectedPredicates) -> list[Predicate]:
        columns: Columns = self._constants | {"form": detected.decode_forms(detected.words)}
        for decoder in self._decoders:
            columns |= decoder.decode(detected)
        keys = [key for key in columns if key.startswith(FEATURE_PREFIX)]
        if keys:
            names = tuple(key.removeprefix(FEATURE_PREFIX) for key in keys)
            columns["features"] = map(
                _make_features, repeat(names), zip(*(columns[key] for key in keys))
            )
        records = list(map(Predicate, *(columns[name] for name in Predicate._fields)))
        if self._nouns:
            rows = detected.arrays["rows"].take(detected.arrays["best"])
            for index in np.flatnonzero(
                (rows >= self._senses.verb_count) & (rows < len(self._senses))
            ).tolist():
                noun = records[index]
                verb = self._inventory.noun_verbs.get(noun.frame or noun.roleset or "")
                records[index] = noun._replace(modal=None, features={}, pos=NOUN, verb_lemma=verb)
        return records

    def _find_candidates(self, text: str, lemma: str | None = None) -> Candidates:
        return find_candidates(_normalize_form(text), self._inventory.rules, self._senses, lemma)


@lru_cache(10_000)
def _make_features(names: tuple[str, ...], values: tuple[str | bool, ...]) -> Features:
    """Return the features that apply. Predicates share the mapping, and nothing modifies it."""
    return {name: value for name, value in zip(names, values) if value != ABSENT}


@lru_cache(10_000)
def _normalize_form(text: str) -> str:
    return normalize_form(text).lower()
