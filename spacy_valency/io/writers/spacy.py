"""A DocBin with user data. The two Docs of a pair follow each other."""

import pickle
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, DocBin

from ...util.batching import split_batches
from ...util.docbins import add_docs
from ...util.errors import ValencyError
from ..output import Writer
from ..registry import writers
from ..tagged_text import HAS_TRANSLATION, META, ORIGIN, Tagged

# msgpack limits the array of tokens to 4 GB, and spaCy holds all of it in memory.
_MAX_TOKENS = 40_000_000
_BATCH_TOKENS = 25_000


@writers.register("spacy")
class DocBinWriter(Writer):
    def encode_part(self, texts: Iterable[Tagged]) -> bytes:
        docs = (_add_user_data(member) for text in texts for member in text.list_texts())
        docbin = DocBin(store_user_data=True)
        for batch in split_batches(docs, len, _BATCH_TOKENS):
            add_docs(docbin, batch)
        # A part only passes between our processes. A DocBin itself would be pickled compressed.
        return pickle.dumps(vars(docbin))

    def merge_parts(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        merged, token_count = DocBin(store_user_data=True), 0
        for part in parts:
            vars(docbin := DocBin()).update(pickle.loads(part))
            merged.merge(docbin)
            if (token_count := token_count + sum(map(len, docbin.tokens))) > _MAX_TOKENS:
                raise ValencyError(
                    "One DocBin holds at most 40 million words. Name a directory as the output."
                )
        yield merged.to_bytes()


def _add_user_data(tagged: Tagged) -> Doc:
    assert tagged.doc is not None
    values = {META: tagged.meta, HAS_TRANSLATION: tagged.translation is not None}
    tagged.doc.user_data.pop(HAS_TRANSLATION, None)
    tagged.doc.user_data[ORIGIN] = tagged.source, tagged.line, tagged.lang
    tagged.doc.user_data.update({name: value for name, value in values.items() if value})
    return tagged.doc
