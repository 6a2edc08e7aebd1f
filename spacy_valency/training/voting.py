"""Labelling text with any pipelines, whose majority decides."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.gold import extract_gold
from ..corpus.sentence import (
    ALL_VERBS,
    ARGUMENTS,
    FRAMES,
    MODEL_LABELLED,
    GoldVerb,
    Sentence,
    make_sentence,
)


def label_by_vote(pipelines: Sequence[Language], texts: Sequence[list[str]]) -> Iterator[Sentence]:
    """Yield each of the tokenized `texts` with the labels that most `pipelines` give it.

    The first pipeline breaks a tie. Phrases are those of the first pipeline that finds any verb.
    """
    streams = [nlp.pipe(map(Doc, repeat(nlp.vocab), texts)) for nlp in pipelines]
    for forms, *docs in zip(texts, *streams):
        votes = [extract_gold(doc) for doc in docs]
        sentence = next(filter(None, votes), None) or make_sentence(forms, docs[0].lang_)
        by_token = [{verb.token: verb for verb in vote.verbs} if vote else {} for vote in votes]
        verbs = [
            _merge_verbs([verbs[token] for verbs in by_token if token in verbs])
            for token in sorted(set().union(*by_token))
            if _find_majority(token in verbs for verbs in by_token)
        ]
        layers = [ALL_VERBS, FRAMES, ARGUMENTS, MODEL_LABELLED]
        yield replace(sentence, verbs=verbs, annotates=layers, ignored_tokens=[], nouns=[])


def _merge_verbs(votes: list[GoldVerb]) -> GoldVerb:
    """Return the first vote for the majority's frame, with the majority's arguments."""
    frame = _find_majority(vote.frame for vote in votes)
    verb = next(vote for vote in votes if vote.frame == frame)
    arguments = [dict(vote.args) for vote in votes if vote.has_args]
    functors = {
        token: _find_majority(functors.get(token, "") for functors in arguments)
        for token in sorted(set().union(*arguments))
    }
    args = [(token, functor) for token, functor in functors.items() if functor]
    return replace(verb, args=args, has_args=bool(arguments))


def _find_majority[Value: Hashable](values: Iterable[Value]) -> Value:
    return Counter(values).most_common(1)[0][0]
