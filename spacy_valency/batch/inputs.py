"""What the arguments of `tag` name: files, directories, standard input, or texts."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from ..io.registry import readers
from ..io.sniffing import detect_format
from ..io.source import Source, Text
from ..text.language import SAMPLE_CHARS, guess_language
from ..text.paragraphs import split_paragraphs
from ..util.errors import ValencyError
from ..util.files import STDIN, list_files
from ..util.manifest import MANIFEST
from ..util.storage import list_bundled_languages

_LIKE_A_PATH = re.compile(
    r"""
    \S*[^\s.?!]                                # one word that ends like no sentence
    | (?!.*://).*[/\\]                         # a final slash
    | (\.{0,2}|~|[A-Za-z]:)[/\\]\S.*[^.?!]     # a start at the root, at home or here
    | (?!.*://).*\.(?i:txt|text|md|conllu|gz|bz2|xz|csv|tsv|jsonl?|html?|xml|vert|srt|pdf|docx?)
    """,
    re.X,
)
_ADVICE = (
    "Save its text as plain text or CSV, or pass --input-format text to tag all of it as prose."
)


@dataclass(frozen=True)
class InputOptions:
    """The options for reading the input."""

    encoding: str = "utf-8"
    by_line: bool = False
    format: str | None = None
    # None to tell it from the text.
    lang: str | None = None
    column: str | None = None
    # The language of the pipeline that is to tag the text, if it is not a bundled one.
    pipeline_lang: str | None = None


@dataclass
class Input:
    name: str
    read: Callable[[], Iterator[Text]]
    # None for what has no lasting path: typed texts and pipes.
    file: Path | None = None
    # For pairs: all the files that are read side by side.
    together: Sequence[Path] = ()


def find_inputs(
    arguments: Sequence[str], texts: Sequence[str], input_options: InputOptions, output: Path | None
) -> tuple[list[Input], list[Path]]:
    """Return the inputs, and the paths among `arguments`. A missing file fails when it is read."""
    paths = [Path(item) for item in arguments if _is_path(item)]
    inline_texts = [*(item for item in arguments if not _is_path(item)), *texts]
    paths = paths if paths or inline_texts else [STDIN]
    inputs = (
        {"text": Input("text", partial(_read_inline_texts, inline_texts, input_options))}
        if inline_texts
        else {}
    )
    seen = set()
    for path in paths:
        for file in _list_input_files(path, output):
            if file.resolve() in seen:
                continue
            seen.add(file.resolve())
            name = file.relative_to(path if path.is_dir() and len(paths) == 1 else path.parent)
            label = "stdin" if file == STDIN else name.as_posix().replace("../", "")
            label = label.encode(errors="backslashreplace").decode()
            while label in inputs:
                label = f"{file.resolve().parent.name}_{label}"
            regular_file = file.resolve() if file != STDIN and file.is_file() else None
            inputs[label] = Input(
                label, partial(_read_file, file, label, input_options), regular_file
            )
    return list(inputs.values()), paths


def _is_path(item: str) -> bool:
    """Whether `item` names a file, or looks like a file name."""
    if item == "-" or os.path.lexists(item) or _LIKE_A_PATH.fullmatch(item):
        return True
    if len(item) > 200 or item.rstrip().endswith(tuple(".?!\"'”“")):
        return False
    return bool(re.search(r"[/\\]", item)) and len(item.split()) <= 3


def check_no_overlap(input_path: Path, output: Path | None) -> None:
    if output and input_path != STDIN and input_path.resolve().is_relative_to(output.resolve()):
        raise ValencyError(f"{output} is, or holds, the input {input_path}. Choose another output.")


def _list_input_files(input_path: Path, output: Path | None) -> list[Path]:
    check_no_overlap(input_path, output)
    output_path = output.resolve() if output else None
    if not input_path.is_dir():
        return [input_path]
    files = list_files(input_path)
    if output_path and (output_path / MANIFEST).is_file():
        files = [file for file in files if not file.resolve().is_relative_to(output_path)]
    if output_path and any(file.resolve().is_relative_to(output_path) for file in files):
        raise ValencyError(f"{output} lies among the input files. Choose another output.")
    if not files:
        raise ValencyError(f"{input_path}: the directory has no files. Check the path.")
    return files


def _read_inline_texts(texts: Sequence[str], input_options: InputOptions) -> Iterator[Text]:
    before = 0
    for inline_text in texts:
        lines = inline_text.encode(errors="replace").decode().splitlines()
        lang = (
            input_options.lang
            or input_options.pipeline_lang
            or guess_language(inline_text, "The text")
        )
        for line, text in split_paragraphs(lines, "the text", lang, input_options.by_line):
            yield Text(text, "text", before + line, None, lang)
        before += len(lines) + 1


def _read_file(path: Path, name: str, input_options: InputOptions) -> Iterator[Text]:
    if path != STDIN and not path.exists():
        raise ValencyError(f"{path}: No such file. Check it, or use --text.")
    source = Source(
        path,
        name,
        input_options.encoding,
        input_options.by_line,
        langs=[*filter(None, [input_options.lang or input_options.pipeline_lang])],
        columns=[*filter(None, [input_options.column])],
        ignores_row_language=bool(input_options.lang),
    )
    texts: Iterator[Text] = readers.get(input_options.format or detect_format(source, _ADVICE))(
        source
    )
    head, size = [], 0
    while size < SAMPLE_CHARS and (text := next(texts, None)):
        head.append(text)
        size += len(text.text) + 1
    unnamed = "\n".join(text.text for text in head if not text.lang)
    lang = input_options.lang or input_options.pipeline_lang or guess_language(unnamed, source)
    supported = (
        [input_options.pipeline_lang] if input_options.pipeline_lang else list_bundled_languages()
    )
    for text in chain(head, texts):
        if text.translation:
            raise ValencyError(f"{source}: holds pairs of translations. Use tag-parallel.")
        if text.lang and text.lang not in supported:
            raise ValencyError(
                f"{source}, line {text.line}: its language is {text.lang!r}, and the model is for "
                f"{' or '.join(supported)}. Tag that language separately, with a pipeline after -p."
            )
        yield text if text.lang else text._replace(lang=lang)
