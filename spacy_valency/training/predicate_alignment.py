"""Matching gold verbs with their forms: to learn lemma rules, and to place loose frames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from ..corpus.sentence import ALL_VERBS, GoldVerb, Sentence
from ..lexicon.frame import get_base
from ..lexicon.lexicon import Lexicon
from ..text.lemmas import LemmaRules
from ..text.normalization import normalize_form
from .lemma_rules import learn_lemma_rules


def get_lexicon_base(lexicon: Lexicon, verb: GoldVerb) -> str:
    return get_base(
        lexicon.lemmas[lexicon.rows[verb.frame]] if verb.frame in lexicon else verb.lemma
    )


def learn_rules(sentences: Iterable[Sentence], lexicon: Lexicon) -> LemmaRules:
    return learn_lemma_rules(iter_form_pairs(sentences, lexicon))


def iter_form_pairs(sentences: Iterable[Sentence], lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Return each verb's lower-case form, and its base."""
    return (
        (
            normalize_form(sentence.text[word.start : word.end]).lower(),
            get_lexicon_base(lexicon, verb),
        )
        for sentence in sentences
        for verb in sentence.verbs
        if len(verb.within) <= 1
        for word in [sentence.words[verb.token]]
    )


def align_predicates(
    sentences: Sequence[Sentence], lexicon: Lexicon, rules: LemmaRules | None = None
) -> list[Sentence]:
    """Return `sentences` with each verb on one token, where the corpus gives only a span.

    The stretch's other tokens are no verbs, and nor are words that no lexicon verb has as a form.
    The rest stay unsure.
    """
    known = rules or learn_rules(sentences, lexicon)
    bases_of = cache(lambda form: dict(known.find_bases(form, lexicon.base_rows)))
    aligned = []
    for sentence in sentences:
        if ALL_VERBS in sentence.annotates:
            aligned.append(sentence)
            continue
        forms = [normalize_form(form).lower() for form in sentence.forms]
        ignored_tokens = {
            i for i, form in enumerate(forms) if min(bases_of(form)) in lexicon.base_rows
        }
        verbs, covered = {}, set()
        for verb in sentence.verbs:
            base = get_lexicon_base(lexicon, verb)
            token = _select_token(verb.within, forms, base, bases_of)
            if token is None:
                ignored_tokens.update(verb.within)
            else:
                verbs[token] = replace(verb, token=token, within=[])
                covered.update(verb.within)
        aligned.append(
            replace(
                sentence,
                verbs=[verbs[token] for token in sorted(verbs)],
                ignored_tokens=sorted(ignored_tokens - covered),
                annotates=[*sentence.annotates, ALL_VERBS],
            )
        )
    return aligned


def _select_token(
    within: list[int], forms: list[str], base: str, bases_of: Callable[[str], dict[str, float]]
) -> int | None:
    def score_token(i: int) -> tuple[bool, float, int]:
        # In `byl jsem` both are forms of the base, and the verb is more like it.
        return base in bases_of(forms[i]), SequenceMatcher(None, forms[i], base).ratio(), i

    best = max(within, key=score_token)
    is_form, similarity, _ = score_token(best)
    return best if is_form or similarity >= 0.6 else None
