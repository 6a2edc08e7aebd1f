"""What the training sentences tell about a frame: slots, translations and class."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..corpus.sentence import GoldVerb, Sentence
from ..doc.features import NEGATED
from ..lexicon.frame import PARTICIPANTS, Slot, SynSemClass

_MIN_PARTICIPANT_FRACTION = 0.1
# The treebank restores an obligatory adjunct where it is elided, so it is all but always there.
_MIN_ADJUNCT_FRACTION, _ADJUNCT_COUNT = 0.9, 4
_MAX_TRANSLATIONS, _MIN_TRANSLATION_FRACTION = 5, 0.05


def infer_slots(verbs: Sequence[GoldVerb]) -> tuple[Slot, ...] | None:
    """Return a frame's slots, given its uses `verbs` in a corpus that annotates arguments."""
    counts = Counter(f for v in verbs for f in {*v.elided, *(functor for _, functor in v.args)})
    functors = [f for f in PARTICIPANTS if counts[f] > _MIN_PARTICIPANT_FRACTION * len(verbs)]
    min_count = max(_ADJUNCT_COUNT, _MIN_ADJUNCT_FRACTION * len(verbs))
    functors += sorted(f for f, n in counts.items() if n >= min_count and f not in PARTICIPANTS)
    return tuple(Slot(functor, inferred=True) for functor in functors) or None


def find_aligned_lemmas(sentence: Sentence, translation: Sentence) -> dict[int, str]:
    """Return the deep lemma that each token is aligned to: a sure link first, and then a verb."""
    verbs = {verb.token for verb in translation.verbs}
    links = sorted(sentence.alignment, key=lambda link: (link[2], link[1] in verbs))
    return {i: lemma for i, j, _ in links if (lemma := translation.words[j].deep_lemma)}


def iter_verb_translations(
    pairs: Iterable[tuple[Sentence, Sentence]], *, only_symmetric: bool
) -> Iterator[tuple[str, str]]:
    """Yield a frame, and the lemma of a verb that it is aligned to."""
    for sentence, translation in pairs:
        source, other = ({verb.token: verb for verb in s.verbs} for s in (sentence, translation))
        for i, j, is_symmetric in sentence.alignment:
            if i not in source or j not in other or (only_symmetric and not is_symmetric):
                continue
            # "Fail" translates "nedokázat", and is the opposite of "dokázat".
            if _is_negated(source[i]) == _is_negated(other[j]):
                yield source[i].frame, other[j].lemma


def _is_negated(verb: GoldVerb) -> bool:
    return bool(verb.features.get(NEGATED.name))


def select_translations(symmetric: Counter[str], aligned: Counter[str]) -> tuple[str, ...] | None:
    """Return the most frequent translations, by the symmetric links unless those are a minority.

    A singleton or a rare one beside frequent ones is probably misaligned.
    """
    counts = symmetric if 2 * symmetric.total() >= aligned.total() else aligned
    top = counts.most_common(_MAX_TRANSLATIONS)
    max_count = max(counts.values(), default=0)
    min_count = max(2, _MIN_TRANSLATION_FRACTION * max_count) if max_count > 2 else 1
    return tuple(lemma for lemma, n in top if n >= min_count) or None


def select_class(
    verbs: Sequence[GoldVerb], classes: Mapping[str, SynSemClass]
) -> SynSemClass | None:
    counts = Counter(classes[name] for verb in verbs for name in verb.classes if name in classes)
    return counts.most_common(1)[0][0] if counts else None
