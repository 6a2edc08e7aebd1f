"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..lang import normalize_language_code
from ..util.plugins import import_code


def _import_code_option(path: Path | None) -> Path | None:
    import_code(path := path and path.resolve())
    return path


Code = Annotated[
    Path | None,
    Option(help="A Python file that registers a format or a model.", callback=_import_code_option),
]
Lang = Annotated[
    str | None,
    Option(
        "--lang",
        "-l",
        help="Language code, such as en or cs.",
        callback=lambda name: name and normalize_language_code(name),
    ),
]
Pipeline = Annotated[
    str | None,
    Option(
        "--pipeline",
        "-p",
        help="A trained pipeline's directory or package, in place of the default model.",
    ),
]
Nouns = Annotated[bool, Option("--nouns", help="Find the events that are nouns too.")]
Features = Annotated[
    list[str] | None,
    Option("--feature", help="Only verbs with this, as tense=Past, governor=deny or pos=NOUN."),
]
Formemes = Annotated[
    list[str] | None,
    Option("--formeme", help="Only verbs with an argument of this form, as PAT=v:that+fin."),
]
Encoding = Annotated[str, Option(help="The input's encoding, such as cp1250.")]
OutputFormat = Annotated[
    str | None,
    Option(
        "--format",
        "-f",
        help="jsonl, tsv, conllu, vert, spacy, html or table. By default the output's suffix, a "
        "table on a terminal, or jsonl.",
    ),
]
RowFormat = Annotated[
    Literal["table", "tsv", "csv", "jsonl"] | None,
    Option("--format", "-f", help="By default the output's suffix, a table on a terminal, or tsv."),
]
RowFile = Annotated[Path | None, Option("--output", "-o", help="A .csv, .tsv or .jsonl file.")]
Limit = Annotated[int | None, Option(min=1, help="Stop after this many rows.")]
Phrasal = Annotated[
    bool, Option("--phrasal", help="A lemma stands for its phrasal and reflexive forms too.")
]
Frames = Annotated[list[str] | None, Option("--frame", help="Only this frame, by any of its IDs.")]
Classes = Annotated[
    list[str] | None, Option("--class", help="Only this SynSemClass class, as buy or vec00035.")
]
Functors = Annotated[
    list[str] | None, Option("--functor", help="Only verbs with such an argument, as ADDR.")
]
Groups = Annotated[
    list[str] | None,
    Option("--by", help="Group by this metadata, or by corpus, source, lang or a feature."),
]
ByClass = Annotated[
    Literal["class"] | None, Option("--by", help="Group the rows by their SynSemClass class.")
]
LexiconXml = Annotated[
    Path | None,
    Option("--lexicon", help="Your copy of EngVallex or PDT-Vallex, to show its examples."),
]
Roles = Annotated[
    list[str] | None,
    Option("--role", help="Only verbs with this role, as ACT, ARG1 or buyer, or PAT=bakery."),
]
TaggedFiles = Annotated[
    list[Path], Argument(help="Files or directories that `tag` wrote, as jsonl or spacy.")
]
Lemmas = Annotated[
    list[str] | None, Option("--lemma", help="Only this lemma, as give_up. Repeat it for more.")
]
Rolesets = Annotated[
    list[str] | None, Option("--roleset", help="Only this PropBank roleset, as stir.01.")
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace the paths that this command writes, if they exist.")
]
JobName = Annotated[
    str,
    Option("--job", help="Runs under one name replace each other's output, whatever the input."),
]
Overrides = Annotated[list[str] | None, Option("--set", help="A setting, as training.epochs=3.")]
Processes = Annotated[int | None, Option("--processes", "-j", min=1, help="By default all cores.")]
Output = Annotated[
    str | None,
    Option("--output", "-o", help="A file with a suffix, or a directory for resumable shards."),
]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")]
MinScore = Annotated[float, Option("--min-score", min=0, max=1, help="Only frames this probable.")]
Table = Annotated[Path | None, Option(help="A directory that `train-parallel` wrote.")]
# The project file passes an empty string for a var that is not set.
LexiconFiles = Annotated[str, Option("--lexicon", help="A lexicon file, or a directory of them.")]


def check_lexicon_xml(xml: Path | None, pipelines: Sequence[str | None]) -> None:
    """Raise an error unless `xml` has examples for one of `pipelines`. None is the bundled ones."""
    if xml:
        from ..lexicon.lexicon import add_examples
        from ..query.lookup import open_lexicons

        add_examples([lexicon for name in pipelines for lexicon in open_lexicons(name)], xml)


def parse_optional_path(value: str) -> Path | None:
    return Path(value) if value else None


def parse_path_list(value: str) -> list[Path]:
    """Return the space-separated paths in `value`, or `value` itself if it is an existing path."""
    return list(map(Path, [value] if value and Path(value).exists() else value.split()))
