"""Opening the pipeline that a command line names."""

import hashlib
from pathlib import Path

import spacy
from spacy.language import Language

from ..util.errors import ValencyError
from ..util.storage import (
    BUNDLED,
    DEFAULT_SIZE,
    META,
    check_language,
    find_pipeline_directory,
    is_bundled_name,
    read_pipeline_meta,
    require_bundled,
)
from .component import NAME, get_frame_component


def open_pipeline(name: str | None, lang: str | None, nouns: bool = False) -> Language:
    """Return the pipeline in the directory or package `name`, or else a bundled model."""
    if not name or is_bundled_name(name):
        require_bundled(lang or "en")
        nlp = spacy.blank(lang or "en")
        nlp.add_pipe(NAME, config={"model": name or DEFAULT_SIZE, "nouns": nouns})
        return nlp
    check_language(name, lang)
    nlp = load_pipeline(name)
    get_frame_component(nlp).nouns |= nouns
    return nlp


def load_pipeline(name: str, exclude: tuple[str, ...] = ()) -> Language:
    try:
        return spacy.load(name, exclude=exclude)
    except ValencyError:
        raise
    # spaCy raises errors of many types, depending on which file is damaged.
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ValencyError(
            f"{name}: the pipeline cannot be loaded ({cause}). Install or train it again."
        ) from error


def resolve_language(name: str | None, lang: str | None) -> str | None:
    """Return the language that the pipeline `name` or `lang` determines, or None."""
    if name and not is_bundled_name(name):
        return check_language(name, lang)
    if lang:
        require_bundled(lang)
    return lang


def resolve_pipeline_name(name: str) -> str:
    """Return a name for the pipeline that means the same in any working directory."""
    is_path = not is_bundled_name(name) and find_pipeline_directory(name) == Path(name)
    return str(Path(name).resolve()) if is_path else name


def compute_fingerprint(name: str | None) -> str:
    """Return a digest of the pipeline's weights and settings, or of the bundled ones if `name` is
    None.
    """
    if name and not is_bundled_name(name):
        directory = find_pipeline_directory(name)
        parts = ["config.cfg", "tokenizer", *read_pipeline_meta(directory)["components"]]
        files = [
            file for part in parts for file in (directory / part, *(directory / part).rglob("*"))
        ]
    else:
        files = list(BUNDLED.glob(f"*/{META}")) + list(BUNDLED.glob(f"*/{name}/{META}"))
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, files)):
        digest.update(file.read_bytes())
    return digest.hexdigest()
