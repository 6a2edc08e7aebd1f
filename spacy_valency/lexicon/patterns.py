"""A frame's slots in dictionary style, as `vést někoho k něčemu` or `something opens`."""

import re
from dataclasses import replace

from ..lang import get_conventions
from .frame import IDIOM_FUNCTORS, PARTICIPANTS, Frame, Slot
from .functors import FUNCTORS

_MAX_ALTERNATIVES = 2
# A word of an idiom's form, and not a tag such as the `S4` of `hlava.S4` or an `objpp`.
_IDIOM_WORD = re.compile(r"(?<![\w.:/$<@'])(?!obj|ving\b)[^\W\d_A-Z][^\W\d]*(?:'\w+)?")


def describe_pattern(frame: Frame, lang: str, idiom: str = "") -> str:
    """Return the lemma with its participants and obligatory slots, or "" if those are unknown.

    `idiom` stands for the words of a DPHR or CPHR slot that has no form.
    """
    if frame.slots is None:
        return ""
    phrases = [
        (slot, _describe_slot(slot, lang, idiom))
        for slot in frame.slots
        if slot.obligatory is not False or slot.functor in PARTICIPANTS
    ]
    words = [phrase for _, phrase in sorted(phrases, key=_rank_phrase) if phrase]
    lemma = frame.lemma.replace("_", " ")
    return (
        " ".join([lemma, *words]) if words else get_conventions(lang).describe_intransitive(lemma)
    )


def list_other_forms(frame: Frame, lang: str) -> list[str]:
    """Return the phrases that the frame's slots allow beside those of its pattern."""
    phrases: list[str] = []
    for slot in frame.slots or ():
        variants = [replace(slot, forms=(form,)) for form in slot.forms or ()]
        distinct = dict.fromkeys(_describe_slot(variant, lang, "") for variant in variants)
        phrases += list(distinct)[1:]
    return list(filter(None, dict.fromkeys(phrases)))


def _rank_phrase(item: tuple[Slot, str]) -> int:
    """Return a sort key: an addressee with no preposition, an object, and then the other slots."""
    slot, phrase = item
    is_object = slot.functor in ("ADDR", "PAT") and " " not in phrase and "…" not in phrase
    return ["ADDR", "PAT"].index(slot.functor) if is_object else 2


def _describe_slot(slot: Slot, lang: str, idiom: str) -> str:
    functor, form = slot.functors[0], (slot.forms or [""])[0]
    if functor in IDIOM_FUNCTORS:
        return f"[{_extract_idiom_words(slot) or idiom or 'idiom'}]"
    if describe := get_conventions(lang).describe_slot:
        return describe(functor, form)
    return "" if functor == "ACT" else f"+ {FUNCTORS.get(functor, [functor])[0]}"


def _extract_idiom_words(slot: Slot) -> str:
    """Return the lemmas of an idiom, or the first nouns that a light verb takes."""
    forms = slot.forms or [""]
    is_list = slot.functor == "CPHR"
    words = _IDIOM_WORD.findall(" ".join(forms if is_list else forms[:1]))
    return (", ".join(words[:_MAX_ALTERNATIVES]) if is_list else " ".join(words)).replace("_", " ")
