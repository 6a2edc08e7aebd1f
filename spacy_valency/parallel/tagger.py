"""Tagging a text and its translation together."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.model import TokenAnnotations
from ..doc.references import link_translations
from ..lang import normalize_language_code
from ..pipeline.component import get_frame_component
from ..pipeline.stages import Stages
from ..text.token_arrays import TokenTable
from ..util.batching import split_batches
from ..util.errors import ValencyError
from .alignment_input import AlignmentInput
from .alignment_model import PairTable, open_table
from .links import Alignment, Links, check_links, parse_links
from .monolingual_batch import MonolingualBatch, StemIndex, Tagging
from .pair_validation import check_languages, check_order, make_swap_error

_BATCH_CHARS = 250_000
_MAX_STEMS = 300_000


class Pair(NamedTuple):
    # What errors call it.
    location: str
    a: str | Doc
    b: str | Doc
    alignment: Alignment | None
    annotations: tuple[TokenAnnotations, TokenAnnotations] | None = None

    def estimate_size(self) -> int:
        return 20 + sum(len(text) * (1 if isinstance(text, str) else 5) for text in self[1:3])


class ParallelTagger:
    """
    >>> tagger = ParallelTagger(english, czech)
    >>> for en, cs in tagger.pipe([("They gave up.", "Vzdali to.")]):
    ...     print(en[1]._.frame_lemma, cs[en[1]._.frame_aligned])
    give_up Vzdali

    `table` is a directory that `train-parallel` wrote. `translate` makes the second text from the
    first where it is missing. With `joint` off, only a `paper` model's own features use the
    translation. With `check_order`, pairs that have slipped out of step are refused.
    """

    def __init__(
        self,
        nlp_a: Language,
        nlp_b: Language,
        *,
        table: str | Path | PairTable | None = None,
        translate: Callable[[str], str] | None = None,
        joint: bool = True,
        check_order: bool = False,
    ) -> None:
        self._nlps, self._translate, self._joint = (nlp_a, nlp_b), translate, joint
        self._check_order = check_order
        for nlp in self._nlps:
            get_frame_component(nlp)
        self._langs = [nlp.lang or "" for nlp in self._nlps]
        self._table = table if isinstance(table, PairTable) else open_table(self._langs, table)
        # Turns a list in our order of languages into one in the table's, and back.
        self._order = slice(None, None, 1 if self._langs == self._table.langs else -1)
        self._stems, self.mappings = StemIndex(self._table.units), self._table.mappings[self._order]

    def __call__(
        self, a: str | Doc, b: str | Doc | None = None, alignment: Alignment | None = None
    ) -> tuple[Doc, Doc]:
        for pair in self.pipe([(a, b, alignment)]):
            return pair
        raise ValencyError("The pair could not be tagged, and the error handler let that pass.")

    def pipe(self, pairs: Iterable[Any]) -> Iterator[tuple[Doc, Doc]]:
        """Yield two tagged Docs for each `(a, b)`, `(a, b, alignment)`, or dict of texts by
        language.
        """
        items = (self._parse_pair(pair, f"pair {number}") for number, pair in enumerate(pairs, 1))
        for batch in split_batches(items, Pair.estimate_size, _BATCH_CHARS):
            yield from (docs for _, docs in self.tag_pairs(batch))

    def compute_match_fraction(self, pairs: Iterable[tuple[str, str]]) -> float:
        """Return the fraction of `pairs` that appear to be translations."""
        inputs = []
        for nlp, texts in zip(self._nlps, zip(*pairs)):
            docs = [nlp.make_doc(text) for text in texts]
            rows = self._stems.look_up_tokens(TokenTable.from_docs(docs))
            inputs.append(AlignmentInput.build(self._stems.indices[rows], list(map(len, docs)), {}))
        return float(self._table.aligner.are_translations(*inputs[self._order]).mean())

    def _parse_pair(self, pair: Any, location: str) -> Pair:
        if isinstance(pair, Mapping) or hasattr(pair, "to_dict"):
            pair = self._order_by_language(dict(pair), location)
        is_single = isinstance(pair, str | Doc | set | frozenset) or not isinstance(pair, Iterable)
        parts = (pair,) if is_single else tuple(pair)
        a, b, alignment = (*parts, None, None, None)[:3]
        if b is None and self._translate and isinstance(a, str | Doc):
            b = self._translate(str(a))
        if len(parts) > 3 or not isinstance(a, str | Doc) or not isinstance(b, str | Doc):
            raise ValencyError(
                f"{location}: expected (text, translation) or (text, translation, alignment), as "
                "strings or Docs. zip() makes pairs of two lists, and a text by itself needs the "
                "`translate` function."
            )
        for text, lang in zip((a, b), self._langs):
            if isinstance(text, Doc) and text.lang_ not in ("", lang):
                raise make_swap_error(location, self._langs)
        return Pair(location, a, b, alignment)

    def _order_by_language(self, pair: dict[Any, Any], location: str) -> list[Any]:
        texts = {normalize_language_code(str(key)): text for key, text in pair.items()}
        if not all(lang in texts for lang in self._langs):
            raise ValencyError(
                f"{location}: a dict needs the keys {self._langs[0]!r} and {self._langs[1]!r}. Or "
                "pass (text, translation)."
            )
        return [*(texts[lang] for lang in self._langs), pair.get("alignment")]

    def tag_pairs(self, batch: list[Pair]) -> Iterator[tuple[int, tuple[Doc, Doc]]]:
        """Yield the index and the Docs of each pair that no error handler dropped."""
        kept, batches = self.link_pairs(batch)
        if not kept:
            return
        for monolingual, other, mapping in zip(batches, batches[::-1], self.mappings):
            monolingual.annotate(other, mapping if self._joint else None)
        for pair in zip(*(monolingual.docs for monolingual in batches)):
            link_translations(*pair)
        first_docs, second_docs = (
            Stages(nlp).run_following(dict(zip(kept, h.docs)))
            for nlp, h in zip(self._nlps, batches)
        )
        yield from ((n, (doc, second_docs[n])) for n, doc in first_docs.items() if n in second_docs)

    def link_pairs(self, batch: list[Pair]) -> tuple[list[int], list[MonolingualBatch]]:
        """Return the indices of the pairs that are kept, and each language's tagged and linked
        batch.
        """
        if len(self._stems.texts) > _MAX_STEMS:
            self._stems = StemIndex(self._table.units)
        stages = [Stages(nlp) for nlp in self._nlps]
        first, second = (
            _predict_language(language_stages, batch, language_index)
            for language_index, language_stages in enumerate(stages)
        )
        # An error handler may have let one side go.
        kept = sorted(first.keys() & second.keys())
        if not kept:
            return [], []
        a, b = (
            MonolingualBatch(language_stages.component, [predictions[n] for n in kept], self._stems)
            for language_stages, predictions in zip(stages, (first, second))
        )
        links = self._compute_links([batch[n] for n in kept], a, b)
        a.add_links(links, b)
        b.add_links([(j, i) for i, j in links], a)
        a.retag_with_translation(b)
        b.retag_with_translation(a)
        return kept, [a, b]

    def _compute_links(self, batch: list[Pair], a: MonolingualBatch, b: MonolingualBatch) -> Links:
        """Return the user's links where given, and else the aligner's if the texts match."""
        aligner, positions = self._table.aligner, [pair.location for pair in batch]
        first, second = [a.alignment_input, b.alignment_input][self._order]
        check_languages(aligner.compute_language_log_odds(first, second), positions, self._langs)
        if self._check_order:
            check_order(aligner, first, second, positions)
        is_aligned = aligner.are_translations(first, second) & [
            pair.alignment is None for pair in batch
        ]
        expected = is_aligned[first.texts].tolist()
        links: Any = [
            link[self._order] for link in aligner.align(first, second) if expected[link[0]]
        ]
        for n, pair in enumerate(batch):
            if pair.alignment is not None:
                user_links = parse_links(pair.alignment, pair.location)
                check_links(user_links, len(a.docs[n]), len(b.docs[n]), "tokens", pair.location)
                links += [(a.starts[n] + i, b.starts[n] + j) for i, j in user_links]
        return links


def _predict_language(stages: Stages, batch: list[Pair], language_index: int) -> dict[int, Tagging]:
    docs = stages.run_preceding([(pair.a, pair.b)[language_index] for pair in batch])
    annotations = [
        pair_annotations[language_index]
        if (pair_annotations := batch[n].annotations)
        else TokenAnnotations()
        for n in docs
    ]
    predictions = stages.component.try_predict(list(docs.values()), annotations)
    return {
        n: (docs[n], verbs, doc_annotations)
        for n, verbs, doc_annotations in zip(docs, predictions, annotations)
        if verbs is not None
    }
