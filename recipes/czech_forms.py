"""The forms of Czech verbs and nouns, and the lemma rules that they teach."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from os.path import commonprefix
from typing import Any

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from spacy_valency.text.lemmas import LemmaRules
from spacy_valency.text.normalization import remove_diacritics
from spacy_valency.training.lemma_rules import compact_rules, learn_lemma_rules

from .spelling import COLLOQUIAL, PAST_TENSE, to_spoken_form

# What marks a form's aspect, and what its own infinitive then has.
_ASPECTS = [
    (re.compile(r"[áí]v(á[mš]?|á[mt]e|ají|al[aoiy]?|at|ej(te|me)?)$"), re.compile("vat$")),
    (re.compile(r"n(out|ul[aoiy]?)$"), re.compile("(nout|ci|ct|[íá]t)$")),
]
# How much a form of the table, and another spelling of any form, count against one in a corpus.
_TABLE, _SPOKEN, _BARE = 0.3, 0.1, 0.15


def build_form_table(bases: Container[str], rules: LemmaRules) -> dict[str, set[str]]:
    """The forms of each base, from simplemma's dictionary."""
    table = defaultdict(set)
    for form, base in DefaultDictionaryFactory().get_dictionary("cs").items():
        # It also lists the forms of a verb of the other aspect.
        is_another = any(
            mark.search(form) and not replacement.search(base) for mark, replacement in _ASPECTS
        )
        if (
            base in bases
            and form.isalpha()
            and not is_another
            and (form == base or form not in bases)
        ):
            # The corpora say which of two infinitives, as `říct` and `říci`, has the frames.
            table[rules.find_bases(base, bases)[0][0] if base in rules.known else base].add(
                form.lower()
            )
    return table


def list_imperatives(forms: set[str]) -> list[str]:
    """A singular is told by its plural, as `věř` by `věřte` and `řekni` by `řekněte`."""
    results = set()
    for plural in (form for form in forms if form.endswith("te")):
        stem = plural[:-2]
        if stem[-1] not in "áíeěs":
            results |= {stem, plural, f"{stem}me"}
        elif stem[-1] == "ě" or (stem[-1] == "e" and f"{stem[:-1]}i" in forms and stem[-2] != "j"):
            results |= {f"{stem[:-1]}i", *([plural] * (stem[-1] == "ě"))}
    return sorted(results)


def infer_imperatives(table: Mapping[str, set[str]], bases: Iterable[str]) -> dict[str, list[str]]:
    """A verb with no imperative in the table takes those of the verb that ends most like it."""
    orders = {
        base: imperatives
        for base in sorted(table)
        if (imperatives := list_imperatives(table[base]))
    }
    by_ending: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for base, forms in orders.items():
        for cut in range(min(len(commonprefix([base, *forms])), len(base) - 3) + 1):
            by_ending[base[cut:]][tuple(form[cut:] for form in forms)] += 1
    for base in bases:
        cut = next((cut for cut in range(len(base) - 3) if base[cut:] in by_ending), -1)
        if base not in orders and cut >= 0:
            orders[base] = [base[:cut] + end for end in by_ending[base[cut:]].most_common(1)[0][0]]
    return orders


def list_noun_forms(lemmas: Collection[str]) -> list[tuple[str, str]]:
    """Return pairs of a form and its lemma. The dictionary lacks many regular nouns in -í."""
    listed = DefaultDictionaryFactory().get_dictionary("cs").items()
    return [(form, lemma) for form, lemma in listed if lemma in lemmas] + [
        (lemma + end, lemma)
        for lemma in lemmas
        for end in ("", "m", "ch", "mi")
        if lemma[-1] == "í" or not end
    ]


def build_lemma_rules(
    corpus: Counter[tuple[str, str]], table: Mapping[str, set[str]], bases: Collection[str]
) -> LemmaRules:
    clean = Counter(corpus)
    listed = {
        (form, base) for base, forms in table.items() for form in (*forms, *list_imperatives(forms))
    }
    clean.update(dict.fromkeys(sorted(listed | {(base, base) for base in bases}), _TABLE))
    for (form, base), count in list(clean.items()):
        others = {to_spoken_form(form), *(p.sub(new, form) for p, new in COLLOQUIAL)} - {form}
        others |= {f"{form}s"} if PAST_TENSE.fullmatch(form) else set()
        clean.update({(other, base): _SPOKEN * count for other in sorted(others)})
    bare = {
        (remove_diacritics(form), remove_diacritics(base)): n for (form, base), n in clean.items()
    }
    rules = learn_lemma_rules(bare | clean)
    # With several spellings of each form, one rule no longer bars another.
    rules.clashes = {}
    for base in sorted(bases):
        if not base.isascii():
            rules.accented.setdefault(remove_diacritics(base), []).append(base)
    weights: Any = Counter(clean)
    for (form, base), count in clean.items():
        if not form.isascii():
            weights[remove_diacritics(form), base] += _BARE * count
    return compact_rules(rules, weights, {form for (form, _), n in corpus.items() if n > 2}, bases)
