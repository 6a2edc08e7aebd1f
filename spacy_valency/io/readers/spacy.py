"""A DocBin, or a directory of them, as one side of a parallel text."""

from collections.abc import Iterator

from spacy.vocab import Vocab

from ...util.docbins import read_docs
from ...util.files import get_format_suffix, list_files
from ..registry import readers
from ..source import Source, Text


@readers.register("spacy")
def read_docbins(source: Source) -> Iterator[Text]:
    files = [file for file in list_files(source.path) if get_format_suffix(file) == ".spacy"]
    docs = (doc for file in files or [source.path] for doc in read_docs(file, Vocab()))
    for line, doc in enumerate(docs, 1):
        yield Text(doc.text, source.name, line, doc=doc.to_bytes())
