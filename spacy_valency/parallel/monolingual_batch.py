"""One language's tagged Docs in a batch of pairs, with their tokens numbered straight through."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc

from ..doc.features import NEGATED
from ..doc.lexicons import replace_probabilities
from ..doc.model import TokenAnnotations
from ..doc.predicate import ARGUMENTS, Alignment, Predicate, Predicates
from ..doc.references import compute_signature
from ..doc.tokens import find_token_index
from ..lexicon.frame import VERB
from ..lexicon.lexicon import load_lexicon
from ..pipeline.component import ValencyFrame
from ..text.token_arrays import FormVocabulary, TokenTable
from ..util.arrays import resize_array
from .alignment_input import AlignmentInput, Clause, get_verb_unit, split_stem_and_ending
from .mapping import Counterpart, FrameMapping, is_ambiguous, list_probable_frames

Tagging = tuple[Doc, Predicates, TokenAnnotations]


class StemIndex:
    """The stem of each spelling, and its indices in the table, worked out once."""

    def __init__(self, units: Mapping[str, int]) -> None:
        self._units = units
        self.texts = [""]
        self._vocabulary, self.indices = FormVocabulary(), np.zeros((1, 2), "int64")
        self.look_up_verb = lru_cache(50_000)(lambda lemma: units.get(get_verb_unit(lemma), 0))

    def look_up_tokens(self, table: TokenTable) -> np.ndarray:
        """Return each token's row in `texts` and `indices`."""
        return self._vocabulary.look_up_ids(table, self._add_forms)

    def _add_forms(self, forms: list[str]) -> None:
        parts, units = list(map(split_stem_and_ending, forms)), self._units
        start, end = len(self.texts), len(self.texts) + len(parts)
        if end > len(self.indices):
            self.indices = resize_array(self.indices, 2 * end)
        self.indices[start:end] = [
            (units.get(stem, 0), units.get(ending, 0)) for stem, ending in parts
        ]
        self.texts += [stem for stem, _ in parts]


class MonolingualBatch:
    def __init__(
        self, component: ValencyFrame, tagged: Sequence[Tagging], stems: StemIndex
    ) -> None:
        self._component, self.lexicon = component, load_lexicon(component.files)
        self.docs = docs = [doc for doc, _, _ in tagged]
        self._annotations = [annotations for _, _, annotations in tagged]
        table = TokenTable.from_docs(docs)
        rows = stems.look_up_tokens(table)
        self.starts, self._rows = [0, *table.ends], rows.tolist()
        self._offsets: list[int] = table.offsets.tolist()
        self._stems = stems
        self._links: dict[int, int] = {}
        self._set_verbs([verbs for _, verbs, _ in tagged])
        self.alignment_input = AlignmentInput.build(
            stems.indices.take(rows, 0), list(map(len, docs)), self._build_clauses()
        )

    def _build_clauses(self) -> dict[int, Clause]:
        clauses, offsets = {}, self._offsets
        for verbs, start, end in zip(self._predictions, self.starts, self.starts[1:]):
            for at, verb in ((at, verb) for at, verb in verbs.items() if verb.pos == VERB):
                arguments = [
                    (
                        bisect_right(offsets, at + argument.distance, start, end) - 1,
                        argument.functor,
                    )
                    for argument in verb.arguments
                    if not argument.is_implied
                ]
                clauses[find_token_index(offsets, at, start, end)] = Clause(
                    self._stems.look_up_verb(verb.lemma),
                    arguments,
                    bool(verb.features.get(NEGATED.name)),
                    verb.modal and find_token_index(offsets, at + verb.modal[0], start, end),
                    verb.marker and find_token_index(offsets, at + verb.marker[0], start, end),
                )
        return clauses

    def _set_verbs(self, predictions: list[Predicates]) -> None:
        self._predictions = predictions
        # These stay as the model gave them, so that neither side's choice feeds on itself.
        self._predicates = {
            find_token_index(self._offsets, offset, start, end): verb
            for verbs, start, end in zip(predictions, self.starts, self.starts[1:])
            for offset, verb in verbs.items()
        }
        # Nouns change neither a link nor a frame.
        self.verbs = {i: verb for i, verb in self._predicates.items() if verb.pos == VERB}

    def add_links(self, links: Iterable[tuple[int, int]], other: MonolingualBatch) -> None:
        """Keep one link for each verb: to a verb where there is one."""
        for i, j in links:
            if i in self._predicates and self._links.get(i) not in other.verbs:
                self._links[i] = j

    def retag_with_translation(self, other: MonolingualBatch) -> None:
        """Tag again with the aligned lemmas, if the model has a use for them."""
        if not self._component.runtime.reads_translation:
            return
        lemmas: list[dict[int, str]] = [{} for _ in self.docs]
        for i, j in self._links.items():
            doc, verb = find_token_index(self.starts, i), other.verbs.get(j)
            word = other.docs[doc][j - other.starts[doc]]
            lemmas[doc][i - self.starts[doc]] = verb.lemma if verb else word.lemma_ or word.lower_
        annotations = [
            existing._replace(aligned=aligned)
            for existing, aligned in zip(self._annotations, lemmas)
        ]
        self._set_verbs(self._component.predict(self.docs, annotations))

    def iter_linked_verbs(self) -> Iterator[tuple[int, int, Predicate, int]]:
        """Yield each linked verb's Doc index, offset, record and counterpart token."""
        for i, j in self._links.items():
            yield find_token_index(self.starts, i), self._offsets[i], self._predicates[i], j

    def annotate(self, other: MonolingualBatch, mapping: FrameMapping | None) -> None:
        lexicon = self.lexicon
        for doc, offset, verb, j in self.iter_linked_verbs():
            if mapping and verb.pos == VERB and is_ambiguous(verb):
                verb = replace_probabilities(
                    verb,
                    mapping.rerank_frames(verb, other.get_counterpart(doc, j), lexicon),
                    lexicon,
                )
            signature = compute_signature(self.docs[doc], offset)
            alignment = Alignment(j - other.starts[doc], other._offsets[j], signature)
            self._predictions[doc][offset] = verb._replace(alignment=alignment)
        self._component.set_annotations(self.docs, self._predictions)

    def get_counterpart(self, doc: int, token: int) -> Counterpart:
        start, end, stems = self.starts[doc], self.starts[doc + 1], self._stems.texts
        stem = stems[self._rows[token]]
        preceding = stems[self._rows[token - 1]] if token > start else ""
        following = stems[self._rows[token + 1]] if token + 1 < end else ""
        verb, arguments = self.verbs.get(token), None
        if verb is None:
            return Counterpart(stem, following, preceding)
        if ARGUMENTS in verb.capabilities:
            arguments = {
                f: stems[self._rows[i]] for i, f in self.alignment_input.clauses[token].arguments
            }
        return Counterpart(
            verb.lemma, following, preceding, list_probable_frames(verb), arguments, verb.slots
        )
