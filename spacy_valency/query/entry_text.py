"""Lexicon entries as text for a terminal, or as JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from ..lexicon.frame import Frame, Roleset, list_roles
from ..util.errors import escape_controls
from .lookup import Entry, Functor, Lookup

_MAX_FIELD_LINES, _LABEL_WIDTH = 8, 17
_SUMMARY_LEGEND = (
    "Counts are uses in training. For forms and links, look up an ID or pass --details."
)


def format_lookup(lookup: Lookup, with_details: bool) -> str:
    """Return a line for each sense, or the details if there is one sense or `with_details`."""
    first, *others = lookup.entries
    if lookup.is_roleset and not with_details:
        blocks = [_format_details(first), *_format_summaries(_sort_by_frequency(others))]
    elif with_details or not others:
        blocks = list(map(_format_details, _sort_by_frequency(lookup.entries)))
    else:
        blocks = list(_format_summaries(_sort_by_frequency(lookup.entries)))
        blocks.append([_SUMMARY_LEGEND])
    if lookup.title:
        blocks.insert(0, [lookup.title])
    if lookup.related_lemmas:
        blocks.append([f"See also: {', '.join(lookup.related_lemmas)}"])
    return "\n\n".join("\n".join(map(escape_controls, block)) for block in blocks)


def _get_lemma(entry: Entry) -> str:
    if isinstance(entry, Functor):
        return entry.label
    return entry.lemma if isinstance(entry, Frame) else entry.id.rpartition(".")[0]


def _sort_by_frequency(entries: Sequence[Entry]) -> list[Entry]:
    """Return `entries` with each lemma's frames by descending frequency, before its rolesets."""
    ranks = {lemma: rank for rank, lemma in enumerate(dict.fromkeys(map(_get_lemma, entries)))}
    return sorted(
        entries, key=lambda e: (ranks[_get_lemma(e)], -e.frequency if isinstance(e, Frame) else 1)
    )


def _format_summaries(entries: Sequence[Entry]) -> Iterator[list[str]]:
    """Yield the lines of each lemma: a sense's ID, uses in training, gloss and functors."""
    width = max((len(entry.id) for entry in entries if not isinstance(entry, Functor)), default=0)
    for lemma, senses in groupby(entries, _get_lemma):
        lines = [lemma]
        for sense in senses:
            if isinstance(sense, Roleset):
                lines.append(f"  {sense.id:{width}} {'':6}  {sense.name}  (a PropBank roleset)")
            elif isinstance(sense, Frame):
                slots = (("?" * (s.obligatory is False)) + s.functor for s in sense.slots or ())
                text = "  ".join(filter(None, [sense.gloss, " ".join(slots)]))
                lines.append(f"  {sense.id:{width}} {sense.frequency:6}  {text}")
                lines += [f"{'':{width + 13}}{example}" for example in (sense.examples or ())[:1]]
        yield lines


def _format_details(entry: Entry) -> list[str]:
    if isinstance(entry, Functor):
        return [f"{entry.label}  {entry.name}", f"  {entry.explanation}"]
    if isinstance(entry, Roleset):
        lines = [f"{entry.id}  (a PropBank roleset)"]
        fields = [("gloss", entry.name), ("roles", list_roles(entry.roles))]
    else:
        lines = [f"{entry.lemma}  {entry.id}"]
        fields = [*entry.describe(), ("online", entry.url or "")]
    for label, text in fields:
        values = text.splitlines()
        if len(values) > _MAX_FIELD_LINES + 1:
            values[_MAX_FIELD_LINES:] = [f"and {len(values) - _MAX_FIELD_LINES} more in --json"]
        lines += [f"  {'' if n else label:{_LABEL_WIDTH}}{value}" for n, value in enumerate(values)]
    return lines


def format_json_lines(entries: Sequence[Entry]) -> str:
    """Return the frames among `entries` as JSON, or all entries if there are no frames."""
    chosen = [entry for entry in entries if isinstance(entry, Frame)] or entries
    return "\n".join(json.dumps(asdict(entry), ensure_ascii=False) for entry in chosen)
