"""`spacy-valency evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Code, Encoding, Lang, Nouns, Overwrite, Table


def evaluate(
    gold: Annotated[
        list[Path],
        Argument(help="A converted set such as corpus/main/en/test, CoNLL-U, or a review."),
    ],
    pipelines: Annotated[
        list[str] | None,
        Option("--pipeline", "-p", help="Repeat it to compare. `bundled` is the default."),
    ] = None,
    lang: Lang = None,
    nouns: Nouns = False,
    translations: Annotated[Path | None, Option(help="The same set in the other language.")] = None,
    translation_pipeline: Annotated[
        str | None, Option(help="The other language's pipeline.")
    ] = None,
    table: Table = None,
    joint: Annotated[bool, Option(help="Use the induced frame mapping with translations.")] = True,
    shuffle: Annotated[
        bool, Option("--shuffle", help="Pair sentences with the wrong translations.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the figures here as JSON.")
    ] = None,
    overwrite: Overwrite = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, and no tables.")] = False,
    encoding: Encoding = "utf-8",
    code: Code = None,
) -> None:
    """Score pipelines from raw text, beside the most frequent frame."""
    from ..evaluation.job import EvaluationJob

    job = EvaluationJob(
        gold,
        pipelines or ["bundled"],
        lang,
        encoding,
        translations,
        translation_pipeline,
        table,
        joint,
        shuffle,
        nouns,
    )
    job.print_report(output, overwrite, as_json)
