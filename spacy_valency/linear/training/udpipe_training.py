"""Training UDPipe's tagger and parser on a corpus's own surface trees."""

import tempfile
from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path
from typing import Any

from ufal import udpipe

from ...corpus.sentence import Sentence
from ...lang import get_conventions
from ...text.normalization import normalize_form
from ...util.errors import ValencyError


def train_udpipe(sentences: Sequence[Sentence], settings: Mapping[str, Any]) -> bytes:
    """Train and return a UDPipe model with no tokenizer.

    It sees only a sample of the sentences, so that its parses of the others have the errors that
    new text will have. The slow parser sees fewer still than the tagger.
    """
    trees = [sentence for sentence in sentences if all(word.dep for word in sentence.words)]
    if not trees:
        raise ValencyError(
            "The corpus has no surface trees to train UDPipe on. Name a parser with --vars.parser."
        )
    trees = _sample_evenly(trees, settings["share"])
    sample = _sample_evenly(
        trees, settings["parser_words"] / sum(len(tree.words) for tree in trees)
    )
    tagger = _train_model(trees, settings["tagger"], "none")
    # The option's value is the model's bytes, which only a `file:` option can carry from Python.
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "tagger.udpipe"
        path.write_bytes(tagger)
        return _train_model(sample, f"from_model=file:{path}", settings["parser"])


def _sample_evenly(trees: list[Sentence], fraction: float) -> list[Sentence]:
    return [tree for i, tree in enumerate(trees) if ceil((i + 1) * fraction) > ceil(i * fraction)]


def _train_model(trees: Sequence[Sentence], tagger: str, parser: str) -> bytes:
    data = udpipe.Sentences()
    for tree in trees:
        data.append(_to_udpipe(tree))
    error = udpipe.ProcessingError()
    model: bytes = udpipe.Trainer.train(
        "morphodita_parsito", data, udpipe.Sentences(), "none", tagger, parser, error
    )
    if error.occurred():
        raise ValencyError(f"UDPipe could not be trained: {error.message}")
    return model


def _to_udpipe(tree: Sentence) -> Any:
    read_tag = get_conventions(tree.lang).read_tag
    sentence = udpipe.Sentence()
    for form, word in zip(tree.forms, tree.words):
        added = sentence.addWord(normalize_form(form) or form)
        added.lemma, added.xpostag = word.lemma or form, word.tag
        if word.pos or not read_tag:
            added.upostag, added.feats = word.pos, word.morph
        else:
            added.upostag, added.feats = ("X", "") if word.tag == "X" else read_tag(word.tag)
    for i, word in enumerate(tree.words, 1):
        sentence.setHead(i, word.head + 1, word.dep)
    return sentence
