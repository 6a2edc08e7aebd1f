"""Filling and reading spaCy's `DocBin` in bulk.

Its own methods create a msgpack object for each Doc, and ask each token for nine strings, which
takes about as long as tagging.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, ENT_ID, ENT_KB_ID, ENT_TYPE, LEMMA, MORPH, NORM, ORTH, SPACY, TAG
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Packer, Unpacker, UnpackException

from .errors import ValencyError
from .files import open_bytes

_STRING_ATTRIBUTES = (ORTH, TAG, LEMMA, NORM, MORPH, DEP, ENT_TYPE, ENT_KB_ID, ENT_ID)
# The attributes of a DocBin that have an item for each Doc, beside `user_data`.
_DOC_LISTS = ("tokens", "spaces", "cats", "span_groups", "flags")


def add_docs(docbin: DocBin, docs: Sequence[Doc]) -> None:
    """Add `docs` with their user data, as `DocBin.add` would."""
    pack, no_spans = Packer(use_bin_type=True).pack, Doc(docs[0].vocab).spans.to_bytes()
    arrays: dict[Vocab, list[np.ndarray]] = {doc.vocab: [] for doc in docs}
    for doc in docs:
        if doc.spans:
            docbin.add(doc)
            continue
        array = doc.to_array([*docbin.attrs, SPACY])
        arrays[doc.vocab].append(array)
        docbin.tokens.append(array[:, :-1])
        docbin.spaces.append(array[:, -1:].astype(bool))
        docbin.flags.append({"has_unknown_spaces": doc.has_unknown_spaces})
        docbin.cats.append(doc.cats)
        docbin.user_data.append(pack(doc.user_data))
        docbin.span_groups.append(no_spans)
    columns = [docbin.attrs.index(attribute) for attribute in _STRING_ATTRIBUTES]
    for vocab in filter(arrays.get, arrays):
        hashes = np.unique(np.concatenate(arrays[vocab])[:, columns]).tolist()
        docbin.strings.update(map(vocab.strings.__getitem__, hashes))


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    return (doc for _, doc in read_numbered_docs(path, vocab))


def read_numbered_docs(
    path: Path, vocab: Vocab, select: Callable[[list[bytes]], list[bool]] | None = None
) -> Iterator[tuple[int, Doc]]:
    """Yield each Doc with its number from 1. `select` chooses Docs by their packed user data."""
    with open_bytes(path) as stream:
        data = stream.read()
    try:
        docbin, unpacker = DocBin().from_bytes(data), Unpacker(raw=False, use_list=False)
        user_data = [packed or b"" for packed in docbin.user_data]
        numbered = list(zip(range(1, len(docbin) + 1), user_data, strict=True))
        if select:
            is_selected = select(user_data)
            numbered = list(compress(numbered, is_selected))
            for name in _DOC_LISTS:
                setattr(docbin, name, list(compress(getattr(docbin, name), is_selected)))
        docbin.user_data = [None] * len(numbered)
        for doc, (number, packed) in zip(docbin.get_docs(vocab), numbered):
            if packed:
                unpacker.feed(packed)
                doc.user_data.update(unpacker.unpack())
            yield number, doc
    except (ValueError, KeyError, TypeError, zlib.error, UnpackException) as error:
        raise ValencyError(f"{path}: truncated, or not a DocBin. Write it again.") from error
