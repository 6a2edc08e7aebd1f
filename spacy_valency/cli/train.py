"""`spacy-valency train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..lang import normalize_language_code
from .options import (
    Code,
    JobName,
    LexiconFiles,
    Overrides,
    Overwrite,
    parse_optional_path,
    parse_path_list,
)


def train(
    config: Annotated[Path, Argument(help="A file from configs/.")],
    corpora: Annotated[list[Path], Argument(help="Directories that `convert` wrote.")],
    lang: Annotated[str, Option("--lang", "-l", help="Language code.")],
    output: Annotated[Path, Option("--output", "-o", help="The pipeline's directory.")],
    extra: Annotated[str, Option(help="More such directories, separated by spaces.")] = "",
    lexicon: LexiconFiles = "",
    propbank: Annotated[str, Option(help="PropBank pointers, to link frames to rolesets.")] = "",
    parser: Annotated[
        str, Option(help="A UDPipe file, spacy-udpipe language or spaCy pipeline.")
    ] = "",
    parallel: Annotated[
        str, Option(help="For paper: none, aligned-lemma or lexicon-mapping.")
    ] = "none",
    teacher: Annotated[str, Option(help="A trained accurate pipeline to distil from.")] = "",
    text: Annotated[
        str, Option(help="A plain text file or directory for the teacher to label.")
    ] = "",
    settings: Overrides = None,
    overwrite: Overwrite = False,
    job_name: JobName = "",
    code: Code = None,
) -> None:
    """Train a model and write it as a spaCy pipeline. An interrupted run resumes."""
    from ..training.job import Job
    from ..training.train import train_pipeline
    from ..util.output_directory import Destination
    from .publishing import publish_pipeline

    job = Job(
        normalize_language_code(lang),
        config,
        [*corpora, *parse_path_list(extra)],
        output,
        parse_optional_path(lexicon),
        parse_optional_path(propbank),
        parser,
        parallel,
        parse_optional_path(teacher),
        parse_optional_path(text),
        settings or [],
    )
    destination = Destination(output, overwrite, job_name)
    job.keys, job.overwrite = (
        destination.compute_job_keys(f"train {job.lang}", job.inputs),
        overwrite,
    )
    publish_pipeline(destination, list(job.keys), job.inputs, lambda: train_pipeline(job))
    print(f"Wrote the pipeline to {output}.")
