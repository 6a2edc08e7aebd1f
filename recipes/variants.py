"""Types of sentence that the corpora lack, made from those that they have."""

import random
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations, takewhile

from spacy_valency.corpus.sentence import ALL_VERBS, GOLD_ONLY, GoldVerb, Sentence, make_sentence
from spacy_valency.lexicon.frame import get_marker

from .english_forms import get_inflections

type Texts = Sequence[list[str]]

ARTICLES = ("the", "a", "an")
VOCATIVES = {
    "en": """Mum Dad Granny Doctor Captain darling dear sir madam kids children girls guys folks
        buddy honey mate son ladies everyone professor driver waiter colleagues""",
    "cs": "mami tati babičko pane paní doktore děti holky kluci miláčku Petře Jano Karle Honzo Evo",
}
_OPENINGS = {"en": "then|please|now|do n't|next ,|just|-", "cs": 'tak|prosím ,|a|pak|mami ,|"'}


def extract_clause(forms: Sequence[str], start: int) -> list[str]:
    return list(takewhile(lambda form: form not in ',.;:!?"()--', forms[start:]))


def capitalize_first(forms: Sequence[str]) -> list[str]:
    return [forms[0][0].upper() + forms[0][1:], *forms[1:]]


def add_vocatives(
    sentences: Iterable[Sentence], names: Sequence[str], common: Container[str], rng: random.Random
) -> Iterator[Sentence]:
    """Yield each sentence that has one main verb, with one of `names` as that verb's VOCAT.

    Only the arguments are kept of the labels. `common` are the words that are no names.
    """
    for sentence in sentences:
        forms, name = sentence.forms, rng.choice(names)
        dependents = {index for verb in sentence.verbs for index, _ in verb.args}
        main = [verb for verb in sentence.verbs if verb.token not in dependents]
        if len(main) != 1 or "," in forms:
            continue
        if rng.random() < 0.4:
            first = forms[0].lower() if forms[0].lower() in common else forms[0]
            forms, offset, vocative = [name.capitalize(), ",", first, *forms[1:]], 2, 0
        else:
            forms, offset, vocative = [*forms[:-1], ",", name, forms[-1]], 0, len(forms)
        result = make_sentence(forms, sentence.lang)
        for verb in sentence.verbs:
            args = [(index + offset, functor) for index, functor in verb.args]
            args += [(vocative, "VOCAT")] * (verb is main[0])
            result.verbs.append(GoldVerb(verb.token + offset, verb.lemma, args=sorted(args)))
        yield result


def generate_imperatives(
    gold: Sequence[Sentence], forms: Mapping[str, Sequence[str]], count: int, rng: random.Random
) -> Iterator[Sentence]:
    """Yield each lemma of `forms` as an imperative, with words that follow it or any verb."""
    lang, tails = gold[0].lang, defaultdict(list)
    for sentence in gold:
        for verb in sentence.verbs:
            tail = extract_clause(sentence.forms, verb.token + 1)
            is_active = (
                verb.features.get("voice") != "Pass" and sentence.words[verb.token].tag != "VBN"
            )
            if is_active and len(tail) < 8:
                tails[verb.lemma].append([f for f in tail if not re.match("js|by.|s[ei]$", f)])
    any_tails = [tail for lemma in sorted(tails) for tail in tails[lemma][:10] if tail]
    lemmas = sorted(lemma for lemma in forms if forms[lemma])
    for lemma in rng.choices(lemmas, [(1 + len(tails[x])) ** 0.4 for x in lemmas], k=count):
        opening = rng.choice([*[""] * 9, *_OPENINGS[lang].split("|")]).split()
        is_czech, form = lang == "cs", rng.choice(forms[lemma])
        words = [
            *opening,
            "ne" * (is_czech and rng.random() < 0.15) + form,
            get_marker(lemma) * is_czech,
        ]
        words += [*rng.choice(tails[lemma] or any_tails), rng.choice(".!.")]
        yield make_sentence(
            capitalize_first(list(filter(None, words))), lang, [GoldVerb(len(opening), lemma)]
        )


def generate_short_clauses(gold: Sequence[Sentence], rng: random.Random) -> Iterator[Sentence]:
    """Yield each Czech subject, verb and object alone, with the object last and first.

    Some subjects are replaced by a foreign name, which in the treebank mostly follows a noun.
    """
    names = [
        forms
        for sentence in gold
        for word in sentence.words
        if word.deep_lemma == "#Forn" and word.phrase
        if 1 < len(forms := sentence.forms[word.phrase[0] : word.phrase[1] + 1]) < 4
        if all(form.istitle() and form.isalpha() for form in forms)
    ]
    for sentence in gold:
        words, forms = sentence.words, sentence.forms
        for verb in sentence.verbs:
            nouns = {
                (f, words[i].formeme): forms[i] for i, f in verb.args if words[i].tag[:1] == "N"
            }
            actor, patient = nouns.get(("ACT", "n:1")), nouns.get(("PAT", "n:4"))
            is_finite = words[verb.token].tag[:2] in ("VB", "Vp")
            if not (actor and patient and is_finite) or "_" in verb.lemma:
                continue
            subject = rng.choice(names) if names and rng.random() < 0.15 else [actor]
            for first, last in permutations([("ACT", subject), ("PAT", [patient])]):
                clause = capitalize_first([*first[1], forms[verb.token].lower(), *last[1], "."])
                index = len(first[1])
                args = [(0, first[0]), (index + 1, last[0])]
                result = make_sentence(clause, "cs", [GoldVerb(index, verb.lemma, args=args)])
                result.words[0].phrase = 0, index - 1
                result.words[index + 1].phrase = index + 1, len(clause) - 2
                yield result


def swap_words(gold: Sequence[Sentence], rng: random.Random) -> Iterator[list[str]]:
    """Yield each sentence with a third of its nouns, adjectives and adverbs replaced."""
    by_tag = defaultdict(list)
    for sentence in gold:
        for form, word in zip(sentence.forms, sentence.words):
            if re.match("N|JJ|AA|Dg|RB", word.tag) and len(form) > 3:
                by_tag[word.tag, form.islower()].append(form)
                # Some names, such as Snapchat, end as a verb does.
                if form.istitle() and rng.random() < 0.03:
                    by_tag[word.tag, False].append(form + rng.choice(["at", "it", "et", "al"]))
    for sentence in gold:
        pools = (by_tag.get((w.tag, f.islower())) for f, w in zip(sentence.forms, sentence.words))
        yield [
            rng.choice(pool) if pool and len(form) > 3 and rng.random() < 0.35 else form
            for form, pool in zip(sentence.forms, pools)
        ]


def extract_noun_phrases(
    gold: Sequence[Sentence], verb_forms: Container[str]
) -> Iterator[Sentence]:
    """Yield the short phrases that have no verb, though their head noun is spelt as one."""
    for sentence in gold:
        forms, verbs = sentence.forms, {verb.token for verb in sentence.verbs}
        for index, word in enumerate(sentence.words):
            if word.phrase and word.tag in ("NN", "NNS") and forms[index] in verb_forms:
                indices = range(word.phrase[0], word.phrase[1] + 1)
                if word.phrase[0] < index and len(indices) < 6 and verbs.isdisjoint(indices):
                    # People often leave out a possessive's apostrophe.
                    text = " ".join(forms[i] for i in indices).replace(" 's", "s")
                    yield replace(
                        make_sentence(text.split(), "en"), annotates=[ALL_VERBS, GOLD_ONLY]
                    )


def generate_headlines(
    texts: Texts, bases: Sequence[str], rng: random.Random
) -> Iterator[list[str]]:
    """Yield English clauses in the present tense, without their articles."""
    tables = {base: get_inflections(base) for base in bases}
    past = {table["VBD"][0]: table for table in tables.values()}
    for forms in texts:
        for i, form in enumerate(forms[:-2]):
            if form in past and 1 < i < 5 and forms[i - 1].isalpha() and rng.random() < 0.15:
                verb_form = past[form]["VB" if forms[i - 1].endswith("s") else "VBZ"][0]
                headline = [*forms[:i], verb_form, *extract_clause(forms, i + 1)[:10]]
                yield capitalize_first([word for word in headline if word.lower() not in ARTICLES])


def reverse_clauses(
    texts: Texts, nouns: Container[str], verb_forms: Container[str]
) -> Iterator[list[str]]:
    """Yield a noun, a verb and a noun from running text as a sentence, in both orders."""
    for forms in texts:
        for i, form in enumerate(forms[1:-1], 1):
            if form in verb_forms and (first := forms[i - 1].lower()) in nouns:
                for last in [
                    word for word in extract_clause(forms[: i + 3], i + 1) if word in nouns
                ][:1]:
                    if len(forms[i + 1]) > 3:
                        yield from (
                            [a.title(), form, b, "."] for a, b in ((first, last), (last, first))
                        )
