"""Following characters into a text that a tokenizer has changed."""

from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher


def map_offsets(offsets: Sequence[int], old: str, new: str) -> Sequence[int]:
    """Return the offsets in `new` of `offsets` in `old`, as after `abych` became `aby bych`."""
    if old == new:
        return offsets
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    edits = [edit for edit in edits if edit[0] != "insert"]
    starts, moved = [edit[1] for edit in edits], []
    for offset in offsets:
        _, start, _, first, end = edits[bisect_right(starts, offset) - 1]
        position = min(first + offset - start, max(end - 1, first))
        # A word that was respelt may have gained a space before it.
        moved.append(position + (new[position : position + 1] == " "))
    return moved
