"""`spacy-valency convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from .options import Encoding, JobName, Lang, Overwrite, Processes


def convert(
    source: Annotated[Path, Argument(help="A file or directory of Treex, PML, UMR or CoNLL-U.")],
    output: Annotated[Path, Argument(help="The directory to write.")],
    lang: Lang = None,
    overwrite: Overwrite = False,
    job: JobName = "",
    encoding: Encoding = "utf-8",
    processes: Processes = None,
) -> None:
    """Convert a corpus to DocBins of gold frames, for training and evaluation."""
    from ..io.terminal_table import format_table
    from ..util.output_directory import Destination
    from .publishing import publish_corpus

    destination = Destination(output, overwrite, job)
    done = publish_corpus(source, destination, lang, encoding, processes)
    print(format_table(["language", "set", "files"], done.list_file_rows(source)), end="")
    rows = ([*key, count] for key, count in sorted(done.counts.items()))
    print(format_table(["language", "set", "", "count"], rows, right_aligned=["count"]), end="")
