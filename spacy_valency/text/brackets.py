"""Phrases whose brackets and double quotes are balanced."""

import re

_MARK = re.compile(r"""[][(){}"“”„«»]""")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_QUOTES = '"“”„«»'
# A closing quote can follow the punctuation that a phrase leaves out.
_NEXT_MARK = re.compile(r"""[.,!?…]{0,3}([])}"“”«»])""")


def extract_balanced(text: str, start: int, end: int) -> str:
    """Return `text[start:end]`, with the adjacent marks that balance it, or else without the
    unbalanced ones.
    """
    if not _MARK.search(text, start, end):
        return text[start:end]
    unopened, unclosed = _find_unmatched(text, start, end)
    prefix, suffix, removed = "", "", set()
    before, after = start, end
    for index in unopened:
        if before and _is_pair(text[before - 1], text[index]):
            before -= 1
            prefix = text[before] + prefix
        else:
            removed.add(index)
    for index in reversed(unclosed):
        if (mark := _NEXT_MARK.match(text, after)) and _is_pair(text[index], mark[1]):
            suffix, after = suffix + mark[1], mark.end()
        else:
            removed.add(index)
    kept = "".join(text[index] for index in range(start, end) if index not in removed)
    return prefix + kept + suffix


def _is_pair(opener: str, closer: str) -> bool:
    return _OPENERS.get(closer) == opener or (opener in _QUOTES and closer in _QUOTES)


def _find_unmatched(text: str, start: int, end: int) -> tuple[list[int], list[int]]:
    """Return the offsets of the closing marks with no opener, and of the unclosed openers."""
    unopened: list[int] = []
    unclosed: list[int] = []
    for index in (match.start() for match in _MARK.finditer(text, start, end)):
        # Languages disagree on which quote opens, so the preceding character decides.
        follows_word = index > 0 and not text[index - 1].isspace() and text[index - 1] not in "([{"
        mark = text[index]
        if unclosed and _is_pair(text[unclosed[-1]], mark):
            unclosed.pop()
        elif mark in _OPENERS or (mark in _QUOTES and follows_word):
            unopened.append(index)
        else:
            unclosed.append(index)
    return unopened, unclosed
