"""Counts for tense, mood and voice, formemes, arguments' lemmas and dropped subjects.

The first three are scored on gold from a UD tree, and only where that tree leaves no doubt.
"""

from collections import Counter
from collections.abc import Sequence

from ..corpus.sentence import GoldVerb, Sentence
from ..doc.features import ABSENT, DROPPED_SUBJECT
from ..doc.predicate import Predicate
from ..doc.references import LocatedArgument


def count_verb_group(sentence: Sentence, gold: GoldVerb, verb: Predicate) -> Counter[str]:
    """Count the features and the dropped subject of a verb that was found."""
    counts: Counter[str] = Counter()
    word, expected = sentence.words[gold.token], gold.features
    if word.dep == "conj" or "voice" not in verb.features:
        return counts
    if word.pos == "VERB" and expected.get("verb_form") == "Fin":
        names = ("tense", "mood", "voice")
        is_correct = all(expected.get(name) == verb.features.get(name, ABSENT) for name in names)
        counts.update({"verb groups": 1, "right verb groups": is_correct})
    if (subject := expected.get(DROPPED_SUBJECT.name)) is None:
        return counts
    # A value reads as ACT.1.Sing.Masc. The gender is not scored.
    values = [
        str(value).split(".")[1:3] for value in (subject, verb.features.get(DROPPED_SUBJECT.name))
    ]
    for name, persons in (("subjects", "123"), ("personal subjects", "12")):
        has_gold, has_predicted = (bool(value) and value[0] in persons for value in values)
        counts[f"gold {name}"] += has_gold
        counts[f"predicted {name}"] += has_predicted or bool(values[1] and not values[0])
        counts[f"right {name}"] += has_gold and values[0] == values[1]
    return counts


def count_noun_arguments(
    sentence: Sentence, gold: GoldVerb, located: Sequence[LocatedArgument], tokens: Sequence[int]
) -> Counter[str]:
    """Count the formemes and lemmas of a verb's noun children. `tokens` has each word's token."""
    counts: Counter[str] = Counter()
    predicted = {head.token: a for a, head, _ in located if a.formeme and not a.is_implied}
    words = sentence.words
    quantified = {word.head for word in words if word.dep in ("nummod:gov", "det:numgov")}
    for index, word in enumerate(words):
        is_child = word.head == gold.token and word.pos in ("NOUN", "PROPN")
        if not is_child or not (argument := predicted.get(tokens[index])):
            continue
        counts.update({"argument lemmas": 1, "right argument lemmas": argument.lemma == word.lemma})
        has_form = word.formeme[-1:].isdigit() or word.formeme.endswith("+X")
        if has_form and len(word.function_words) < 2 and index not in quantified:
            counts.update({"formemes": 1, "right formemes": argument.formeme == word.formeme})
    return counts
