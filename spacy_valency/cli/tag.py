"""`spacy-valency tag`."""

from typing import Annotated

from typer import Argument, Context, Option

from .command import get_command_line
from .options import (
    Code,
    Encoding,
    Lang,
    LexiconXml,
    Nouns,
    Output,
    OutputFormat,
    Overwrite,
    Pipeline,
    Processes,
    Scheduler,
    check_lexicon_xml,
)


def tag(
    context: Context,
    inputs: Annotated[
        list[str] | None,
        Argument(help="Texts in quotes, files or directories. By default standard input."),
    ] = None,
    text: Annotated[
        list[str] | None, Option("--text", "-t", help="A text that looks like a path.")
    ] = None,
    lang: Lang = None,
    pipeline: Pipeline = None,
    nouns: Nouns = False,
    output: Output = None,
    format: OutputFormat = None,
    lines: Annotated[
        bool, Option("--lines", help="Each line is a text, and not each paragraph.")
    ] = False,
    column: Annotated[
        str | None, Option(help="The name or number of a table's text column. By default text.")
    ] = None,
    input_format: Annotated[
        str | None, Option(help="Read the input as this, such as text, whatever it looks like.")
    ] = None,
    conllu: Annotated[bool, Option("--conllu", help="Short for --input-format conllu.")] = False,
    overwrite: Overwrite = False,
    encoding: Encoding = "utf-8",
    processes: Processes = None,
    scheduler: Scheduler = None,
    code: Code = None,
    xml: LexiconXml = None,
) -> None:
    """Find the verbs in text, with their frames and arguments."""
    from ..batch.inputs import InputOptions
    from ..batch.monolingual import tag_inputs
    from ..batch.tagging import ExecutionOptions

    input_options = InputOptions(
        encoding, lines, "conllu" if conllu else input_format, lang, column
    )
    execution_options = ExecutionOptions(
        output, format, overwrite, processes, scheduler, code, get_command_line(context), xml, nouns
    )
    check_lexicon_xml(xml, [pipeline])
    tag_inputs(inputs or [], text or [], input_options, pipeline, execution_options)
