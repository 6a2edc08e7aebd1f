"""The records in one file that `tag` wrote."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from ..doc.lexicons import find_lexicon
from ..doc.predicate import ARGUMENTS
from ..io.records import Record, to_record
from ..io.tagged_text import HAS_TRANSLATION, ORIGIN, Tagged
from ..text.language import detect_bundled_language
from ..util.errors import ValencyError
from ..util.files import get_format_suffix, read_lines

if TYPE_CHECKING:
    from spacy.tokens import Doc


# What precedes a string of up to 255 bytes in msgpack.
_STRING_START = r"(?:[\xa0-\xbf]|\xd9.)"

# A file and a line number in it.
Location = tuple[Path, int]


def make_format_error(location: Location) -> ValencyError:
    return ValencyError(
        f"{location[0]}, line {location[1]}: not the JSON Lines that `spacy-valency tag` writes. "
        "Tag the text first, and name that output."
    )


def read_file_records(
    file: Path, labels: Collection[str] = ()
) -> Iterator[tuple[Location, Record]]:
    """Yield the records. A text that has none of the lemmas or functors `labels` may be skipped."""
    if get_format_suffix(file) == ".spacy":
        yield from _read_docbin_records(file, labels)
        return
    for line, text in enumerate(read_lines(file), 1):
        try:
            if text.strip():
                yield (file, line), orjson.loads(text)
        except orjson.JSONDecodeError as error:
            raise make_format_error((file, line)) from error


def _select_docs(labels: Collection[str], user_data: list[bytes]) -> list[bool]:
    """Return whether each Doc may have one of `labels`, at far less cost than unpacking it."""
    if not labels or any(HAS_TRANSLATION.encode() in packed for packed in user_data):
        return [True] * len(user_data)
    cases = (
        "".join(f"(?:{_to_pattern(c.lower())}|{_to_pattern(c.upper())})" for c in x) for x in labels
    )
    pattern = re.compile(f"{_STRING_START}(?:{'|'.join(cases)})".encode(), re.S)
    # A query for a functor must see a text that has no arguments, to report that.
    return [
        ARGUMENTS.encode() not in packed or bool(pattern.search(packed)) for packed in user_data
    ]


def _to_pattern(text: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in text.encode())


def _read_docbin_records(file: Path, labels: Collection[str]) -> Iterator[tuple[Location, Record]]:
    from spacy.vocab import Vocab

    from ..util.docbins import read_numbered_docs

    docs = read_numbered_docs(file, Vocab(), partial(_select_docs, labels))
    for number, doc in docs:
        tagged = _restore_tagged(doc, file, number)
        if doc.user_data.get(HAS_TRANSLATION):
            tagged.translation = next((_restore_tagged(d, file, n) for n, d in docs), None)
        yield (file, number), to_record(tagged)


def _restore_tagged(doc: Doc, file: Path, number: int) -> Tagged:
    """Return `doc` as a `Tagged`.

    Without `ORIGIN`, its line is `number`, and its language is detected.
    """
    tagged = Tagged.from_doc(doc, file.name, number)
    if origin := doc.user_data.get(ORIGIN):
        tagged.source, tagged.line, tagged.lang = origin
        return tagged
    lexicons = filter(None, (find_lexicon(verb, "") for verb in tagged.verbs.values()))
    lexicon = next(lexicons, None)
    tagged.lang = lexicon.lang if lexicon else detect_bundled_language(tagged.tokens.text)
    return tagged
