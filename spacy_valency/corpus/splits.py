"""Which set the sentences of a corpus file belong to."""

import os
import re
import zlib
from functools import lru_cache
from pathlib import Path

from ..util.files import get_format_suffix
from .umr import get_document_name

_WSJ_SECTION = re.compile(r"(?<![a-z])wsj_?(\d\d)\d\d")
_PAPERS_SPLIT = {f"{section:02}": "train" for section in range(2, 22)} | {"23": "test", "24": "dev"}
_SET_NAMES = {
    word: name
    for name, words in {
        "train": "train training trainset",
        "dev": "dev devel development devset dtest val valid validation",
        "test": "test testing testset etest eval evaluation heldout holdout",
    }.items()
    for word in words.split()
}
_WORD = re.compile(r"(?i:h[eo]ld[-_ ]?out)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_UMR_DEV_INTERVAL = 20


def assign_split(path: Path, source: Path, sentence_id: str) -> str:
    """Return `train`, `dev`, `test`, or `other` for the WSJ sections that the papers leave out."""
    if get_format_suffix(path) not in (".umr", ".tar"):
        return _find_split_in_path(path, source) or "train"
    # A UMR sentence's ID has its file's original path, which tells more than the released name.
    document = get_document_name(sentence_id)
    if split := _find_wsj_set(document) or _find_split_in_path(path, source):
        return split
    for word in _split_name(sentence_id.rpartition("/")[0]):
        if word in _SET_NAMES:
            return _SET_NAMES[word]
    return "dev" if zlib.crc32(document.encode()) % _UMR_DEV_INTERVAL == 0 else "train"


def _find_wsj_set(name: str) -> str | None:
    section = _WSJ_SECTION.search(name)
    return section and _PAPERS_SPLIT.get(section[1], "other")


@lru_cache(1)
def _find_split_in_path(path: Path, source: Path) -> str | None:
    if split := _find_wsj_set(path.name):
        return split
    root = source.parent if source == path else source
    words = [word for part in path.relative_to(root).parts for word in _split_name(part)]
    # The outer directory counts only if it is the set itself: `my-test-corpus` is not.
    outer = "".join(_split_name(os.path.basename(os.path.abspath(root))))
    return next((_SET_NAMES[w] for w in reversed([outer, *words]) if w in _SET_NAMES), None)


def _split_name(name: str) -> list[str]:
    return [re.sub("[-_ ]", "", word.lower()) for word in _WORD.findall(name)]
