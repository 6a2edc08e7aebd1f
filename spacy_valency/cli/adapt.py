"""`spacy-valency adapt`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..util.errors import escape_controls
from .options import Code, Encoding, JobName, Lang, Overrides, Overwrite, Pipeline


def adapt(
    gold: Annotated[
        list[Path], Argument(help="Corrected CoNLL-U or JSON Lines, or directories of them.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The new pipeline's directory.")],
    lang: Lang = None,
    pipeline: Pipeline = None,
    settings: Overrides = None,
    overwrite: Overwrite = False,
    job: JobName = "",
    encoding: Encoding = "utf-8",
    code: Code = None,
) -> None:
    """Teach the bundled model, or the one after -p, your corrections."""
    from ..adapt.job import AdaptJob
    from ..util.output_directory import Destination
    from .publishing import publish_pipeline

    destination = Destination(output, overwrite, job)
    adaptation = AdaptJob(gold, lang, pipeline or None, encoding, settings or [])
    keys = destination.compute_job_keys(f"adapt {adaptation.lang}", adaptation.inputs)
    publish_pipeline(destination, keys, adaptation.inputs, adaptation.run)
    print(*map(escape_controls, adaptation.report), sep="\n")
    print(f"Wrote the pipeline to {output}.")
