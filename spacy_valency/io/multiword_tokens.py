"""A CoNLL-U sentence as Docs: its words for the model, and its text as it was typed."""

from functools import partial

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..corpus.conllu import Token, detokenize_rows, filter_word_rows, has_space_after, parse_block
from ..doc.codec import load_predicates, store_predicates
from ..doc.model import TokenAnnotations
from ..doc.tokens import find_token_index
from ..util.errors import ValencyError
from .source import Text


class MultiwordSentence:
    """The Docs differ only where a token's words do not spell it, as `na` and `něj` in `naň`."""

    has_multiword_tokens = False

    def __init__(self, text: Text, vocab: Vocab) -> None:
        rows = parse_block((text.line, text.conllu or []), text.source)
        words = filter_word_rows(rows)
        if len(words) < len(rows):
            spaces = self._locate_words(rows, text)
        else:
            spaces = [*map(has_space_after, words[:-1]), False][: len(words)]
        self.doc = Doc(vocab, words=[row["form"] for row in words], spaces=spaces)
        self.annotations = TokenAnnotations(
            lemmas={
                i: row["lemma"].lower()
                for i, row in enumerate(words)
                if row["lemma"] != "_" and row["upos"] in ("VERB", "AUX", "_")
            }
        )

    def _locate_words(self, rows: list[Token], text: Text) -> list[bool]:
        """Store the spans of the words and the tokens, and return if a space follows each word."""
        try:
            self._surface_text, self._word_spans = detokenize_rows(rows)
        except (KeyError, IndexError) as error:
            raise ValencyError(
                f"{text.source}, sentence at line {text.line}: a range names a word that is not "
                "there. Correct it."
            ) from error
        self._spans = sorted({(word.start, word.end) for word in self._word_spans})
        self.has_multiword_tokens = len(self._spans) < len(self._word_spans)
        ends = [word.end for word in self._word_spans]
        # The words of one token share its end, and are set apart.
        return [self._has_space_at(end) or end == after for end, after in zip(ends, [*ends[1:], 0])]

    def _has_space_at(self, offset: int) -> bool:
        return self._surface_text[offset : offset + 1] == " "

    def get_token_index(self, word: int) -> int:
        if not self.has_multiword_tokens:
            return word
        return len({span.start for span in self._word_spans[: word + 1]}) - 1

    def to_surface_doc(self, tagged: Doc) -> Doc:
        """Return a Doc of the surface tokens, with the predicates of the word-level `tagged`."""
        if not self.has_multiword_tokens:
            return tagged
        spans = self._spans
        doc = Doc(
            tagged.vocab,
            words=[self._surface_text[start:end] for start, end in spans],
            spaces=[self._has_space_at(end) for _, end in spans],
        )
        starts = [token.idx for token in self.doc]

        def locate_word(offset: int, origin: int, distance: int) -> tuple[int, int, str]:
            word = self._word_spans[find_token_index(starts, offset + distance)]
            return word.start - origin, word.end - origin, self._surface_text[word.start : word.end]

        verbs = {}
        for offset, verb in load_predicates(tagged).items():
            origin = locate_word(offset, 0, 0)[0]
            verbs[origin] = verb.relocate(partial(locate_word, offset, origin))
        store_predicates(doc, verbs)
        return doc
