"""The cues of a SubRip or WebVTT file.

pysubs2 converts cues to SubStation markup, which deletes text in braces and between `<` and `>`.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..util.errors import ValencyError
from ..util.files import MAX_LINE_CHARS
from .source import Source

_TIME = r"(?:(\d+):)?(\d\d?):(\d\d)[.,](\d{1,3})"
TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
# A line that was meant as a timing: it has a time of day on one side of the arrow.
_DAMAGED_TIMING = re.compile(r"\s*\d+:\d\d\S*\s*-+>\s*\S*\s*$|\s*\S*\s*-+>\s*\d+:\d\d:")
_MARKUP = re.compile(
    r"""(?ix)
    <rt>.*?(?:</rt>|(?=</ruby>))
    | </?(?:[bisuc]|em|strong|ruby)(?:\.[\w.-]*)?>
    | </?(?:font|span|lang|v)(?:[.\s][^<>]*)?>
    | <[\d:]+\.\d{3}>
    | \{\\[^{}]*\} | \{[yfsc]:[^{}]*\}
    """
)
_LINE_BREAK = re.compile(r"(?i)<br\s*/?>")
_VOICE = re.compile(r"<v(?:\.[\w.-]*)?\s+([^<>]+)>")
_ENTITY = re.compile(r"&#?\w+;")


class Cue(NamedTuple):
    line: int
    # In milliseconds.
    start: int
    end: int
    # Without markup or empty lines.
    lines: list[str]
    speaker: str = ""


def read_cues(source: Source) -> Iterator[Cue]:
    """Yield each cue. The blank line between two SubRip cues may be missing."""
    is_webvtt = next((line for line in source.head if line.strip()), "").startswith("WEBVTT")
    timing, timing_line, payload, size = None, 0, list[str](), 0
    for number, line in enumerate(source.iter_lines(), 1):
        if match := TIMING.match(line):
            if timing:
                is_numbered = bool(payload) and payload[-1].strip().isdecimal()
                yield _parse_cue(timing, timing_line, payload[: len(payload) - is_numbered])
            timing, timing_line, payload, size = match, number, [], 0
        elif _DAMAGED_TIMING.match(line) or not (
            timing or is_webvtt or not line.strip() or line.strip().isdecimal()
        ):
            raise ValencyError(
                f"{source}, line {number}: not SubRip or WebVTT. Each cue starts with a line like "
                "00:00:01,000 --> 00:00:02,500. Correct that line."
            )
        elif timing and is_webvtt and not line and payload:
            # What follows, up to the next timing, is an identifier, a comment or a style.
            yield _parse_cue(timing, timing_line, payload)
            timing = None
        elif timing and line.strip():
            payload.append(line)
            if (size := size + len(line)) > MAX_LINE_CHARS:
                raise ValencyError(
                    f"{source}, line {timing_line}: over {MAX_LINE_CHARS:,} characters. Split it."
                )
    if timing:
        yield _parse_cue(timing, timing_line, payload)


def _parse_cue(timing: re.Match[str], timing_line: int, payload: list[str]) -> Cue:
    start, end = _parse_time(*timing.groups()[:4]), _parse_time(*timing.groups()[4:])
    markup = _LINE_BREAK.sub("\n", "\n".join(payload))
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), _MARKUP.sub("", markup))
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    speakers = ", ".join(dict.fromkeys(map(str.strip, _VOICE.findall(markup))))
    return Cue(timing_line + 1, start, end, lines, speakers)


def _parse_time(hours: str | None, minutes: str, seconds: str, fraction: str) -> int:
    total_seconds = (int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)
    return 1000 * total_seconds + int(fraction.ljust(3, "0"))


def format_time(milliseconds: int) -> str:
    minutes, milliseconds = divmod(milliseconds, 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
