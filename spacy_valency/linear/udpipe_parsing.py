"""Running UDPipe on a Doc, and writing its analysis onto the Doc's own tokens."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc, MorphAnalysis
from ufal import udpipe

from ..corpus.projection import PIECE, project_sentence
from ..corpus.sentence import Sentence, Word
from ..doc.tokens import get_token_spans
from ..lang import get_conventions
from ..text.normalization import normalize_form
from ..text.segments import segment_doc
from ..util.errors import ValencyError

Spans = list[tuple[int, int]]


def annotate_doc(doc: Doc, model: Any, abbreviations: frozenset[str]) -> None:
    text, spans = doc.text, get_token_spans(doc)
    tokenizer = model.newTokenizer("ranges")
    has_boundaries = doc.has_annotation("SENT_START")
    if tokenizer and not has_boundaries:
        sentences = _tokenize_text(text, tokenizer)
    elif tokenizer:
        sentences = _tokenize_sentences(doc, model.newTokenizer("ranges;presegmented"))
    else:
        sentences = _convert_doc_tokens(doc, abbreviations)
    words: list[Word] = []
    error = udpipe.ProcessingError()
    for sentence, word_spans in sentences:
        if not (model.tag(sentence, "", error) and model.parse(sentence, "", error)):
            raise ValencyError(f"UDPipe failed: {error.message} Use a model that tags and parses.")
        first = len(words)
        for word, span in zip(list(sentence.words)[1:], word_spans):
            head = first + word.head - 1 if word.head > 0 else -1
            words.append(
                Word(*span, word.lemma, word.xpostag, head, word.deprel, word.upostag, word.feats)
            )
    _set_words(doc, project_sentence(Sentence("", doc.lang_, text, words), spans)[0].words)


def _tokenize_text(text: str, tokenizer: Any) -> Iterator[tuple[Any, Spans]]:
    """Yield sentences in UDPipe's tokenization, such as `aby` and `by` for `aby`, which parses
    best.
    """
    # UDPipe would stop at a NUL.
    tokenizer.setText(text.replace("\0", " "))
    while tokenizer.nextSentence(sentence := udpipe.Sentence()):
        tokens = list(sentence.words)
        for multiword in sentence.multiwordTokens:
            for i in range(multiword.idFirst, multiword.idLast + 1):
                tokens[i] = multiword
        spans = [(token.getTokenRangeStart(), token.getTokenRangeEnd()) for token in tokens[1:]]
        for multiword in sentence.multiwordTokens:
            parts = [sentence.words[i].form for i in range(multiword.idFirst, multiword.idLast + 1)]
            if "".join(parts) == multiword.form:
                start = multiword.getTokenRangeStart()
                for i, part in enumerate(parts, multiword.idFirst - 1):
                    spans[i], start = (start, start + len(part)), start + len(part)
        for word in sentence.words:
            word.form = normalize_form(word.form) or word.form
        yield sentence, spans


def _tokenize_sentences(doc: Doc, tokenizer: Any) -> Iterator[tuple[Any, Spans]]:
    """Yield UDPipe's words for each of the Doc's own sentences."""
    for span in doc.sents:
        line = span.text.replace("\n", " ").replace("\r", " ")
        for sentence, spans in _tokenize_text(line, tokenizer):
            yield (
                sentence,
                [(span.start_char + start, span.start_char + end) for start, end in spans],
            )


def _convert_doc_tokens(doc: Doc, abbreviations: frozenset[str]) -> Iterator[tuple[Any, Spans]]:
    forms, segments = segment_doc(doc, abbreviations | get_conventions(doc.lang_).titles)
    spans = get_token_spans(doc)
    for tokens in segments:
        sentence = udpipe.Sentence()
        for i in tokens:
            sentence.addWord(forms[i])
        yield sentence, [spans[i] for i in tokens]


def _set_words(doc: Doc, words: list[Word]) -> None:
    # Prague trees have several roots to a sentence, and white space has no head at all.
    # spaCy would start a sentence at each, so they hang on the word before them.
    heads = {word.head for word in words}
    for i, (token, word) in enumerate(zip(doc, words)):
        if word.head < 0 < i and word.pos in ("", "PUNCT") and i not in heads:
            word.head = i - 1
        token.lemma_ = word.lemma or token.text
        token.tag_ = word.tag
        token.pos = PARTS_OF_SPEECH.get(word.pos or "SPACE", PARTS_OF_SPEECH["X"])
        token.morph = MorphAnalysis(doc.vocab, word.morph)
    add = doc.vocab.strings.add
    steps = np.array([word.head - i if word.head >= 0 else 0 for i, word in enumerate(words)])
    labels = np.array([add(word.dep or PIECE) for word in words], "uint64")
    columns: Any = np.column_stack([steps.astype("uint64"), labels])
    doc.from_array(["HEAD", "DEP"], columns)
