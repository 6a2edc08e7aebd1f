"""`spacy-valency translations`."""

from typing import Annotated

from typer import Option

from . import options


def translations(
    inputs: options.TaggedFiles,
    lemmas: options.Lemmas = None,
    phrasal: options.Phrasal = False,
    frames: options.Frames = None,
    by: options.Groups = None,
    summary: Annotated[bool, Option("--summary", help="One row for each lemma.")] = False,
    features: options.Features = None,
    formemes: options.Formemes = None,
    lang: options.Lang = None,
    examples: Annotated[int, Option(min=0, help="This many pairs for each row.")] = 1,
    min_score: options.MinScore = 0.0,
    limit: options.Limit = None,
    output: options.RowFile = None,
    format: options.RowFormat = None,
    overwrite: options.Overwrite = False,
    pipeline: options.Pipeline = None,
    table: options.Table = None,
    xml: options.LexiconXml = None,
) -> None:
    """Show how each sense is translated in a tagged parallel corpus, and how its arguments map."""
    from ..io.rows import RowOutput
    from ..query.hits import Query
    from ..query.translations import write_translations

    query = Query.from_options(locals())
    rows = RowOutput(format, output, inputs, overwrite)
    write_translations(query, inputs, table, examples, limit, rows, by or (), summary)
