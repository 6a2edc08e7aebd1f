"""UDPipe as a pipeline component. It keeps the Doc's text and tokens, and carries its model."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..util.errors import ValencyError

NAME = "valency_udpipe"
_MODEL, _ABBREVIATIONS = "model.udpipe", "abbreviations.json"


@Language.factory(
    NAME,
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma", "token.dep", "token.head"],
)
def make_udpipe(nlp: Language, name: str) -> "UDPipeAnnotator":  # noqa: UP037 (spaCy reads it)
    return UDPipeAnnotator()


class UDPipeAnnotator:
    """Tags and parses the Docs that have no parse yet."""

    def __init__(self, model: bytes = b"", abbreviations: Iterable[str] = ()) -> None:
        self.set_model(model, abbreviations)

    def set_model(self, model: bytes, abbreviations: Iterable[str] = ()) -> None:
        """Set the UDPipe model. `abbreviations` help to split sentences if it has no tokenizer."""
        self.model = model
        self.abbreviations = frozenset(abbreviations)
        self._loaded: Any = None

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) and not doc.has_annotation("DEP"):
            from .udpipe_parsing import annotate_doc

            annotate_doc(doc, self.load(), self.abbreviations)
        return doc

    def load(self) -> Any:
        if self._loaded is None:
            from ufal.udpipe import Model

            # UDPipe reads a model only from a file.
            with tempfile.TemporaryDirectory() as directory:
                path = Path(directory) / _MODEL
                path.write_bytes(self.model)
                self._loaded = Model.load(str(path))
            if self._loaded is None:
                raise ValencyError(
                    "The UDPipe model is missing, damaged or not a UDPipe 1 model. Name a good "
                    "one with --vars.parser and train again, or reinstall the pipeline."
                )
        return self._loaded

    def __reduce__(self) -> tuple[type, tuple[bytes, list[str]]]:
        return UDPipeAnnotator, (self.model, sorted(self.abbreviations))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.__reduce__()[1])

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> UDPipeAnnotator:
        self.set_model(*srsly.msgpack_loads(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _MODEL).write_bytes(self.model)
        srsly.write_json(Path(path, _ABBREVIATIONS), sorted(self.abbreviations))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> UDPipeAnnotator:
        self.set_model(Path(path, _MODEL).read_bytes(), srsly.read_json(Path(path, _ABBREVIATIONS)))
        return self
