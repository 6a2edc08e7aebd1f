"""Texts that come with their own tokens: from CoNLL-U, a vertical file or a DocBin."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.codec import load_predicates, store_predicates
from ..doc.model import TokenAnnotations
from ..doc.predicate import Alignment, Predicate
from ..io.multiword_tokens import MultiwordSentence
from ..io.source import Text
from ..io.tagged_text import Tagged
from ..io.vertical import parse_words
from ..pipeline.component import get_frame_component


def has_tokens(text: Text) -> bool:
    return text.conllu is not None or text.vertical is not None or text.doc is not None


class PretokenizedText:
    """A text on its way through a pipeline."""

    def __init__(self, text: Text, nlp: Language, is_split: bool = False) -> None:
        """Build the pipeline's input.

        With `is_split`, white space separates a plain text's tokens.
        """
        self._text, self._nlp = text, nlp
        self._words = None if text.conllu is None else MultiwordSentence(text, nlp.vocab)
        self.annotations = self._words.annotations if self._words else TokenAnnotations()
        self.input: str | Doc = text.text
        if self._words:
            self.input = self._words.doc
        elif text.vertical is not None:
            self.input = Doc(nlp.vocab, *parse_words(text.vertical))
        elif text.doc is not None:
            self.input = Doc(nlp.vocab).from_bytes(text.doc)
        elif is_split:
            self.input = Doc(nlp.vocab, words=text.text.split())

    def get_doc(self) -> Doc:
        if isinstance(self.input, str):
            self.input = self._nlp.make_doc(self.input)
        return self.input

    def to_tagged(self, doc: Doc, other: PretokenizedText | None = None) -> Tagged:
        """Return `doc` as a `Tagged`.

        Links to a multiword token of the translation `other` move onto it.
        """
        surface_doc = self._words.to_surface_doc(doc) if self._words else doc
        words = None
        if surface_doc is not doc or (other and other.has_multiword_tokens):
            words = self._wrap_doc(doc.copy() if surface_doc is doc else doc)
            if other:
                verbs = load_predicates(surface_doc).items()
                store_predicates(
                    surface_doc, {offset: other.move_link_to_token(verb) for offset, verb in verbs}
                )
        tagged = self._wrap_doc(surface_doc)
        tagged.words = words
        return tagged

    def _wrap_doc(self, doc: Doc) -> Tagged:
        text = self._text
        return Tagged.from_doc(
            doc,
            text.source,
            text.line,
            meta=text.meta,
            abbreviations=get_frame_component(self._nlp).runtime.abbreviations,
            conllu=text.conllu,
            vertical=text.vertical,
        )

    @property
    def has_multiword_tokens(self) -> bool:
        return bool(self._words and self._words.has_multiword_tokens)

    def move_link_to_token(self, verb: Predicate) -> Predicate:
        """Return the translation's `verb`, with its link moved from a word to that word's token."""
        if verb.alignment is None:
            return verb
        token = verb.alignment.token
        return verb._replace(
            alignment=Alignment(self._words.get_token_index(token) if self._words else token)
        )


def join_pair(inputs: Sequence[PretokenizedText], docs: Sequence[Doc]) -> Tagged:
    first, second = map(PretokenizedText.to_tagged, inputs, docs, inputs[::-1])
    first.translation = second
    return first
