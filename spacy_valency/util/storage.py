"""A model's files: plain data, with a format version and a checksum for each."""

import json
import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from .errors import ValencyError

FORMAT = 3
META, LEXICON, WORDS = "model.json", "lexicon.json.gz", "words.json.gz"
BUNDLED = Path(__file__).parents[1] / "data"
# The files of another bundled size are in a subdirectory, apart from those that it shares.
DEFAULT_SIZE = "fast"
_FIX = "Install or train it again."


class _DirectoryFiles(Mapping[str, bytes]):
    """The directories' files, each read only if it is asked for. The first directory wins."""

    def __init__(self, *paths: Path) -> None:
        self._files = {f.name: f for path in paths[::-1] for f in path.glob("*") if f.is_file()}

    def __getitem__(self, name: str) -> bytes:
        return self._files[name].read_bytes()

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class ModelFiles:
    def __init__(self, files: Mapping[str, bytes], origin: object = "the model's bytes") -> None:
        try:
            self.meta: dict[str, Any] = json.loads(files[META])
            newer = self.meta["format"] > FORMAT
            if not newer and self.meta["checksum"] != _compute_meta_checksum(self.meta):
                raise ValueError(META)
        except (KeyError, ValueError, TypeError) as error:
            raise ValencyError(f"{origin}: {META} is missing or damaged. {_FIX}") from error
        if newer:
            raise ValencyError(
                f"{origin}: the model has format {self.meta['format']}, and this spacy-valency "
                f"reads up to {FORMAT}. Upgrade spacy-valency."
            )
        # A stray file beside them is no part of the model.
        self.files = {META: files[META]}
        for name, checksum in self.meta["checksums"].items():
            if name not in files or zlib.crc32(data := files[name]) != checksum:
                raise ValencyError(f"{origin}: {name} is missing or damaged. {_FIX}")
            self.files[name] = data

    @classmethod
    def pack(cls, meta: Mapping[str, Any], files: Mapping[str, bytes]) -> ModelFiles:
        content = {name: data for name, data in files.items() if name != META}
        checksums = {name: zlib.crc32(data) for name, data in content.items()}
        full = {**meta, "format": FORMAT, "checksums": checksums}
        full["checksum"] = _compute_meta_checksum(full)
        return cls({**content, META: json.dumps(full, indent=1).encode()})

    @classmethod
    def read(cls, directory: Path) -> ModelFiles:
        return cls(_DirectoryFiles(directory), directory)

    @classmethod
    def locate(cls, source: str | Path) -> ModelFiles:
        """Return the bundled model of a language, or the model of a pipeline's directory or
        package.
        """
        if str(source) in list_bundled_languages():
            return load_bundled(str(source))
        directory = find_pipeline_directory(source)
        for name in reversed(read_pipeline_meta(directory)["components"]):
            if (directory / name / LEXICON).is_file():
                return cls.read(directory / name)
        raise ValencyError(f"{source}: has no valency_frame model. Name a trained pipeline.")

    def write(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        for name in (META, *self.meta["checksums"]):
            (directory / Path(name).name).write_bytes(self.files[name])

    def __getitem__(self, name: str) -> bytes:
        return self.files[name]

    def __reduce__(self) -> tuple[type, tuple[dict[str, bytes]]]:
        return ModelFiles, (self.files,)

    def extract_lexicon(self) -> ModelFiles:
        return ModelFiles.pack({}, {LEXICON: self.files[LEXICON]})

    @property
    def lexicon_key(self) -> int:
        return self.meta["checksums"][LEXICON]


def _compute_meta_checksum(meta: Mapping[str, Any]) -> int:
    rest = {key: value for key, value in meta.items() if key != "checksum"}
    return zlib.crc32(json.dumps(rest, sort_keys=True).encode())


@cache
def list_bundled_languages() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{LEXICON}"))


@cache
def list_bundled_sizes() -> list[str]:
    return [DEFAULT_SIZE, *sorted({path.parent.name for path in BUNDLED.glob(f"*/*/{META}")})]


def require_bundled(lang: str) -> None:
    if lang not in list_bundled_languages():
        raise ValencyError(
            f"No model is bundled for {lang!r}, only for {' and '.join(list_bundled_languages())}. "
            f"Train one with `spacy project run train . --vars.lang {lang} --vars.model fast "
            "--vars.corpus DIR`, and load the pipeline that it writes."
        )


@cache
def load_bundled(lang: str, size: str = DEFAULT_SIZE) -> ModelFiles:
    require_bundled(lang)
    directories = [BUNDLED / lang / size, BUNDLED / lang]
    return ModelFiles(_DirectoryFiles(*directories), BUNDLED / lang)


def is_bundled_name(name: str | None) -> bool:
    """Whether the pipeline `name` stands for a bundled model. A directory of that name wins."""
    return not name or (name in list_bundled_sizes() and not Path(name, "meta.json").is_file())


def find_pipeline_directory(name: str | Path) -> Path:
    """Return a pipeline's directory. As in `spacy.load`, a package takes precedence over a path."""
    from spacy.util import get_package_path, is_package

    if isinstance(name, str) and name.isidentifier() and is_package(name):
        package = get_package_path(name)
        meta = read_pipeline_meta(package)
        return package / f"{meta['lang']}_{meta['name']}-{meta['version']}"
    return Path(name)


def read_pipeline_meta(directory: Path) -> dict[str, Any]:
    if not (directory / "meta.json").is_file():
        raise ValencyError(
            f"{directory}: not a pipeline's directory or an installed pipeline. Name the "
            "directory that training wrote, such as training/en/fast."
        )
    try:
        meta = json.loads((directory / "meta.json").read_bytes())
        return meta | {key: meta[key] for key in ("lang", "name", "version", "components")}
    except (ValueError, KeyError, TypeError) as error:
        raise ValencyError(f"{directory / 'meta.json'} is damaged ({error}). {_FIX}") from error


def check_language(name: str, lang: str | None) -> str:
    """Return the language of a pipeline, which must be `lang` if that is given."""
    pipeline_lang: str = read_pipeline_meta(find_pipeline_directory(name))["lang"]
    if lang and pipeline_lang != lang:
        raise ValencyError(f"{name} is a pipeline for {pipeline_lang!r}. Name one for {lang!r}.")
    return pipeline_lang
