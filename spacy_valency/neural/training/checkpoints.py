"""The file beside a pipeline from which a run resumes, and which a student distils."""

import os
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from ...util.errors import ValencyError
from ...util.outputs import check_replaceable, replace_atomically


@dataclass
class Checkpoint:
    path: Path
    job: Sequence[str] = ()
    overwrite: bool = False

    @staticmethod
    def get_path(pipeline: Path) -> Path:
        return pipeline.resolve().with_name(f"{pipeline.resolve().name}.checkpoint")

    @cached_property
    def saved(self) -> dict[str, Any]:
        """Empty if the file is missing, or is no checkpoint."""
        try:
            saved = torch.load(self.path, "cpu", weights_only=True)
        except OSError, RuntimeError, pickle.PickleError, EOFError, LookupError, ValueError:
            return {}
        return saved if isinstance(saved, dict) and {"run", "labels"} <= saved.keys() else {}

    def check(self, run: int | None = None) -> None:
        """Raise an error if the file is no checkpoint, or is that of another job and `run`."""
        check_replaceable(self.path, ())
        if self.overwrite or not os.path.lexists(self.path):
            return
        is_same_job = set(self.saved.get("job", ())) & set(self.job)
        if not (self.saved and (is_same_job or run in (None, self.saved["run"]))):
            cause = "is of a run on other inputs" if self.saved else "is not a checkpoint"
            raise ValencyError(
                f"{self.path} {cause}. Pass --overwrite or set a different --output."
            )

    def save(self, state: dict[str, Any]) -> None:
        with replace_atomically(self.path) as temp_path:
            torch.save(state | {"job": list(self.job)}, temp_path)
        self.__dict__.pop("saved", None)
