"""Verbal valency frames for spaCy.

Every `spacy.blank()` imports this package, so its public names load on first use, and only
then are the `Token._` names registered.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Frame": "lexicon.frame",
    "Slot": "lexicon.frame",
    "Lexicon": "lexicon.lexicon",
    "ParallelTagger": "parallel.tagger",
    "ValencyError": "util.errors",
    "Argument": "doc.argument_view",
    "DroppedSubject": "doc.dropped_subject",
    "build_profile": "query.profile_output",
    "event_rows": "io.events",
    "register_extensions": "doc.extensions",
    "render": "io.writers.html",
    "verb_rows": "io.concordance",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(f"{__name__}.doc.extensions").register_extensions()
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
