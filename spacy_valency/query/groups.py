"""Which group each text is in: by its metadata, its file, its language or its corpus."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..io.records import Record, collapse_whitespace, get_meta_cells
from ..util.errors import ValencyError
from ..util.files import get_uncompressed_name
from .properties import NO_VALUE, find_property, get_property

# The key that groups the verbs, and not the texts.
CLASS = "class"
_BUILTIN_KEYS = (CLASS, "corpus", "source", "lang", "tense", "voice", "pos")


def derive_corpus_names(paths: Sequence[Path]) -> list[str]:
    """Return the paths' names without suffixes, or their parents' names if that makes them
    distinct.
    """
    full = [Path(os.path.abspath(path)) for path in paths]
    short = [
        p if p.is_dir() else p.with_name(get_uncompressed_name(p)).with_suffix("") for p in full
    ]
    for choices in ([p.name for p in short], [p.parent.name for p in short]):
        if len(set(choices)) == len(set(full)):
            return choices
    return [str(path) for path in paths]


class Grouping:
    """Metadata of the same name goes before the file, the language and the corpus."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._available_names: dict[str, None] = {}
        self.properties = {name: found for name in names if (found := find_property(name))}
        self._matched_names: set[str] = set(self.properties)

    def split_corpora(self, inputs: Sequence[Path]) -> dict[str, list[Path]]:
        """Return the inputs of each corpus. Only reading them together counts each text once."""
        if "corpus" not in map(str.lower, self.names):
            return {"": list(inputs)}
        return {name: [path] for name, path in zip(derive_corpus_names(inputs), inputs)}

    def get_group(self, record: Record, corpus: str) -> tuple[str, ...]:
        meta = {name.removeprefix("meta."): cell for name, cell in get_meta_cells(record).items()}
        self._available_names |= dict.fromkeys(meta)
        known = {"corpus": corpus, "source": record["source"], "lang": record["lang"]}
        known |= {name.lower(): cell for name, cell in meta.items()} | meta | get_meta_cells(record)
        values = []
        for name in self.names:
            key = name if name in known else name.lower()
            self._matched_names.update([name] * (key in known))
            value = known.get(key)
            values.append(
                NO_VALUE if value is None else collapse_whitespace(str(value)) or NO_VALUE
            )
        return tuple(values)

    def add_properties(
        self, group: tuple[str, ...], record: Record, verb: Record
    ) -> tuple[str, ...]:
        """Return a text's `group` with the values of the names that are properties of a verb."""
        return tuple(
            get_property(self.properties[name], record, verb)
            if name in self.properties and value == NO_VALUE
            else value
            for name, value in zip(self.names, group)
        )

    @property
    def is_by_class(self) -> bool:
        """Whether `class` is requested, and no text so far has metadata of that name."""
        return any(n.lower() == CLASS and n not in self._matched_names for n in self.names)

    def format_group(self, values: Sequence[str]) -> str:
        """Return `values`, one for each name, without the one that stands for a verb's class."""
        return ", ".join(v for v, name in zip(values, self.names) if name in self._matched_names)

    def check(self) -> None:
        for name in self.names:
            if name not in self._matched_names and name.lower() != CLASS:
                raise ValencyError(
                    f"--by {name}: no text has such metadata. Choose among "
                    f"{', '.join([*list(self._available_names)[:30], *_BUILTIN_KEYS])}."
                )
