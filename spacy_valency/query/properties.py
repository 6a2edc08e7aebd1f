"""A verb's categorical properties, by which a query filters and groups."""

import unicodedata
from collections.abc import Callable

from ..doc.features import DROPPED_SUBJECT, FEATURES
from ..doc.formemes import FORMEME_PATTERN
from ..io.factuality import get_modal_lemma
from ..io.records import Record
from ..lexicon.frame import NOUN, VERB, normalize_lemma
from ..util.errors import ValencyError

NO_VALUE = "(none)"
_OTHER_PROPERTIES = ("pos", "modal", "governor")

# Whether a text's verb passes.
type VerbFilter = Callable[[Record, Record], bool]


def find_property(name: str) -> str | None:
    """Return the property that `name` spells, as `verb_form` for `VerbForm`, or None."""
    names = {known.replace("_", ""): known for known in (*FEATURES, *_OTHER_PROPERTIES)}
    return names.get(name.lower().replace("_", "").replace("-", ""))


def get_property(name: str, record: Record, verb: Record) -> str:
    """Return the property `name` of `verb` as text, or `NO_VALUE`."""
    value = verb.get(name)
    if value is None:
        return NO_VALUE
    if name == "modal":
        return get_modal_lemma(value["text"], record["lang"])
    if isinstance(value, dict):
        return value["text" if name == DROPPED_SUBJECT.name else "lemma"]
    return FEATURES[name].format_value(value) if name in FEATURES else value


def parse_feature_filter(expression: str) -> VerbFilter:
    """Return the filter for `tense=Past`, or for a bare `governor`, which takes any value."""
    typed, _, value = (part.strip() for part in expression.partition("="))
    if not (name := find_property(typed)):
        choices = ", ".join([*FEATURES, *_OTHER_PROPERTIES])
        raise ValencyError(f"--feature {expression}: {typed!r} is none of {choices}.")
    if not value:
        return lambda _, verb: bool(verb.get(name))
    try:
        expected = _normalize_value(name, value).lower()
    except ValueError as error:
        raise ValencyError(f"--feature {expression}: {error}.") from error
    return lambda record, verb: get_property(name, record, verb).lower() == expected


def parse_formeme_filter(expression: str, resolve_functor: Callable[[str], str]) -> VerbFilter:
    """Return the filter for `PAT=n:na+4`, or for a formeme alone, which takes any functor."""
    typed, _, formeme = (part.strip() for part in expression.rpartition("="))
    functor, expected = (
        typed and resolve_functor(typed),
        unicodedata.normalize("NFC", formeme).lower(),
    )
    if not FORMEME_PATTERN.fullmatch(expected):
        raise ValencyError(f"--formeme {expression}: write it as n:na+4 or as PAT=v:that+fin.")
    return lambda _, verb: any(
        (argument.get("formeme") or "").lower() == expected and functor in ("", argument["functor"])
        for argument in verb["args"] or ()
        if not argument["is_implied"]
    )


def _normalize_value(name: str, value: str) -> str:
    if value.lower() in ("none", "-", NO_VALUE):
        return NO_VALUE
    if name == "pos" and value.upper() not in (VERB, NOUN):
        raise ValueError(f"pos is {value!r}, and not {VERB} or {NOUN}")
    if name in FEATURES and name != DROPPED_SUBJECT.name:
        return FEATURES[name].format_value(FEATURES[name].parse_value(value))
    return normalize_lemma(value) if name == "governor" else unicodedata.normalize("NFC", value)
