"""Which reader a corpus file needs, and which language it is in."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ..lang import normalize_language_code
from ..text.language import detect_confidently, guess_language
from ..util.errors import ValencyError
from ..util.files import get_format_suffix, list_files, read_lines
from ..util.storage import list_bundled_languages
from .conllu import find_block_language, join_forms, read_blocks, read_conllu
from .pml import read_pml
from .sentence import Sentence
from .treex import read_treex
from .umr import read_umr

SUFFIXES = (".treex", ".t", ".umr", ".tar", ".conllu")
# As in `cs_fictree-ud-dev.conllu`, the way of Universal Dependencies.
_PREFIX = re.compile(r"([a-z]{2,3})_\w+-")
_SAMPLE_SENTENCES = 100
# A sample needs this many characters to contradict `--lang`.
_MIN_EVIDENCE_CHARS = 200


def find_corpus_files(source: Path) -> list[Path]:
    files = [file for file in list_files(source) if get_format_suffix(file) in SUFFIXES]
    if not files:
        raise ValencyError(
            f"{source}: no corpus files here. Name a file or directory of Treex (.treex), PML "
            "(.t), UMR (.umr, .tar) or CoNLL-U (.conllu) files, plain or compressed."
        )
    return files


def read_corpus(path: Path, lang: str | None, encoding: str = "utf-8") -> Iterator[list[Sentence]]:
    """Yield each sentence of a file, in a list with its translations."""
    suffix = get_format_suffix(path)
    try:
        if suffix == ".treex":
            yield from read_treex(path)
        elif suffix == ".t":
            yield from read_pml(path)
        elif suffix == ".conllu":
            yield from read_conllu(path, lang or detect_language(path, encoding), encoding)
        else:
            yield from read_umr(path, lang or detect_language(path, encoding))
    except ValencyError:
        raise
    except (KeyError, ValueError) as error:
        raise ValencyError(
            f"{path}: a node lacks its order or refers to one that is not there ({error}). "
            "Copy the corpus again."
        ) from error


def resolve_file_languages(
    files: Sequence[Path], requested: str | None, encoding: str
) -> list[str | None]:
    """Return each file's language, or None where it is to be detected from the file."""
    if not requested:
        return [None] * len(files)
    is_mixed = requested in map(_parse_language_prefix, files)
    langs = [_resolve_language(file, requested, is_mixed, encoding) for file in files]
    if requested not in langs:
        raise _make_language_error(files[0], langs[0], requested)
    return list(langs)


def _resolve_language(file: Path, requested: str, is_mixed: bool, encoding: str) -> str:
    """Return the language of `file`.

    Its name overrides `requested` only in a multilingual directory, and only if the text agrees.
    """
    prefix, bundled = _parse_language_prefix(file), list_bundled_languages()
    if (
        prefix == requested
        or not (prefix or requested in bundled)
        or not (text := _read_sample(file, encoding))
    ):
        return requested
    detected = detect_confidently(text)
    if prefix and (detected == prefix or (is_mixed and detected != requested)):
        return prefix
    if (
        requested in bundled
        and detected in bundled
        and detected != requested
        and len(text) > _MIN_EVIDENCE_CHARS
    ):
        raise _make_language_error(file, detected, requested)
    return requested


def _make_language_error(file: Path, detected: str, requested: str) -> ValencyError:
    return ValencyError(
        f"{file}: its text is in {detected!r}, and not in {requested!r}. Pass --lang {detected}. "
        f"In a directory of several languages, name it like {detected}_news-train.conllu."
    )


def detect_language(file: Path, encoding: str) -> str:
    prefix, text = _parse_language_prefix(file), _read_sample(file, encoding)
    if prefix and (
        re.search("-u[dp]-", file.name) or detect_confidently(text) not in list_bundled_languages()
    ):
        return prefix
    return guess_language(text, file)


def _parse_language_prefix(file: Path) -> str | None:
    return (match := _PREFIX.match(file.name)) and normalize_language_code(match[1])


def _read_sample(file: Path, encoding: str) -> str:
    """Return the start of the text whose language the file does not state."""
    if get_format_suffix(file) == ".conllu":
        blocks = islice(read_blocks(read_lines(file, encoding)), _SAMPLE_SENTENCES)
        return " ".join(join_forms(lines) for _, lines in blocks if not find_block_language(lines))
    if get_format_suffix(file) in (".umr", ".tar"):
        return " ".join(
            translations[0].text for translations in islice(read_umr(file, ""), _SAMPLE_SENTENCES)
        )
    return ""
