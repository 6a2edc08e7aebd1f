"""Finding the parser that a var names, and parsing the training text with it once."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from ...corpus.sentence import Sentence
from ...pipeline.loading import load_pipeline
from ...text.segments import learn_abbreviations
from ...util.docbins import read_docs
from ...util.errors import ValencyError
from ...util.executors import open_pool
from ...util.files import read_bytes
from ...util.outputs import write_atomically
from ..udpipe import NAME, UDPipeAnnotator
from .udpipe_training import train_udpipe


def load_parser(
    name: str, sentences: Sequence[Sentence], settings: Mapping[str, Any], cache: Path
) -> Language:
    """Return a parser for a UDPipe file, spaCy pipeline or spacy-udpipe language, or else train
    one.
    """
    lang = sentences[0].lang
    if name and (spacy.util.is_package(name) or Path(name, "meta.json").exists()):
        nlp = load_pipeline(name, ("ner", "valency_frame"))
        if nlp.lang != lang:
            raise ValencyError(f"The parser {name} is for {nlp.lang!r}. Name one for {lang!r}.")
        return nlp
    if not name:
        trees = [(s.text, [(w.lemma, w.tag, w.head, w.dep) for w in s.words]) for s in sentences]
        path = cache / f"{_compute_digest(json.dumps([settings, trees]).encode())}.udpipe"
        if not path.exists():
            # UDPipe heeds no signal while it trains, so it gets a process that can be killed.
            with open_pool(1) as pool:
                write_atomically(path, pool.submit(train_udpipe, sentences, settings).result())
    else:
        path = Path(name) if Path(name).is_file() else _download_model(name, lang)
    nlp = spacy.blank(lang)
    annotator = cast(UDPipeAnnotator, nlp.add_pipe(NAME))
    annotator.set_model(read_bytes(path), learn_abbreviations(s.forms for s in sentences))
    annotator.load()
    return nlp


def _download_model(name: str, lang: str) -> Path:
    from spacy_udpipe import utils

    if name not in utils.LANGUAGES or name.split("-")[0] != lang:
        raise ValencyError(
            f"The parser {name!r} is not a UDPipe file, an installed spaCy pipeline or a "
            f"spacy-udpipe name for {lang!r}. Check the path, or install the package."
        )
    try:
        utils.download(name)
    except OSError as error:
        raise ValencyError(
            f"The UDPipe model for {name!r} could not be downloaded ({error}). Name a local "
            "UDPipe file, or name no parser to have one trained."
        ) from error
    return Path(utils.get_path(name))


def parse_cached(nlp: Language, texts: Sequence[str], cache: Path) -> list[Doc]:
    parser = nlp.to_bytes(exclude=["vocab", "meta.json", "tokenizer"])
    path = cache / f"{_compute_digest(parser + json.dumps(texts).encode())}.spacy"
    if not path.exists():
        parsed = tqdm(nlp.pipe(texts), "Parsing", len(texts), unit="sentence", disable=None)
        write_atomically(path, DocBin(docs=parsed).to_bytes())
    return list(read_docs(path, nlp.vocab))


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
