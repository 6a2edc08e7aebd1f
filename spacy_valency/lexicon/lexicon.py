"""The frames of one language, by ID or by lemma."""

import difflib
import json
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import orjson

from ..text.normalization import remove_diacritics
from ..util.errors import ValencyError
from ..util.storage import LEXICON, ModelFiles
from .editions import load_edition_ids
from .frame import VERB, Frame, Meaning, Role, Roleset, get_base, normalize_lemma
from .serialization import FIRST_LINK_LINE, decode_frame_fields, encode_lexicon, read_lines


class Lexicon:
    """
    >>> lexicon = Lexicon.load("en")
    >>> frame = lexicon.frames("give up")[0]
    >>> lexicon[frame.id].lemma
    'give_up'

    Frames are stored in rows: verbs first, and those of one lemma together, in the lexicon's order.
    """

    def __init__(self, data: bytes) -> None:
        # Tagging needs only the first line, which is the index.
        columns = json.loads(read_lines(data, 1)[0])
        self.data = data
        self.key = zlib.crc32(data)
        self.lang: str = columns["lang"]
        self.ids: list[str] = columns["ids"]
        self.lemmas: list[str] = columns["lemmas"]
        self.frequencies: list[int] = columns["frequencies"]
        # The functors of each frame's slots, separated by spaces.
        self.functors: list[str] = columns["functors"]
        self.parts_of_speech: list[str] = columns.get("pos") or [VERB] * len(self.ids)
        self.verb_count = self.parts_of_speech.count(VERB)
        self._frames: dict[int, Frame] = {}
        # The examples from a user's XML file, by row.
        self.added_examples: dict[int, tuple[str, ...]] = {}
        self.get_meaning = cache(self._find_meaning)

    @classmethod
    def load(cls, source: str | Path, xml: str | Path | None = None) -> Lexicon:
        """Return the lexicon of a language's bundled model, or of a pipeline's directory or
        package.

        `xml` is a copy of EngVallex or PDT-Vallex, or its directory. It adds `Frame.examples`.
        """
        return add_examples([load_lexicon(ModelFiles.locate(source))], xml)[0]

    @classmethod
    def from_frames(
        cls, lang: str, frames: Iterable[Frame], rolesets: Iterable[Roleset] = ()
    ) -> Lexicon:
        return cls(encode_lexicon(lang, frames, rolesets))

    def replace_frames(self, frames: Iterable[Frame]) -> Lexicon:
        """Return a lexicon of `frames`, with this lexicon's language and rolesets."""
        return Lexicon.from_frames(self.lang, frames, self.propbank.values())

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Frame]:
        return map(self.get_by_row, range(len(self)))

    def __contains__(self, frame_id: str) -> bool:
        return frame_id in self.rows

    def __getitem__(self, frame_id: str) -> Frame:
        return self.get_by_row(self.rows[frame_id])

    def get(self, frame_id: str) -> Frame | None:
        """Return the frame with this ID, older or newer ID, or UMR name."""
        return self.get_by_row(self.rows[frame_id]) if frame_id in self else None

    def frames(self, lemma: str, pos: str = VERB) -> list[Frame]:
        """Return the frames of `lemma` as a `pos`, in the lexicon's order.

        `give up` is `give_up`.
        """
        lemma = normalize_lemma(lemma)
        rows = self.entry_rows.get((pos, lemma)) or self.entry_rows.get(
            (pos, lemma.lower()), range(0)
        )
        return [self.get_by_row(row) for row in rows]

    def get_canonical_id(self, frame_id: str) -> str:
        """Return the ID that tagging gives to this frame. An unknown ID stands for itself."""
        return self.ids[self.rows[frame_id]] if frame_id in self else frame_id

    def suggest_names(self, query: str) -> list[str]:
        """Return the lemmas and IDs whose spelling is similar to `query`."""
        names = {remove_diacritics(name.lower()): name for name in (*self.rows, *self.lemma_rows)}
        close = difflib.get_close_matches(
            remove_diacritics(normalize_lemma(query).lower()), names, 5, 0.75
        )
        return [names[name] for name in close]

    def get_by_row(self, row: int) -> Frame:
        if row not in self._frames:
            self._frames[row] = self._build_frame(row)
        return self._frames[row]

    def get_rolesets(self, row: int) -> list[str]:
        """Return the rolesets of the frame in `row`, without building the `Frame`."""
        return self._details[row].get("rolesets") or []

    @cached_property
    def canonical_rows(self) -> dict[str, int]:
        """The row of each ID that tagging gives. It is far quicker to build than `rows`."""
        return dict(zip(self.ids, range(len(self))))

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of every ID and alias."""
        rows = {name: row for row, rest in enumerate(self._details) for name in rest["aliases"]}
        rows |= self.canonical_rows
        renamed = load_edition_ids(self.lang)
        return {other: row for name, row in rows.items() for other in renamed.get(name, ())} | rows

    @cached_property
    def rolesets(self) -> list[str | None]:
        """Each frame's most frequent roleset."""
        return [rest.get("propbank") for rest in self._details]

    @cached_property
    def propbank(self) -> dict[str, Roleset]:
        """The rolesets, with their names and roles, if the lexicon was built with them."""
        return {
            roleset_id: Roleset(roleset_id, name, tuple(Role(*role) for role in roles))
            for roleset_id, (name, roles) in self._rolesets.items()
        }

    @cached_property
    def _rolesets(self) -> dict[Any, Any]:
        return orjson.loads(self._first_lines[2]) if len(self._first_lines) > 2 else {}

    @cached_property
    def _first_lines(self) -> list[bytes]:
        return read_lines(self.data, FIRST_LINK_LINE)

    @cached_property
    def _link_lines(self) -> list[bytes]:
        return read_lines(self.data)[FIRST_LINK_LINE:]

    @cached_property
    def entry_rows(self) -> dict[tuple[str, str], range]:
        """The rows of each part of speech and lemma."""
        return compute_row_ranges(zip(self.parts_of_speech, self.lemmas))

    @cached_property
    def lemma_rows(self) -> dict[str, range]:
        """The rows of each verb's lemma."""
        return compute_row_ranges(self.lemmas[: self.verb_count])

    @cached_property
    def base_rows(self) -> dict[str, range]:
        """The rows of `give`, `give_up` and the like, under `give`."""
        return compute_row_ranges(map(get_base, self.lemmas[: self.verb_count]))

    @cached_property
    def _details(self) -> list[dict[str, Any]]:
        return orjson.loads(self._first_lines[1])

    def _find_meaning(self, frame_id: str | None, roleset: str | None) -> Meaning:
        """Return a sense's gloss and roles.

        The roleset's name is the fallback for a missing gloss.
        """
        row = self.canonical_rows.get(frame_id or "")
        details = {} if row is None else self._details[row]
        name, roles = self._rolesets.get(roleset, (None, details.get("roles", ())))
        return Meaning(details.get("gloss") or name, {role[0]: role[1] for role in roles})

    def _build_frame(self, row: int) -> Frame:
        links = orjson.loads(self._link_lines[row]) if self._link_lines else {}
        fields = decode_frame_fields(self._details[row] | links)
        names = [self.ids[row], *fields["aliases"]]
        names += [other for name in names for other in load_edition_ids(self.lang).get(name, ())]
        fields["aliases"] = tuple(dict.fromkeys(names))[1:]
        if row in self.added_examples:
            fields["examples"] = self.added_examples[row]
        fields["pos"] = self.parts_of_speech[row]
        return Frame(self.ids[row], self.lemmas[row], frequency=self.frequencies[row], **fields)


_opened: WeakKeyDictionary[ModelFiles, Lexicon] = WeakKeyDictionary()


def load_lexicon(files: ModelFiles) -> Lexicon:
    if files not in _opened:
        _opened[files] = Lexicon(files[LEXICON])
    return _opened[files]


def add_examples(lexicons: list[Lexicon], xml: str | Path | None) -> list[Lexicon]:
    """Return `lexicons` with the examples in `xml`, which must have some for one of them."""
    if xml is None:
        return lexicons
    extended = [copy_with_examples(lexicon, Path(xml)) for lexicon in lexicons]
    if not any(lexicon.added_examples for lexicon in extended):
        langs = " or ".join(lexicon.lang for lexicon in lexicons)
        raise ValencyError(
            f"{xml}: has no example for any frame of the lexicon for {langs}. Name the XML file of "
            "that lexicon, such as vallex_en.xml or vallex_cz.xml, or its directory."
        )
    return extended


def copy_with_examples(lexicon: Lexicon, xml: Path) -> Lexicon:
    """Return a copy of `lexicon` with the examples that `xml` has for its frames."""
    # lxml takes long to import.
    from .sources import read_xml_entries

    if not xml.exists():
        raise ValencyError(f"{xml}: no such file. Name a lexicon's XML file or its directory.")
    copy = Lexicon(lexicon.data)
    for entry in sorted(read_xml_entries(xml, lexicon.lang), key=lambda entry: entry.substituted):
        row = lexicon.rows.get(entry.id)
        # The two languages' lexicons have some IDs in common.
        if row is not None and entry.examples and lexicon.lemmas[row] == entry.lemma:
            copy.added_examples.setdefault(row, entry.examples)
    return copy


def compute_row_ranges[Name](names: Iterable[Name]) -> dict[Name, range]:
    """Return the range of rows of each name. Equal names must be adjacent."""
    ends = {name: row + 1 for row, name in enumerate(names)}
    return dict(zip(ends, map(range, [0, *ends.values()], ends.values())))
