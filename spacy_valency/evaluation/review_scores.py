"""A pipeline's accuracy on the verbs that a person reviewed."""

import copy
import math
from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..corpus.review import resolve_choices
from ..corpus.sentence import NO_VERB, Sentence
from ..doc.codec import load_predicates
from ..lexicon.frame import VERB
from ..lexicon.lexicon import Lexicon

_Z_95 = 1.96


def list_outcomes(nlp: Language, lexicon: Lexicon, sentences: Sequence[Sentence]) -> list[bool]:
    """Return whether `nlp` gives each gold verb its frame or roleset, or none to a non-verb."""
    outcomes = []
    for sentence, doc in zip(sentences, nlp.pipe(sentence.text for sentence in sentences)):
        predicted = [item for item in load_predicates(doc).items() if item[1].pos == VERB]
        for gold in sentence.verbs:
            word = sentence.words[gold.token]
            verb = next((v for offset, v in predicted if word.start <= offset < word.end), None)
            if verb is None or gold.frame == NO_VERB:
                outcomes.append(verb is None and gold.frame == NO_VERB)
            elif gold.frame:
                outcomes.append(verb.frame == lexicon.get_canonical_id(gold.frame))
            elif gold.rolesets:
                outcomes.append(verb.roleset in gold.rolesets)
    return outcomes


def score_review(nlp: Language, lexicon: Lexicon, sentences: Sequence[Sentence]) -> dict[str, Any]:
    resolve_choices(sentences := copy.deepcopy(sentences), lexicon)
    outcomes = list_outcomes(nlp, lexicon, sentences)
    low, high = compute_interval(sum(outcomes), len(outcomes))
    return {"accuracy": 100 * sum(outcomes) / len(outcomes), "low": 100 * low, "high": 100 * high}


def compute_interval(hit_count: int, total: int) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval of a proportion."""
    square = _Z_95**2
    centre = (hit_count + square / 2) / (total + square)
    margin = (
        _Z_95 * math.sqrt(hit_count * (total - hit_count) / total + square / 4) / (total + square)
    )
    return max(centre - margin, 0.0), min(centre + margin, 1.0)
