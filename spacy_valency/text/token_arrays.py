"""Several texts' tokens as arrays, which is all that a network reads of them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..util.arrays import Numbering

if TYPE_CHECKING:
    from spacy.tokens import Doc


_ATTRIBUTES: list[int | str] = ["ORTH", "IDX", "LENGTH", "SENT_START"]


class TokenTable(NamedTuple):
    # For each token: spaCy's hash of its spelling, its offset in its own text, and its length.
    orths: np.ndarray
    offsets: np.ndarray
    sizes: np.ndarray
    # Where each text's tokens end.
    ends: list[int]
    # From hashes to spellings.
    decode_forms: Callable[[list[int]], list[str]]
    # For each token of a Doc: 1 if it starts a sentence, -1 if it does not, and 0 if unknown.
    sentence_starts: np.ndarray | None = None

    @classmethod
    def from_docs(cls, docs: Sequence[Doc]) -> TokenTable:
        arrays = [doc.to_array(_ATTRIBUTES) for doc in docs] or [np.empty((0, 4), "uint64")]
        table = np.concatenate(arrays) if len(arrays) > 1 else arrays[0]
        # `take` would copy a column that is not in one piece, each time.
        numbers, ends = table.T.astype(np.int64, "C"), list(accumulate(map(len, docs)))
        return cls(
            table[:, 0], numbers[1], numbers[2], ends, partial(_decode_forms, docs), numbers[3]
        )


class FormVocabulary:
    """Numbers the tokens' spellings from 1, as they first come."""

    def __init__(self) -> None:
        self._numbering = Numbering(reserved=[None])

    def look_up_ids(self, table: TokenTable, learn: Callable[[list[str]], None]) -> np.ndarray:
        """Return each token's ID. `learn` is called with the new forms, in order."""

        hashes = table.orths.tolist()
        return self._numbering.assign_ids(hashes, lambda new: learn(table.decode_forms(new)))


def _decode_forms(docs: Sequence[Doc], orths: list[int]) -> list[str]:
    try:
        return list(map(docs[0].vocab.strings.__getitem__, orths))
    except KeyError:
        # The docs do not share a vocabulary.
        texts = {token.orth: token.text for doc in docs for token in doc}
        return [texts[orth] for orth in orths]
