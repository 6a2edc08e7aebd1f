"""The verbs that a query finds, as a concordance or as a table of events."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from ..io import concordance, events
from ..io.records import Record, collapse_whitespace, find_aligned_verb, get_context, get_meta_cells
from ..io.rows import Row, RowOutput
from ..lexicon.frame import PARTICIPANTS, format_with_gloss
from .classes import format_class_cells, format_role_cells, sort_by_class
from .hits import Hit, Query

_MAX_EXCERPT_CHARS = 300
_TERMINAL_COLUMNS = ("verb", "gloss", "tense", "negated", "modal", "governor")


def _select_hits(
    query: Query, hits: Iterable[Hit], limit: int | None, by_class: bool
) -> Iterator[Hit]:
    return islice(sort_by_class(hits, query.names) if by_class else hits, limit)


def write_concordance(
    query: Query, inputs: Sequence[Path], limit: int | None, output: RowOutput, by_class: bool
) -> None:
    def iter_rows() -> Iterator[Row]:
        for hit in _select_hits(query, query.search(inputs), limit, by_class):
            row = dict(zip(concordance.list_columns(), concordance.make_verb_row(*hit)))
            extra_cells = {
                role_filter.name: "; ".join(role_filter.list_fillers(*hit[:2]))
                for role_filter in query.role_filters
            }
            if by_class or query.classes:
                extra_cells |= format_class_cells(hit, query.names)
            extra_cells |= query.names.format_example_cells(hit.verb["frame"])
            if hit.other:
                extra_cells["translation"] = make_translation_excerpt(hit)
            yield (
                _shorten_row(row, hit) | extra_cells
                if is_table
                else row | extra_cells | get_meta_cells(hit.record)
            )

    is_table = output.format == "table"
    output.write(
        iter_rows(), () if is_table else concordance.list_columns(), right_aligned=["left"]
    )
    query.print_summary()


def _shorten_row(row: Row, hit: Hit) -> Row:
    """Return the cells of `row` that fit on a terminal."""
    short = {name: row[name] for name in ("left", "verb", "right", "frame", "score", "args")}
    short["frame"] = format_with_gloss(row["frame"] or row["roleset"], row["gloss"])
    if counterpart := find_aligned_verb(hit.verb, hit.other):
        short["aligned"] = format_with_gloss(counterpart["lemma"], counterpart["gloss"])
    return short


def make_excerpt(record: Record, verb: Record | None) -> str:
    """Return the text, or if it is long the part around the verb."""
    if verb and len(record["text"]) > _MAX_EXCERPT_CHARS:
        left, right_context = get_context(record, verb)
        return f"{left} {verb['text']} {right_context}".strip()
    return collapse_whitespace(record["text"][:_MAX_EXCERPT_CHARS])


def make_translation_excerpt(hit: Hit) -> str:
    return make_excerpt(hit.other or {"text": ""}, find_aligned_verb(hit.verb, hit.other))


def _make_terminal_row(hit: Hit, functors_as_columns: bool) -> Row:
    """Return the event with its participants, its frame's other slots, its time and its place."""
    row = events.make_event_row(hit.record, hit.verb, None, all_columns=True)
    slots = [argument["functor"] for argument in hit.verb["args"] or () if argument["is_slot"]]
    functors = [*PARTICIPANTS, *slots] if functors_as_columns else []
    names = (*_TERMINAL_COLUMNS, *functors, "TWHEN", "LOC")
    return {name: row.get(name) for name in names}


def write_events(
    query: Query,
    inputs: Sequence[Path],
    limit: int | None,
    output: RowOutput,
    by_class: bool,
    all_columns: bool,
) -> None:
    @cache
    def get_class_name(frame_id: str | None) -> str | None:
        group = query.names.find_class(frame_id)
        return group.name if group else None

    def make_row(hit: Hit) -> Row:
        cells: Row = query.names.format_example_cells(hit.verb["frame"])
        if by_class or query.classes:
            cells |= format_class_cells(hit, query.names) | format_role_cells(hit, query.names)
        if output.format != "table" or all_columns:
            class_name = get_class_name(hit.verb["frame"])
            return events.make_event_row(hit.record, hit.verb, class_name, all_columns) | cells
        # One class has few roles, so they replace the functors. Several would not fit a terminal.
        if len(query.classes) == 1:
            return cells | {"class_id": None} | _make_terminal_row(hit, False)
        shown = {name: cells.get(name) for name in ("class", "lexicon_examples")}
        return _make_terminal_row(hit, True) | shown

    if output.format == "table" and not all_columns:
        functors = () if len(query.classes) == 1 else (*PARTICIPANTS, *events.ROLE_ORDER)
        order = ("class", *_TERMINAL_COLUMNS, *functors)
    else:
        order = tuple(events.list_columns())
    hits = (hit for hit in query.search(inputs) if events.is_event(hit.record, hit.verb))
    output.write(map(make_row, _select_hits(query, hits, limit, by_class)), order)
    query.print_summary()
