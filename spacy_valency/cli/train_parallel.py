"""`spacy-valency train-parallel`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import JobName, LexiconFiles, Overwrite, parse_optional_path


def train_parallel(
    config: Annotated[Path, Argument(help="configs/parallel.cfg.")],
    corpus: Annotated[
        Path, Argument(help="A converted corpus with the same sentences in two languages.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The table's directory.")],
    langs: Annotated[tuple[str, str], Option(help="The two languages.")] = ("en", "cs"),
    pipelines: Annotated[
        tuple[str, str] | None,
        Option(help="Learn the weights from these two on the dev set. `bundled` is one."),
    ] = None,
    lexicon: LexiconFiles = "",
    overwrite: Overwrite = False,
    job: JobName = "",
) -> None:
    """Train the alignment table and the frame mapping for a pair of languages."""
    from ..lang import normalize_language_code
    from ..parallel.alignment_model import ARRAYS, COUNTS
    from ..parallel.training.job import train_pair
    from ..util.output_directory import Destination
    from ..util.storage import META
    from .publishing import publish_files

    embeddings, destination = (
        list(map(normalize_language_code, langs)),
        Destination(output, overwrite, job),
    )
    inputs = [config, corpus, *filter(None, [source := parse_optional_path(lexicon)])]
    keys = destination.compute_job_keys(f"train-parallel {sorted(embeddings)}", inputs)
    build = partial(train_pair, config, corpus, embeddings, source, pipelines or ())
    publish_files(destination, keys, inputs, [META, ARRAYS, COUNTS], build)
    print(f"Wrote the table to {output}.")
