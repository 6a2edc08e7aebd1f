"""English double objects, which a model gets right only where the first one is a pronoun."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from spacy_valency.corpus.index_mapping import IndexMapping
from spacy_valency.corpus.sentence import Sentence, make_sentence

from .english_forms import get_inflections
from .variants import ARTICLES, Texts, extract_clause

_VERBS = """give send show tell offer bring hand lend pass teach sell buy owe pay promise read write
    feed serve throw grant award deny make cook find get leave ask charge mail sing""".split()
_RECIPIENTS = """student customer neighbor guest worker patient tourist player client girl dog
    family company voter farmer horse school driver nurse visitor team""".split()
_PRONOUNS = ("me", "you", "him", "her", "us", "them")
_DETERMINERS = (*ARTICLES, "some", "my", "his", "her", "your", "two")
# The index of the pronoun in a generated clause.
_PRONOUN_INDEX = 2


def generate_pronoun_clauses(
    texts: Texts, names: Sequence[str], count: int, rng: random.Random
) -> Iterator[list[str]]:
    """Yield `count` clauses such as `Ann gave him a book .`, with the objects in `texts`."""
    bases = {f: base for base in _VERBS for forms in get_inflections(base).values() for f in forms}
    objects = defaultdict(list)
    for forms in texts:
        for i, form in enumerate(forms[:-2]):
            if form in bases and forms[i + 1] in _PRONOUNS:
                tail = extract_clause(forms, i + 2)
                if 0 < len(tail) < 7 and (tail[0] in _DETERMINERS or len(tail[0]) > 4):
                    objects[bases[form]].append(tail)
    for base in rng.choices(sorted(objects), k=count) if objects else ():
        tail = rng.choice(objects[rng.choice([base, base, "give" if "give" in objects else base])])
        if tail[0] in _DETERMINERS and len(tail) > 1 and rng.random() < 0.3:
            tail = tail[1:]
        verb = get_inflections(base)[rng.choice(["VBD", "VBD", "VBZ"])][0]
        yield [rng.choice(names), verb, "him", *tail, "."]


def replace_pronouns(
    clauses: Iterable[Sentence], names: Sequence[str], rng: random.Random
) -> Iterator[Sentence]:
    """Yield each labelled clause that has both objects, with a noun in place of its pronoun."""
    for clause in clauses:
        functors = dict(clause.verbs[0].args) if len(clause.verbs) == 1 else {}
        if functors.get(_PRONOUN_INDEX) not in ("ADDR", "BEN") or "PAT" not in functors.values():
            continue
        noun = rng.choice(_RECIPIENTS)
        plural = get_inflections(noun)["VBZ"][0]
        recipient = rng.choice([[rng.choice(names)], ["the", noun], ["the", plural], [plural]])
        forms, shift = clause.forms, len(recipient) - 1
        mapping = IndexMapping(
            {i: i + shift * (i >= _PRONOUN_INDEX) for i in range(len(forms))},
            {_PRONOUN_INDEX: range(_PRONOUN_INDEX, _PRONOUN_INDEX + len(recipient))},
        )
        forms[_PRONOUN_INDEX : _PRONOUN_INDEX + 1] = recipient
        result = make_sentence(forms, clause.lang, [mapping.map_verb(clause.verbs[0])])
        for index, word in enumerate(clause.words):
            result.words[mapping.main[index]].phrase = mapping.map_word(word).phrase
        yield result
