"""Which line breaks end a text, as after a headline, and which only wrap prose."""

from collections.abc import Sequence
from typing import NamedTuple

from ..lang import get_conventions

_ENDINGS = tuple(".?!:…\"'”’“)]")
_CONTINUATIONS = tuple(",;-‐‑\u00ad–—(&")
_BULLETS = ("*", "•")
# Nobody wraps prose narrower than this.
_MIN_WIDTH = 30
# A line was not wrapped if it and the next word fill less than this fraction of the width.
_SHORT = 0.6


class Line(NamedTuple):
    width: int
    first_word: str
    last_word: str

    @classmethod
    def from_text(cls, text: str) -> Line:
        return cls(len(text.strip()), text.split(None, 1)[0], text.rsplit(None, 1)[-1])

    @property
    def is_ended(self) -> bool:
        return self.last_word.endswith(_ENDINGS)

    def is_continued(self, lang: str) -> bool:
        word = self.last_word
        return (
            word.endswith(_CONTINUATIONS) or word.lower() in get_conventions(lang).continuing_words
        )

    @property
    def starts_lowercase(self) -> bool:
        return self.first_word.islower()


def find_text_starts(lines: Sequence[Line], lang: str) -> list[int]:
    """Return the lines of a paragraph, after the first, that start a text of their own."""
    if len(lines) < 2:
        return []
    width = max(line.width for line in lines)
    if _is_list(lines, width, lang):
        return list(range(1, len(lines)))
    return [
        n
        for n, (above, line) in enumerate(zip(lines, lines[1:]), 1)
        if line.first_word in _BULLETS
        or (
            _is_short(above, line, width)
            and line.first_word[0].isupper()
            and not (above.is_ended or above.is_continued(lang) or width < _MIN_WIDTH)
        )
    ]


def _is_short(above: Line, line: Line, width: int) -> bool:
    return above.width + 1 + len(line.first_word) < _SHORT * width


def _is_list(lines: Sequence[Line], width: int, lang: str) -> bool:
    """Whether `lines` are list items. Wrapped prose has full lines that start in mid-sentence."""
    ended = sum(line.is_ended for line in lines)
    if 2 * ended > len(lines):
        return False
    going_on = sum(line.is_continued(lang) for line in lines[:-1])
    # A long list may have a few odd lines.
    if sum(line.starts_lowercase for line in lines[1:]) + going_on <= len(lines) // 10:
        shouted = all(line.last_word.isupper() or line.is_ended for line in lines)
        return not lines[-1].is_ended or (len(lines) >= 4 and not shouted)
    if ended or going_on > len(lines) // 10 or len(lines) < 3:
        return False
    short = sum(_is_short(above, line, width) for above, line in zip(lines, lines[1:]))
    return width < _MIN_WIDTH or 3 * short >= len(lines)
