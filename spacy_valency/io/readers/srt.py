"""SubRip and WebVTT subtitles. A cue is a text, with the cues that its sentence continues in."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ...text.paragraphs import MAX_TEXT_CHARS
from ..registry import readers
from ..source import Source, Text
from ..subtitles import TIMING, Cue, format_time, read_cues

_SENTENCE_END = re.compile(r"(?<!\.\.)[.?!♪\])][\"'”“’]*$")
_NEW_TURN = re.compile(r"[-–—♪\[(>]|[^\W\d]+:")
# In milliseconds: the longest silence in a sentence, and the longest gap between rolling cues.
_MAX_PAUSE, _MAX_ROLLING_GAP = 2000, 50


@readers.register("srt")
def read_subtitles(source: Source) -> Iterator[Text]:
    sample = [line.strip() for line in source.head if not TIMING.match(line)]
    sentence_count = sum(bool(_SENTENCE_END.search(line)) for line in sample)
    is_punctuated = 10 * sentence_count > sum(any(map(str.isalpha, line)) for line in sample)
    group: list[Cue] = []
    size = 0
    for cue in _remove_repeats(read_cues(source)):
        if group and (size > MAX_TEXT_CHARS or not _is_continued(group[-1], cue, is_punctuated)):
            yield from _join_cues(source, group)
            group, size = [], 0
        group.append(cue)
        size += sum(map(len, cue.lines)) + len(cue.lines)
    if group:
        yield from _join_cues(source, group)


def _remove_repeats(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Yield each cue without the text that a rolling caption repeats from the cue before."""
    previous = None
    for cue in cues:
        lines = cue.lines
        if previous and cue.start - previous.end <= _MAX_ROLLING_GAP:
            lines = _find_new_lines(previous, cue)
        if lines:
            yield cue._replace(lines=lines)
        previous = cue


def _find_new_lines(previous: Cue, cue: Cue) -> list[str]:
    is_transition = cue.end - cue.start <= _MAX_ROLLING_GAP or cue.start < previous.end
    if cue.lines == previous.lines and not is_transition:
        # The same words are said again.
        return cue.lines
    text = " ".join(cue.lines)
    for first_line in range(max(len(previous.lines) - 10, 0), len(previous.lines)):
        repeated = " ".join(previous.lines[first_line:])
        if f"{text} ".startswith(f"{repeated} "):
            return [rest] if (rest := text[len(repeated) + 1 :]) else []
    return cue.lines


def _is_continued(cue: Cue, following: Cue, is_punctuated: bool) -> bool:
    """Whether the sentence of `cue` continues in `following`."""
    end, start = cue.lines[-1], following.lines[0]
    if following.start - cue.end >= _MAX_PAUSE or _SENTENCE_END.search(end):
        return False
    if following.speaker not in ("", cue.speaker):
        return False
    if start.lstrip(".…")[:1].islower() or end.endswith(","):
        return True
    # A cue in capitals among others in lower case is a title on the screen.
    is_title = end.isupper() != start.isupper()
    ends_in_word = unicodedata.category(end[-1])[0] in "LMN"
    return is_punctuated and ends_in_word and not (is_title or _NEW_TURN.match(start))


def _join_cues(source: Source, cues: list[Cue]) -> Iterator[Text]:
    meta = {"start": format_time(cues[0].start), "end": format_time(cues[-1].end)}
    if cues[0].speaker:
        meta["speaker"] = cues[0].speaker
    return source.split_texts(
        " ".join(line for cue in cues for line in cue.lines), cues[0].line, meta
    )
