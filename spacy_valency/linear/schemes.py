"""Dependency label schemes, as `schemes.toml` describes them."""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from ..util.errors import ValencyError


class Scheme:
    def __init__(self, name: str, table: dict[str, Any]) -> None:
        self.name, self.title = name, table.pop("title")
        self.member_suffix: str = table.pop("member_suffix", "")
        self._roles = {label: role for role, labels in table.items() for label in labels}
        self.get_role = cache(self._find_role)

    def _find_role(self, label: str) -> str | None:
        label = label.removesuffix(self.member_suffix)
        return self._roles.get(label) or self._roles.get(label.partition(":")[0])

    def check(self, labels: Collection[str]) -> None:
        foreign = [label for label in labels if not self.get_role(label)]
        if foreign and (other := detect_scheme(labels)) is not self:
            raise ValencyError(
                f"The Doc has {other.title} dependency labels, such as {foreign[0]!r}, but the "
                f"model was trained on {self.title} labels. Pass unparsed text to the model's own "
                "pipeline, or train it again with your parser in --vars.parser."
            )


@cache
def load_schemes() -> dict[str, Scheme]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Scheme(name, table) for name, table in tables.items()}


def detect_scheme(labels: Collection[str]) -> Scheme:
    return max(
        load_schemes().values(), key=lambda s: sum(bool(s.get_role(label)) for label in labels)
    )
