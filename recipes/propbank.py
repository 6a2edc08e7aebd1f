"""PropBank's rolesets and numbered roles, on the English Web Treebank and in its examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_valency import Lexicon
from spacy_valency.corpus.sentence import (
    ALL_NOUNS,
    ALL_VERBS,
    ARGUMENTS,
    FRAMES,
    GoldVerb,
    Sentence,
    make_sentence,
)
from spacy_valency.lang import get_conventions
from spacy_valency.lexicon.frame import NOUN, get_base

from .english_forms import get_inflections, list_aliases, list_noun_forms
from .english_senses import AUXILIARIES, read_jsonl

# A relative pronoun, and the second part of a split phrase, have the role too.
_NUMBERED = re.compile(r"(?:[RC]-)?(ARG[0-5]).*")
_BEFORE_NOUN = re.compile(r"\b(an?|the|no|any|my|your|his|its|our|their)$")
_BEFORE_VERB = re.compile(
    r"\b(to|not|n't|will|'ll|[cw]ould|should|can|may|might|must|i|you|s?he|it|we|they|who|which"
    r"|is|are|was|were|been|john|mary)$"
)
# The functor of a noun's argument, by its role or else by that role's function.
_FUNCTORS = {
    "ARG0": "ACT", "ARG1": "PAT", "PAG": "ACT", "PPT": "PAT", "GOL": "ADDR", "COM": "ADDR",
    "DIR": "ORIG", "PRD": "EFF", "LOC": "LOC", "MNR": "MANN", "EXT": "EXT", "CAU": "CAUS",
    "PRP": "AIM", "TMP": "TWHEN", "ADJ": "RSTR", "VSP": "REG",
}  # fmt: skip


def add_propositions(sentence: Sentence, row: dict[str, Any], lexicon: Lexicon) -> None:
    """Add the predicates in `row` to a sentence of the same tokens that has a UD tree."""
    verbs = {verb.token: verb for verb in sentence.verbs}
    sentence.annotates = [ALL_VERBS, FRAMES, ARGUMENTS, ALL_NOUNS]
    for verb in sentence.verbs:
        verb.has_args = False
    for predicate in (p for p in row["preds"] if p["roleset"] not in AUXILIARIES):
        token, name, spans = predicate["i"], predicate["roleset"], predicate["args"]
        if row["tags"][token].startswith("NN") and token not in verbs:
            verbs[token] = GoldVerb(token, "", pos=NOUN, implied=[])
            roles = lexicon.propbank[name].roles if name in lexicon.propbank else ()
            functions = {role.label: role.function for role in roles}
            verbs[token].args = sorted(
                _list_noun_arguments(sentence, token, spans, functions).items()
            )
            sentence.nouns.append(verbs[token])
        if token in verbs:
            verbs[token].rolesets, verbs[token].roles = {name: 1.0}, _list_roles(spans)


def _list_noun_arguments(
    sentence: Sentence, noun: int, spans: Sequence[Any], functions: dict[str, str]
) -> dict[int, str]:
    arguments = {}
    for label, first, last in spans:
        functor = _FUNCTORS.get(label) or _FUNCTORS.get(
            functions.get(label, label.removeprefix("ARGM-"))
        )
        span, words = range(first, last + 1), sentence.words
        heads = [i for i in span if words[i].head not in span and words[i].dep != "punct"]
        if functor and heads and noun not in span:
            arguments[heads[-1]] = functor
    return arguments


def _list_roles(spans: Sequence[Any]) -> list[tuple[str, int, int]]:
    return [
        (match[1], int(first), int(last))
        for label, first, last in spans
        if (match := _NUMBERED.fullmatch(label)) and f"{first}{last}".isdigit()
    ]


def read_propbank_examples(data: Path) -> Iterator[Sentence]:
    """Yield each example with its one predicate, if that is a verb or a noun."""
    surface_forms = get_conventions("en").surface_forms
    for roleset in read_jsonl(data / "propbank/rolesets.jsonl.xz"):
        tables = [get_inflections(get_base(alias)) for alias in list_aliases(roleset, "v")]
        verbs = {form for table in tables for forms in table.values() for form in forms}
        nouns = {form for alias in list_aliases(roleset, "n") for form in list_noun_forms(alias)}
        for example in roleset["examples"]:
            forms = [surface_forms.get(form, form) for form in example["text"].split()]
            tokens = [int(i) for ids, _ in example["rel"] for i in ids.split() if i.isdigit()]
            roles = _list_roles(example["args"])
            if not tokens or max([tokens[0], *(last for *_, last in roles)]) >= len(forms):
                continue
            predicate = GoldVerb(tokens[0], "", rolesets={roleset["id"]: 1.0}, roles=roles)
            form, context = forms[tokens[0]].lower(), " ".join(forms[: tokens[0]]).lower()
            # A form of both counts only where the preceding words tell which it is.
            if form in nouns and (form not in verbs or _BEFORE_NOUN.search(context)):
                yield replace(make_sentence(forms, "en"), nouns=[replace(predicate, pos=NOUN)])
            elif form in verbs and (form not in nouns or _BEFORE_VERB.search(context)):
                yield make_sentence(forms, "en", [predicate])
