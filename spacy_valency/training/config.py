"""Reading a config with confection, and validating it with a Pydantic model."""

import configparser
import difflib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from confection import Config, ConfigValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..util.errors import ValencyError
from ..util.files import read_lines

Fraction = Annotated[float, Field(ge=0, le=1)]
Settings = dict[str, Any]


class Section(BaseModel):
    """The base class of a config's schema, and of its sections'."""

    model_config = ConfigDict(extra="forbid", strict=True)


class ModelSection(Section):
    name: str


def read_config(path: Path, lang: str = "", overrides: Sequence[str] = ()) -> Settings:
    """Return the config, under its `[languages.<lang>.*]` sections and `section.key=value`
    overrides.
    """
    try:
        config = Config().from_str("\n".join(read_lines(path)))
        config = config.merge(config.pop("languages", {}).get(lang, {}))
        for override in overrides:
            config = config.merge(_parse_override(override))
        return dict(config)
    except (ConfigValidationError, configparser.Error) as error:
        raise ValencyError(f"{path}: {' '.join(str(error).split())}") from error


def _parse_override(override: str) -> Settings:
    if not (match := re.fullmatch(r"(\w+)\.([\w@-]+)=(.*)", override.strip(), re.S)):
        raise ValencyError(
            f"--set {override}: write it as section.key=value, like training.epochs=3."
        )
    try:
        value = json.loads(match[3])
    except ValueError:
        value = {"True": True, "False": False}.get(match[3], match[3])
    return {match[1]: {match[2].replace("-", "_"): value}}


def check_config(settings: Settings, schema: type[BaseModel], path: Path | str) -> Settings:
    """Return `settings`, or raise an error that names the first one that `schema` rejects."""
    try:
        schema.model_validate(settings)
    except ValidationError as error:
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        name = ".".join(map(str, problem["loc"][:2]))
        if problem["type"] == "extra_forbidden" and isinstance(problem["input"], dict):
            name += "." + next(iter(problem["input"]), "")
        if problem["type"] == "extra_forbidden":
            names = [
                f"{section}.{key}"
                for section, field in schema.model_fields.items()
                for key in getattr(field.annotation, "model_fields", [""])
            ]
            (nearest,) = difflib.get_close_matches(name, names, 1, 0)
            raise ValencyError(
                f"{path}: no setting is called {name}. Did you mean {nearest}?"
            ) from error
        state = "is missing" if problem["type"] == "missing" else f"is {problem['input']!r}"
        raise ValencyError(f"{path}: {name} {state}. {problem['msg']}.") from error
    return settings
