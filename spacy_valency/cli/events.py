"""`spacy-valency events`."""

from typing import Annotated

from typer import Option

from . import options


def events(
    inputs: options.TaggedFiles,
    lemmas: options.Lemmas = None,
    phrasal: options.Phrasal = False,
    frames: options.Frames = None,
    rolesets: options.Rolesets = None,
    classes: options.Classes = None,
    roles: options.Roles = None,
    by: options.ByClass = None,
    all_columns: Annotated[
        bool, Option("--all-columns", help="A column for every functor.")
    ] = False,
    features: options.Features = None,
    formemes: options.Formemes = None,
    lang: options.Lang = None,
    min_score: options.MinScore = 0.0,
    limit: options.Limit = None,
    output: options.RowFile = None,
    format: options.RowFormat = None,
    overwrite: options.Overwrite = False,
    pipeline: options.Pipeline = None,
    xml: options.LexiconXml = None,
) -> None:
    """Make a table of who did what to whom: a row for each verb, and a column for each role."""
    from ..io.rows import RowOutput
    from ..query.hits import Query
    from ..query.result_writers import write_events

    query = Query.from_options(locals())
    write_events(
        query, inputs, limit, RowOutput(format, output, inputs, overwrite), bool(by), all_columns
    )
