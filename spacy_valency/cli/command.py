"""A command that remembers how it was typed."""

import os
import shlex
import subprocess
from typing import Any

from typer import Context
from typer.core import TyperCommand

_COMMAND_LINE = "spacy_valency.command_line"


class RecordingCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        command = join(["spacy-valency", self.name or "", *args])
        ctx.meta[_COMMAND_LINE] = f"`{command}` in {os.getcwd()}"
        return super().parse_args(ctx, args)


def get_command_line(context: Context) -> str:
    """Return the running command and its working directory, for a message."""
    return context.meta[_COMMAND_LINE]
