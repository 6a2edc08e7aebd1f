"""The modal of an event, which in English may be a verb of its own, as `have to` is."""

import re
import unicodedata
from functools import cache, lru_cache

from ..lang import get_conventions
from .governors import find_governor
from .records import Record, find_verb_at, list_nearby_verbs

# What a verb takes over from a modal such as `have to`, which is the finite word of their group.
_FINITE_FEATURES = ("tense", "mood", "verb_form")


@cache
def _compile_periphrastic_modals(lang: str) -> list[tuple[re.Pattern[str], str]]:
    modals = get_conventions(lang).periphrastic_modals.items()
    return [(re.compile(pattern.replace(" ", r"\s*"), re.I), lemma) for pattern, lemma in modals]


def find_periphrastic_modal(record: Record, verb: Record) -> str | None:
    """Return `have to` or the like if `verb` is only the modal of its complement."""
    for pattern, lemma in _compile_periphrastic_modals(record["lang"]):
        if pattern.match(record["text"], verb["start"]) and any(
            argument["functor"] == "PAT"
            and not argument["is_implied"]
            and argument["start"] > verb["start"]
            and find_verb_at(record, argument["start"])
            for argument in verb["args"] or ()
        ):
            return lemma
    return None


@lru_cache(1000)
def get_modal_lemma(text: str, lang: str) -> str:
    form, lemmas = (
        unicodedata.normalize("NFC", text).lower().replace("’", "'"),
        get_conventions(lang).modal_lemmas,
    )
    return next((lemma for pattern, lemma in lemmas.items() if re.fullmatch(pattern, form)), form)


def merge_periphrastic_modals(record: Record, verb: Record) -> tuple[Record, str | None]:
    """Return `verb` with what a governor such as `have to` passes on, and its modal's lemma.

    That is its negation, its tense, its governor, and its arguments of the functors that `verb`
    lacks.
    """
    modal_lemma = verb["modal"] and get_modal_lemma(verb["modal"]["text"], record["lang"])
    position = verb["start"]
    while (governor := verb["governor"]) and governor["start"] < position:
        modal = find_verb_at(record, governor["start"])
        if not modal or not (lemma := find_periphrastic_modal(record, modal)):
            break
        functors = {"PAT", *(argument["functor"] for argument in verb["args"] or ())}
        inherited = [argument for argument in modal["args"] if argument["functor"] not in functors]
        modal_lemma = lemma if position == verb["start"] else modal_lemma
        verb = verb | {name: modal.get(name) for name in _FINITE_FEATURES}
        # The higher verb may take either word of the group as its complement.
        others = [
            other for other in list_nearby_verbs(record, verb) if other["start"] != modal["start"]
        ]
        verb["governor"] = modal["governor"] or find_governor(verb, others)
        verb["args"] = sorted([*verb["args"], *inherited], key=lambda a: a["start"])
        verb["negated"], position = verb["negated"] or modal["negated"], modal["start"]
    return verb, modal_lemma
