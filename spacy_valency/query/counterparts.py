"""What translates a verb: a verb, a noun predicate, or a modal."""

from ..io.factuality import get_modal_lemma
from ..io.records import Record, find_aligned_verb, find_verb_at

MODAL = "MODAL"


def find_translation(record: Record, verb: Record, other: Record) -> Record | None:
    """Return the record of the verb's counterpart in `other`. A modal's has the `pos` MODAL."""
    if counterpart := find_aligned_verb(verb, other):
        return counterpart
    modals = [
        v["modal"] for v in other["verbs"] if v["modal"] and v["modal"]["token"] == verb["aligned"]
    ]
    # In `wants to leave` and `chce odejít`, the complement's counterpart has the modal.
    for argument in verb["args"] or ():
        complement = find_verb_at(record, argument["start"])
        if (
            complement
            and not complement["modal"]
            and (complement["governor"] or {}).get("start") == verb["start"]
        ):
            translated = find_aligned_verb(complement, other)
            modals += [translated["modal"]] if translated and translated["modal"] else []
    if not modals:
        return None
    unknown = dict.fromkeys(["frame", "roleset", "gloss", "args"])
    return (
        modals[0]
        | unknown
        | {"lemma": get_modal_lemma(modals[0]["text"], other["lang"]), "pos": MODAL}
    )
