"""`spacy-valency tag-parallel`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

from .command import get_command_line
from .options import (
    Code,
    Encoding,
    LexiconXml,
    Nouns,
    Output,
    OutputFormat,
    Overwrite,
    Processes,
    Scheduler,
    Table,
    check_lexicon_xml,
)


def tag_parallel(
    context: Context,
    inputs: Annotated[
        list[Path], Argument(help="Two line-aligned, CoNLL-U or DocBin files, or one table or TMX.")
    ],
    langs: Annotated[
        tuple[str, str] | None, Option(help="The inputs' two languages. By default en cs.")
    ] = None,
    pipelines: Annotated[
        tuple[str, str] | None, Option(help="Two trained pipelines, in that order.")
    ] = None,
    columns: Annotated[
        tuple[str, str] | None, Option(help="The names or numbers of a table's two text columns.")
    ] = None,
    alignment: Annotated[
        Path | None, Option(help="A line of Pharaoh links, as 0-0 1-2, for each pair.")
    ] = None,
    pretokenized: Annotated[bool, Option("--pretokenized", help="Spaces part the tokens.")] = False,
    links: Annotated[
        Literal["words", "tokens"] | None,
        Option(help="What the alignment counts: words between spaces, or spaCy's tokens."),
    ] = None,
    trust_order: Annotated[
        bool, Option("--trust-order", help="Go on even if the lines seem out of step.")
    ] = False,
    nouns: Nouns = False,
    table: Table = None,
    output: Output = None,
    format: OutputFormat = None,
    overwrite: Overwrite = False,
    encoding: Encoding = "utf-8",
    processes: Processes = None,
    scheduler: Scheduler = None,
    code: Code = None,
    xml: LexiconXml = None,
) -> None:
    """Tag texts and their translations, using each to choose the other's frames."""
    from ..batch.pairs import PairOptions, tag_pairs
    from ..batch.tagging import ExecutionOptions

    options = PairOptions(
        inputs,
        langs,
        pipelines,
        encoding,
        columns or (),
        table=table,
        pretokenized=pretokenized,
        alignment=alignment,
        link_unit=links,
        trust_order=trust_order,
    )
    check_lexicon_xml(xml, pipelines or [None])
    command = get_command_line(context)
    tag_pairs(
        options,
        ExecutionOptions(
            output, format, overwrite, processes, scheduler, code, command, xml, nouns
        ),
    )
