"""`spacy-valency stats`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options


def stats(
    inputs: options.TaggedFiles,
    lemmas: options.Lemmas = None,
    phrasal: options.Phrasal = False,
    rolesets: options.Rolesets = None,
    classes: options.Classes = None,
    by: Annotated[
        list[str] | None,
        Option(help="Group by this metadata, or by class, corpus, source, lang or a feature."),
    ] = None,
    merge_nouns: Annotated[
        bool, Option("--merge-nouns", help="Count a noun under its verb's lemma.")
    ] = False,
    against: Annotated[
        list[Path] | None, Option(help="Another tagged corpus to compare with.")
    ] = None,
    listed_functors: Annotated[
        list[str] | None,
        Option("--functor", help="List the most frequent words with this functor."),
    ] = None,
    features: options.Features = None,
    formemes: options.Formemes = None,
    lang: options.Lang = None,
    min_score: options.MinScore = 0.0,
    limit: options.Limit = None,
    output: options.RowFile = None,
    chart: Annotated[Path | None, Option(help="Draw the shares, as .svg, .png or .pdf.")] = None,
    format: options.RowFormat = None,
    overwrite: options.Overwrite = False,
    pipeline: options.Pipeline = None,
    xml: options.LexiconXml = None,
) -> None:
    """Count each lemma's senses, and show how groups of texts differ in them."""
    from ..io.rows import RowOutput
    from ..query.hits import Query
    from ..query.stats import Statistics
    from ..query.stats_command import write_statistics
    from ..util.outputs import OutputFile

    query = Query.from_options(locals())
    read = [*inputs, *(against or ())]
    write_statistics(
        Statistics(query, listed_functors or (), merge_nouns),
        inputs,
        against or (),
        by or (),
        limit,
        RowOutput(format, output, read, overwrite),
        OutputFile(chart, read, overwrite) if chart else None,
    )
