"""The inputs of `tag-parallel` as pairs: two files side by side, or one that holds both."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from ..util.errors import ValencyError
from ..util.files import get_format_suffix
from .registry import readers
from .sniffing import detect_format, get_format_by_suffix
from .source import Source, Text


def read_pairs(sources: Sequence[Source]) -> Iterator[tuple[Text, Text]]:
    if len(sources) == 2 and sources[0].columns:
        raise ValencyError("--columns is for one file that holds both languages. Leave it out.")
    if len(sources) == 2:
        return zip_aligned(
            _read_monolingual_file(sources[0]), _read_monolingual_file(sources[1]), *sources
        )
    if len(sources) != 1:
        raise ValencyError("Name two files, one for each language, or one table or TMX file.")
    return _read_bilingual_file(sources[0])


def _read_bilingual_file(source: Source) -> Iterator[tuple[Text, Text]]:
    source.holds_pairs = True
    for text in readers.get(get_format_by_suffix(source) or "tsv")(source):
        if text.translation is None:
            raise ValencyError(f"{source}: holds no translations. Name a file for each language.")
        yield text._replace(translation=None), text.translation


def _read_monolingual_file(source: Source) -> Iterator[Text]:
    if source.path.is_dir() or get_format_suffix(source.path) == ".spacy":
        return readers.get("spacy")(source)
    advice = "Save each side as plain text, with a text on each line, or as CoNLL-U."
    if (name := detect_format(source, advice)) == "conllu":
        return readers.get(name)(source)
    if name != "text":
        raise ValencyError(f"{source}: a {name} file cannot be one side of a pair. {advice}")
    return (Text(text, source.name, line) for line, text in enumerate(source.iter_lines(), 1))


def zip_aligned[First, Second](
    a: Iterable[First], b: Iterable[Second], name_a: object, name_b: object
) -> Iterator[tuple[First, Second]]:
    """Yield the items of `a` and `b` in pairs. Trailing empty lines need no counterpart."""
    for number, (first, second) in enumerate(zip_longest(a, b), 1):
        if first is not None and second is not None:
            yield first, second
        elif not _is_empty(second if first is None else first):
            line = getattr(second if first is None else first, "line", number)
            shorter, longer = (name_a, name_b) if first is None else (name_b, name_a)
            raise ValencyError(
                f"{longer}, line {line}: {shorter} has ended, so the files differ in length. "
                "Give each line its counterpart, with an empty line where there is none."
            )


def _is_empty(item: object) -> bool:
    if isinstance(item, Text):
        return not item.text.strip()
    return all(map(_is_empty, item)) if isinstance(item, tuple) else not str(item).strip()
