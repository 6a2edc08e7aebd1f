"""A tagged text, as the writers get it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..doc.codec import load_predicates
from ..doc.predicate import Predicates
from ..doc.references import TextTokens
from ..text.segments import segment_forms

if TYPE_CHECKING:
    from spacy.tokens import Doc


# Where a stored Doc keeps its metadata, and says that the next Doc is its translation.
META, HAS_TRANSLATION = "meta", "has_translation"
# Where it keeps its source, line and language.
ORIGIN = "valency_origin"


@dataclass(slots=True)
class Tagged:
    tokens: TextTokens
    # In text order.
    verbs: Predicates
    lang: str
    source: str = ""
    line: int = 1
    meta: Mapping[str, Any] | None = None
    abbreviations: frozenset[str] = frozenset()
    # None only for a writer that does not need Docs.
    doc: Doc | None = None
    # The lines that it came from, if the input was CoNLL-U or a vertical file.
    conllu: list[str] | None = None
    vertical: list[str] | None = None
    # Its words, where a multiword token makes them another text.
    words: Tagged | None = None
    translation: Tagged | None = None

    @classmethod
    def from_doc(
        cls, doc: Doc, source: str = "", line: int = 1, text: str | None = None, **rest: Any
    ) -> Tagged:
        """Return the tagged text of `doc`. Passing its `text` saves rebuilding that."""
        tokens = TextTokens.from_doc(doc, text)
        rest["meta"] = rest.get("meta") or doc.user_data.get(META)
        return cls(
            tokens, load_predicates(doc, tokens.text), doc.lang_, source, line, doc=doc, **rest
        )

    def list_texts(self) -> list[Tagged]:
        return [self, self.translation] if self.translation else [self]

    def split_shared_tokens(self) -> Tagged:
        """Return the text with a token for each verb, for a format that marks verbs on tokens.

        Two verbs share a token in `stopped!Run`. Tokens that the input gives or that another
        component annotated, and those of a pair, whose links count them, are not split.
        """
        tokens = self.tokens
        indices = list(map(tokens.find_index, self.verbs))
        if len(set(indices)) == len(indices) or self.conllu or self.vertical:
            return self
        has_links = any(verb.alignment for verb in self.verbs.values())
        if has_links or self.translation or (self.doc and self.doc.has_annotation("TAG")):
            return self
        cuts = {start for start, i in zip(self.verbs, indices) if tokens.starts[i] < start}
        split = TextTokens(
            tokens.text, sorted([*tokens.starts, *cuts]), sorted([*tokens.ends, *cuts])
        )
        return replace(self, tokens=split, doc=None)

    def split_sentences(self, forms: list[str]) -> list[list[int]]:
        """Return each sentence's tokens, without white space. `forms` are those of its `tokens`."""
        if self.conllu is not None:
            return [list(range(len(forms)))] if forms else []
        if self.doc and self.doc.has_annotation("DEP"):
            sentences = (
                [token.i for token in sent if not token.is_space] for sent in self.doc.sents
            )
            return list(filter(None, sentences))
        return segment_forms(forms, self.tokens.starts, self.abbreviations, self.lang, self.doc)


def iter_tagged_texts(docs: Doc | Iterable[Doc | tuple[Doc, Doc]]) -> Iterator[Tagged]:
    """Yield the tagged text of each Doc, or of each pair. `line` counts them from 1."""
    from spacy.tokens import Doc

    for line, item in enumerate([docs] if isinstance(docs, Doc) else docs, 1):
        if isinstance(item, Doc):
            yield Tagged.from_doc(item, line=line)
        else:
            translation = Tagged.from_doc(item[1], line=line)
            yield Tagged.from_doc(item[0], line=line, translation=translation)
