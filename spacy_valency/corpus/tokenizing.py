"""Gold sentences on the tokens that spaCy makes of their text."""

from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.tokens import get_token_spans
from ..lang import get_conventions
from ..text.tokenizer import optimize_tokenizer
from ..text.words import WordSplitter
from ..util.errors import ValencyError
from ..util.files import check_token_lengths
from .projection import project_links, project_sentence
from .sentence import Sentence


@cache
def get_blank_pipeline(lang: str) -> Language:
    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        raise ValencyError(
            f"spaCy cannot load the language {lang!r}. Use a code such as en."
        ) from error
    optimize_tokenizer(nlp.tokenizer)
    return nlp


@cache
def _get_splitter(lang: str) -> WordSplitter:
    return WordSplitter(get_conventions(lang), lambda word: True)


def split_doc(doc: Doc) -> Doc:
    """Return a Doc with tokens such as `started!We` split, or `doc` itself if it has none."""
    splitter, text = _get_splitter(doc.lang_), doc.text
    spans = [span for token in doc for span in splitter.split_token(token.text, token.idx)]
    if len(spans) == len(doc):
        return doc
    next_starts = [*(start for start, _ in spans[1:]), len(text)]
    spaces = [end < next_start for (_, end), next_start in zip(spans, next_starts)]
    return Doc(doc.vocab, [text[start:end] for start, end in spans], spaces)


def project_onto_spacy_tokens(sentences: list[Sentence], split: bool = False) -> list[Sentence]:
    """Project a sentence and its translations onto spaCy's tokens, after `split_doc` if `split`."""
    for sentence in sentences:
        check_token_lengths(sentence.text, f"sentence {sentence.id}")
    docs = [get_blank_pipeline(sentence.lang).tokenizer(sentence.text) for sentence in sentences]
    moved = list(
        map(
            project_sentence,
            sentences,
            map(get_token_spans, map(split_doc, docs) if split else docs),
        )
    )
    if len(moved) == 2:
        project_links(moved[0][0], moved[1][1])
        project_links(moved[1][0], moved[0][1])
    return [sentence for sentence, _ in moved]
