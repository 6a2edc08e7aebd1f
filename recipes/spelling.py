"""Careless, colloquial and regional spellings, in which a student sees some of its sentences."""

import re
import zlib
from collections.abc import Callable, Container

from spacy_valency.text.normalization import remove_diacritics

type Rules = list[tuple[re.Pattern[str], str]]


def _compile_rules(rules: dict[str, str]) -> Rules:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules.items()]


BRITISH = _compile_rules({
    r"(?<=..[iy])z(?=(e|es|ed|ing)$)": "s", r"(?<=[blmnv])or(?=(s|ed|ing)?$)": "our",
    r"(?<=..[ea]l)(?=(ed|ing)$)": "l",
})  # fmt: skip
CARELESS = _compile_rules(
    {r"(?<=..)ing$": "in", r"(?<=.[aeiou])([cmprs])\1(?=[aeiou]\w\w|$)": r"\1"}
)
COLLOQUIAL = _compile_rules({
    "^js(?=[emoti])": "s", "^jd": "d", "půjd": "pud", "(?<=[iaoe])jd(?=[eu])": "d",
    "^(ne)?o(?=..)": r"\1vo", "(?<=.)ý(?=.|$)": "ej", "é(?=(ho|mu)?$)": "ý", "(?<=[aeě]j)í$": "",
    "(?<=..)eme$": "em", "(?<=..)ím$": "im", "(?<=.[bdhkszt])l$": "",
})  # fmt: skip
PAST_TENSE = re.compile(r"..+l[ao]?")


def _apply_rules(form: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        form = pattern.sub(replacement, form)
    return form


def to_british(form: str) -> str:
    return _apply_rules(form, BRITISH)


def to_spoken_form(form: str) -> str:
    spoken = _apply_rules(form.lower(), COLLOQUIAL)
    return spoken.capitalize() if form.istitle() else spoken


def list_augmentations(
    lang: str, common: Container[str], verb_forms: Container[str]
) -> list[tuple[Callable[[str], str], float]]:
    """Return each way of respelling a word, with the fraction of the sentences that it is for."""

    def respell_form(form: str) -> str:
        is_verb, is_third = form.lower() in verb_forms, zlib.crc32(form.encode()) % 3 == 0
        if lang == "en":
            return _apply_rules(form, BRITISH + CARELESS[:is_third]) if is_verb else form
        if is_verb and is_third and PAST_TENSE.fullmatch(form):
            return f"{form}s"
        return to_spoken_form(form) if is_verb or form.lower() in common else form

    without_diacritics = [(remove_diacritics, 0.16), (lambda f: remove_diacritics(f).lower(), 0.05)]
    return [(respell_form, 0.05), *(without_diacritics if lang == "cs" else [])]
