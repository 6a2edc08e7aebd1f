"""A vertical file. A sentence is a text, with its own tokens and its structures' attributes."""

from collections.abc import Iterator

from ...util.files import check_token_lengths
from ..registry import readers
from ..source import Source, Text
from ..vertical import is_token, match_tag, parse_attributes

_SENTENCES = ("s", "sent", "sentence")
# These lie inside a text even where no sentences are marked.
_INLINE = ("hi", "a", "b", "i", "em", "name", "ne", "phr", "q", "quote", "mwe", "err", "corr")
# Past the first number of lines a text ends with a sentence, and past the second anywhere.
_SOFT_MAX_LINES, _MAX_LINES = 2000, 10_000


@readers.register("vert")
def read_vertical(source: Source) -> Iterator[Text]:
    """Yield the texts. Every line belongs to one, even if that text has no words."""
    width = max((line.count("\t") for line in source.head if is_token(line)), default=0)
    structures: dict[str, dict[str, str]] = {}
    buffer, words, first, meta = list[str](), list[str](), 1, dict[str, str]()
    has_ended = False
    for number, line in enumerate(source.iter_lines(), 1):
        tag, is_word = match_tag(line), is_token(line)
        if (has_ended and (is_word or (tag and not tag[1]))) or len(buffer) >= _MAX_LINES:
            yield Text(" ".join(words), source.name, first, meta or None, vertical=buffer)
            buffer, words, has_ended = [], [], False
        in_sentence = not structures.keys().isdisjoint(_SENTENCES)
        if is_word:
            if not words:
                first, meta = number, _collect_metadata(structures)
            words.append(line.partition("\t")[0])
            check_token_lengths(words[-1], source, number)
            line += "\t" * (width - line.count("\t"))
            has_ended = len(buffer) > _SOFT_MAX_LINES and words[-1] in ".?!"
        elif tag and tag[2] and not tag[4]:
            is_edge = tag[2] in _SENTENCES or not (in_sentence or tag[2] in _INLINE)
            has_ended = has_ended or (is_edge and bool(words))
            structures.pop(tag[2], None)
            if not tag[1]:
                structures[tag[2]] = parse_attributes(tag[3])
        elif not tag and not in_sentence:
            has_ended = bool(words)
        buffer.append(line)
    if buffer:
        yield Text(" ".join(words), source.name, first, meta or None, vertical=buffer)


def _collect_metadata(structures: dict[str, dict[str, str]]) -> dict[str, str]:
    """Return the structures' attributes.

    A name that an outer one has too is qualified, as `s.id`.
    """
    meta: dict[str, str] = {}
    for structure, attributes in structures.items():
        for name, value in attributes.items() if structure not in _INLINE else ():
            meta[f"{structure}.{name}" if name in meta else name] = value
    return meta
