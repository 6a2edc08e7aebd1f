"""Formats by name: a file in `readers/` or `writers/`, an entry point, or a registered one."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import catalogue

from ..util.errors import ValencyError


class Formats:
    def __init__(self, package_name: str) -> None:
        self._package_name = package_name
        self._registry = catalogue.create("spacy_valency", package_name, entry_points=True)
        self._builtin_names = [
            module.name for module in iter_modules([str(Path(__file__).parent / package_name)])
        ]
        self.register = self._registry.register

    def __contains__(self, name: str) -> bool:
        return name in self._builtin_names or name in self._registry

    def list_names(self) -> list[str]:
        return sorted({*self._builtin_names, *self._registry.get_all()})

    def get(self, name: str) -> Any:
        if name not in self:
            raise ValencyError(
                f"No format is called {name!r}. Use one of {', '.join(self.list_names())}."
            )
        if name in self._builtin_names:
            # Only now, since some formats take long to import.
            import_module(f"{__package__}.{self._package_name}.{name}")
        return self._registry.get(name)


readers, writers = Formats("readers"), Formats("writers")
