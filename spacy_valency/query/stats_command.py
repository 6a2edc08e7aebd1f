"""The `stats` job."""

from collections.abc import Sequence
from pathlib import Path

from ..io.rows import Row, RowOutput
from ..util.errors import ValencyError
from ..util.outputs import OutputFile
from .classes import ClassCounter
from .groups import CLASS, Grouping, derive_corpus_names
from .stats import Statistics


def write_statistics(
    statistics: Statistics,
    inputs: Sequence[Path],
    against: Sequence[Path],
    by: Sequence[str],
    limit: int | None,
    output: RowOutput,
    chart: OutputFile | None,
) -> None:
    if against and [name.lower() for name in by] not in ([], [CLASS]):
        raise ValencyError("Use --by or --against, not both. `--by corpus` compares the inputs.")
    if chart:
        # It takes half a second to import.
        from .chart import draw_chart, get_chart_format

        format = get_chart_format(chart.path)
    grouping, names = Grouping(by), statistics.query.names
    if against:
        corpora = derive_corpus_names([*inputs, *against])
        titles = [", ".join(corpora[: len(inputs)]), ", ".join(corpora[len(inputs) :])]
        counts = [statistics.count(inputs), statistics.count(against)]
    else:
        groups = statistics.count_groups(inputs, grouping) if by else {"": statistics.count(inputs)}
        titles, counts = list(groups), list(groups.values())
    statistics.query.check_names()
    classes = ClassCounter(names) if grouping.is_by_class else None
    if classes:
        counts = list(map(classes.merge_senses, counts))
    if against:
        rows = statistics.compare_corpora(*counts)
    elif title := grouping.format_group(by):
        rows = statistics.compare_groups(dict(zip(titles, counts)), title)
    else:
        rows = [row for group in counts for row in statistics.list_distribution(group)]
    if classes:
        rows = list(map(classes.rename_columns, rows))
    else:
        rows = [row | names.format_example_cells(row["frame"]) for row in rows]
    output.write(map(_shorten_row, rows[:limit]) if output.format == "table" else rows[:limit])
    if chart:
        chart.write([draw_chart(dict(zip(titles, counts)), format, by_class=bool(classes))])
    statistics.query.print_summary()


def _shorten_row(row: Row) -> Row:
    """Return `row` for a terminal, with the gloss beside the frame and only once."""
    first = {name: row[name] for name in ("lemma", "frame", "gloss") if name in row}
    return first | row | {"sense": None, "definition": None}
