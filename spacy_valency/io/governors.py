"""Which predicate has each other one as its complement."""

from typing import Any

from ..doc.relations import is_complement


def add_governors(verbs: list[dict[str, Any]]) -> None:
    """Set the `governor` of each of a text's verb records to the nearest such predicate."""
    by_start = {verb["start"]: verb for verb in verbs}
    for verb in verbs:
        for argument in verb["args"] or ():
            dependent = by_start.get(argument["start"])
            if not dependent or not is_complement(
                argument["functor"], argument["is_slot"], argument["is_implied"]
            ):
                continue
            other, token = dependent["governor"], dependent["token"]
            if not other or abs(verb["token"] - token) < abs(other["token"] - token):
                dependent["governor"] = {
                    key: verb[key] for key in ("text", "token", "start", "lemma")
                }


def find_governor(verb: dict[str, Any], others: list[dict[str, Any]]) -> dict[str, Any] | None:
    """Return what `add_governors` would give `verb` if the text had only the `others`."""
    dependent = verb | {"governor": None, "args": None}
    add_governors(
        [*(other.copy() for other in others if other["start"] != verb["start"]), dependent]
    )
    return dependent["governor"]
