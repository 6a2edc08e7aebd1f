"""`spacy-valency profile`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from . import options


def profile(
    inputs: options.TaggedFiles,
    lemmas: options.Lemmas = None,
    phrasal: options.Phrasal = False,
    by: options.Groups = None,
    features: options.Features = None,
    lang: options.Lang = None,
    examples: Annotated[int, Option(min=0, help="This many sentences for each sense.")] = 3,
    min_score: options.MinScore = 0.0,
    limit: Annotated[int | None, Option(min=1, help="This many rows of the work list.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="An .html, .csv, .tsv or .jsonl file.")
    ] = None,
    format: Annotated[
        Literal["table", "html", "tsv", "csv", "jsonl"] | None,
        Option("--format", "-f", help="By default the output's suffix, or text on a terminal."),
    ] = None,
    overwrite: options.Overwrite = False,
    pipeline: options.Pipeline = None,
) -> None:
    """Show which forms each sense of a verb takes. With no --lemma, list what the lexicon lacks."""
    from ..query.hits import Query
    from ..query.profile_output import write_profile

    query = Query.from_options(locals())
    write_profile(query, inputs, by or (), examples, limit, (format, output, overwrite))
