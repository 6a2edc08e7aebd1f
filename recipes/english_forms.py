"""The forms of English verbs and nouns, and the lemma rules that they teach."""

from collections import Counter
from collections.abc import Collection, Container, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from lemminflect import getAllInflections, getAllInflectionsOOV, getAllLemmas
from lemminflect.core.Inflections import Inflections

from spacy_valency.lexicon.frame import get_base
from spacy_valency.text.lemmas import LemmaRules
from spacy_valency.training.lemma_rules import compact_rules, learn_lemma_rules

from .spelling import CARELESS, to_british

_CONTRACTED = {"wanna": "want", "dunno": "know", "gimme": "give", "lemme": "let", "'d": "have"}
_TABLE, _RESPELT = 0.5, 0.1


@cache
def get_inflections(base: str) -> dict[str, tuple[str, ...]]:
    """A verb's forms by Penn tag."""
    listed = getAllInflections(base, "VERB")
    # The table gives a participle only where it differs from the past tense.
    past = {"VBN": listed["VBD"]} if "VBD" in listed else {}
    return getAllInflectionsOOV(base, "VERB") | past | listed


def find_variant_forms(
    rolesets: Sequence[Mapping[str, Any]], listed: Container[str]
) -> dict[str, str]:
    """The base that each other spelling in PropBank stands for, as `analyze` for `analyse`."""
    lemmas = {get_base(roleset["lemma"]) for roleset in rolesets}
    return {
        alias: first_alias
        for roleset in rolesets
        for first_alias, aliases in [
            (get_base(roleset["lemma"]), list(map(get_base, list_aliases(roleset, "v"))))
        ]
        for alias in aliases
        if first_alias in aliases
        and alias not in lemmas
        and alias not in listed
        and SequenceMatcher(None, alias, first_alias).ratio() > 0.8
    }


def list_aliases(roleset: Mapping[str, Any], pos: str) -> list[str]:
    return [alias.lower() for alias, tag in roleset["aliases"] if tag == pos and " " not in alias]


def get_noun_lemma(form: str) -> str:
    return getAllLemmas(form, "NOUN").get("NOUN", [form])[0]


def list_noun_forms(lemma: str) -> list[str]:
    table = getAllInflections(lemma, "NOUN") or getAllInflectionsOOV(lemma, "NOUN")
    return [lemma, to_british(lemma), f"{lemma}s", *table.get("NNS", ())]


def build_lemma_rules(
    corpus: Counter[tuple[str, str]], bases: Collection[str], variants: Mapping[str, str]
) -> LemmaRules:
    """Verbs that have no sense are in the table too, so that their lemmas come out right."""
    others = [word for word, tags in Inflections()._getInflDict().items() if "VBG" in tags]
    table = {
        (form.lower(), variants.get(base, base))
        for base in {*bases, *variants, *filter(str.islower, others)}
        for forms in [(base,), *get_inflections(base).values()]
        for form in forms
    }
    american = {to_british(base): base for base in bases if to_british(base) not in bases}
    table = {(form, american.get(base, base)) for form, base in table}
    weights: Any = corpus + Counter(dict.fromkeys(_CONTRACTED.items(), 50))
    # `found` is seldom a form of anything but what the corpus has, unless that has senses too.
    seen = {form for form, _ in corpus}
    weights.update({p: _TABLE for p in sorted(table) if p[1] in bases or p[0] not in seen})
    rules = learn_lemma_rules(weights)
    taken = {form for form, _ in weights}
    for form, base in sorted(table):
        careless = (
            pattern.sub(replacement, form) for pattern, replacement in CARELESS if base in bases
        )
        for other in sorted({to_british(form), *careless} - taken):
            weights[other, base] += _RESPELT
    return compact_rules(rules, weights, {form for (form, _), n in corpus.items() if n > 2}, bases)
