"""`spacy-valency review`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options


def review(
    inputs: options.TaggedFiles,
    output: Annotated[Path, Option("--output", "-o", help="A .csv or .tsv file.")],
    sample: Annotated[int | None, Option(min=1, help="This many verbs, drawn at random.")] = None,
    seed: Annotated[int, Option(help="The seed of the sample.")] = 0,
    limit: Annotated[int | None, Option(min=1, help="This many verbs, lowest score first.")] = None,
    max_score: Annotated[
        float | None, Option(min=0, max=1, help="Only frames at most this probable.")
    ] = None,
    no_frame: Annotated[bool, Option("--no-frame", help="The verbs that have no frame.")] = False,
    lemmas: options.Lemmas = None,
    phrasal: options.Phrasal = False,
    frames: options.Frames = None,
    rolesets: options.Rolesets = None,
    classes: options.Classes = None,
    functors: options.Functors = None,
    roles: options.Roles = None,
    features: options.Features = None,
    formemes: options.Formemes = None,
    lang: options.Lang = None,
    min_score: options.MinScore = 0.0,
    overwrite: options.Overwrite = False,
    pipeline: options.Pipeline = None,
) -> None:
    """Write a table of verbs to check. Once filled in, it is gold for `evaluate` and `adapt`."""
    from ..query.hits import Query
    from ..query.review import ReviewSelection, write_review

    query = Query.from_options(locals())
    selection = ReviewSelection(max_score, no_frame, sample, limit, seed)
    write_review(query, inputs, selection, output, overwrite)
