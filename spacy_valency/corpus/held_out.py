"""Keeping the sentences of the dev and test sets out of training, whichever corpus has them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from ..util.errors import print_note
from .gold import read_set
from .sentence import Sentence

# In letters and digits. Unrelated sentences seldom have so long a run in common.
_FRAGMENT = 36
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class HeldOutTexts:
    """The texts of the corpora's dev and test sets, whatever their case and tokenisation."""

    def __init__(self, corpora: Iterable[Path], lang: str, others: Iterable[str] = ()) -> None:
        """Read the corpora. `others` are further texts to hold out."""
        sets = (read_set(corpus, lang, split) for corpus in corpora for split in ("dev", "test"))
        texts = [*(sentence.text for sentences in sets for sentence in sentences), *others]
        self._keys = set(map(_compute_key, texts))

    @cached_property
    def _fragments(self) -> set[str]:
        return {k[i : i + _FRAGMENT] for k in self._keys for i in range(len(k) - _FRAGMENT + 1)}

    def overlaps(self, text: str) -> bool:
        """Whether `text` is held out, or its start, middle or end is a part of a held-out text."""
        key = _compute_key(text)
        middle = max(len(key) - _FRAGMENT, 0) // 2
        parts = key[:_FRAGMENT], key[middle : middle + _FRAGMENT], key[-_FRAGMENT:]
        return key in self._keys or not self._fragments.isdisjoint(parts)

    def __contains__(self, text: object) -> bool:
        return _compute_key(str(text)) in self._keys

    def filter_sentences(self, sentences: Sequence[Sentence], corpus: Path) -> list[Sentence]:
        """Return the training `sentences` of `corpus` that are not held out."""
        kept = [sentence for sentence in sentences if sentence.text not in self]
        if removed_count := len(sentences) - len(kept):
            print_note(
                f"{corpus}: {removed_count} training sentence(s) also occur in a dev or test set, "
                "and are left out."
            )
        return kept


def _compute_key(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", text).casefold())
