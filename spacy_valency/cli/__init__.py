"""The `spacy-valency` command line. Each command imports what it needs when it runs."""

import gc
import glob
import re
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from ..util.errors import ValencyError, escape_controls
from ..util.signals import handle_termination_signals
from . import (
    adapt,
    convert,
    evaluate,
    events,
    lookup,
    profile,
    review,
    search,
    stats,
    tag,
    tag_parallel,
    train,
    train_parallel,
    translations,
)
from .command import RecordingCommand

app = typer.Typer(
    help="Find verbs and their valency frames.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    tag.tag,
    tag_parallel.tag_parallel,
    lookup.lookup,
    search.search,
    events.events,
    stats.stats,
    translations.translations,
    profile.profile,
    review.review,
    adapt.adapt,
    convert.convert,
    train.train,
    train_parallel.train_parallel,
    evaluate.evaluate,
):
    app.command(cls=RecordingCommand)(command)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"spacy-valency {version('spacy-valency')}")
        raise typer.Exit


@app.callback()
def _accept_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def prepare_arguments(arguments: list[str]) -> list[str]:
    """Return `arguments` as a POSIX shell would pass them.

    On Windows, no shell expands wildcards, and `spacy project run` leaves quotes in place.
    """
    if arguments[:1] != ["tag"]:
        arguments = [item[1:-1] if re.fullmatch('"[^"]*"', item) else item for item in arguments]
    if sys.platform != "win32":
        return arguments
    # Brackets are no wildcards there.
    matches = (sorted(glob.glob(item.replace("[", "[[]"))) for item in arguments)
    return [path for item, paths in zip(arguments, matches) for path in paths or [item]]


def main() -> None:
    """Run the command line. Typer handles a closed pipe."""
    # Tagged output is UTF-8 whatever the locale, and so is everything else.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Records hold no cycles, so frequent collections would only scan them again.
    gc.set_threshold(200_000)
    try:
        with handle_termination_signals():
            app(prepare_arguments(sys.argv[1:]))
    except (ValencyError, OSError) as error:
        sys.exit(f"Error: {escape_controls(str(error))}")
    finally:
        # The collections at exit take longer than a short command. Without them, nanobind reports
        # the types of onnx, which only training imports, as leaked.
        if "onnx" not in sys.modules:
            gc.freeze()
