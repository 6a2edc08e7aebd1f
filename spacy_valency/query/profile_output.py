"""Valency profiles as text for a terminal, as rows, and as an HTML page."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from ..io.records import to_record
from ..io.rows import Row, RowOutput
from ..io.tagged_text import iter_tagged_texts
from ..io.terminal_table import format_table
from ..lexicon.frame import format_with_gloss
from ..util.errors import ValencyError, escape_controls
from ..util.files import get_format_suffix
from ..util.outputs import OutputFile, print_pieces
from .coverage import Coverage
from .groups import Grouping
from .hits import Query
from .profiles import LemmaProfile, Profiler, SenseProfile, Value

if TYPE_CHECKING:
    from spacy.tokens import Doc


_GAP_COLUMNS = ("type", "lemma", "sense", "functor", "formeme", "count", "examples")


@dataclass
class Profile:
    """What `build_profile` returns. It prints as text, and Jupyter shows it as a page."""

    # One for each lemma and group.
    lemmas: list[LemmaProfile]

    def iter_rows(self) -> Iterator[Row]:
        """Yield a row for each figure, example and gap, for `pandas.DataFrame`."""
        for lemma, group, senses, gaps in self.lemmas:
            start: Row = {"lemma": lemma} | ({"group": group} if group else {})
            for profile in senses:
                sense = {
                    "sense": profile.sense.frame or profile.sense.roleset,
                    "gloss": profile.sense.gloss,
                }
                for section, functor, values in _list_sections(profile):
                    for name, count, percent, score in values:
                        cells = {"value": name, "count": count, "share": percent, "log_dice": score}
                        yield start | sense | {"section": section, "functor": functor} | cells
                yield from (
                    start | sense | {"section": "example", "example": e} for e in profile.examples
                )
            for gap in gaps:
                cells = {"value": gap["formeme"], "count": gap["count"], "example": gap["examples"]}
                yield (
                    start
                    | {"sense": gap["sense"], "section": gap["type"], "functor": gap["functor"]}
                    | cells
                )

    def to_html(self) -> str:
        template = Path(__file__).with_name("profile.jinja").read_text("utf-8")
        return jinja2.Template(template, autoescape=True, trim_blocks=True).render(
            lemmas=self.lemmas
        )

    _repr_html_ = to_html

    def __str__(self) -> str:
        parts = []
        for lemma, group, senses, gaps in self.lemmas:
            title = (
                f"{lemma}{f' ({group})' if group else ''}: {sum(s.uses.count for s in senses)} uses"
            )
            parts += [f"{escape_controls(title)}\n\n", *map(_format_sense, senses)]
            rows = ([gap[name] for name in _GAP_COLUMNS] for gap in gaps)
            parts += [format_table(list(_GAP_COLUMNS), rows, "Not in the lexicon")] if gaps else []
        return "".join(parts)


def _list_sections(profile: SenseProfile) -> Iterator[tuple[str, str | None, list[Value]]]:
    """Yield each section's name, its functor if it has one, and its values."""
    yield "sense", None, [profile.uses]
    yield "pattern", None, profile.patterns
    for functor, expressed, forms, fillers in profile.slots:
        yield from (
            ("expressed", functor, [expressed]),
            ("form", functor, forms),
            ("filler", functor, fillers),
        )
    yield from ((name, None, values) for name, values in profile.grammar.items())
    yield "translation", None, profile.translations


def _format_sense(profile: SenseProfile) -> str:
    sense, frame, uses = profile[:3]
    rows = [["lexicon", " ".join(map(str, frame.slots or ()))]] if frame else []
    for section, functor, values in list(_list_sections(profile))[1:]:
        texts = [f"{value.name} {value.count}" for value in values]
        if section == "expressed":
            texts = [f"{values[0].percent:.0f}%"]
        rows += [[f"{functor or ''} {section}".strip(), ", ".join(texts)]] if texts else []
    rows += [["example", example] for example in profile.examples]
    name = format_with_gloss(sense.frame or sense.roleset or "no frame", sense.gloss)
    return format_table(["", "uses"], rows, f"{name}: {uses.count} uses, {uses.percent:.0f}%")


def _profile_files(
    query: Query, inputs: Sequence[Path], by: Sequence[str], example_count: int
) -> Profile:
    grouping = Grouping(by)
    profiler = Profiler(query, grouping, example_count)
    for corpus, paths in grouping.split_corpora(inputs).items():
        profiler.add_texts(query.search_texts(paths), corpus)
    return _finish_profile(query, grouping, profiler)


def _finish_profile(query: Query, grouping: Grouping, profiler: Profiler) -> Profile:
    grouping.check()
    query.check_names()
    if grouping.is_by_class:
        raise ValencyError("A profile is by sense already. Use `stats --by class` for classes.")
    return Profile(list(profiler.iter_profiles()))


def build_profile(
    tagged: str | os.PathLike[str] | Doc | Iterable[Doc | tuple[Doc, Doc]],
    lemma: str,
    by: str | None = None,
    example_count: int = 3,
) -> Profile:
    """Return the profile of `lemma` in tagged Docs or pairs, or in a path that `tag` wrote."""
    query, names = Query(lemmas=[lemma]), [by] if by else []
    if isinstance(tagged, str | os.PathLike):
        return _profile_files(query, [Path(tagged)], names, example_count)
    texts = iter_tagged_texts(tagged)
    records = (((Path("Doc"), n), to_record(text)) for n, text in enumerate(texts, 1))
    profiler = Profiler(query, grouping := Grouping(names), example_count)
    profiler.add_texts(query.search_records(records))
    return _finish_profile(query, grouping, profiler)


def write_profile(
    query: Query,
    inputs: Sequence[Path],
    by: Sequence[str],
    example_count: int,
    limit: int | None,
    destination: tuple[str | None, Path | None, bool],
) -> None:
    """Write the profiles of the query's lemmas, or with none, the work list of the corpus.

    `destination` has the options `--format`, `--output` and `--overwrite`.
    """
    format, path, overwrite = destination
    is_page = format == "html" or (
        not format and path is not None and get_format_suffix(path) == ".html"
    )
    if not query.lemmas and (is_page or by):
        raise ValencyError("A page and --by are for a profile. Name its verb with --lemma.")
    if is_page:
        write = OutputFile(path, inputs, overwrite).write if path else print_pieces
        write([_profile_files(query, inputs, by, example_count).to_html().encode()])
    elif not query.lemmas:
        output, coverage = (
            RowOutput(format, path, inputs, overwrite),
            Coverage(query.names, example_count),
        )
        for hit in query.search(inputs):
            coverage.add(hit)
        output.write(coverage.list_rows()[:limit], _GAP_COLUMNS)
    elif (output := RowOutput(format, path, inputs, overwrite)).format == "table":
        output.write_text(str(_profile_files(query, inputs, by, example_count)))
    else:
        output.write(_profile_files(query, inputs, by, example_count).iter_rows())
    query.print_summary()
