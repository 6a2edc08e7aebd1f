"""Moving annotation onto other tokens."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from spacy_valency.corpus.projection import project_sentence
from spacy_valency.corpus.sentence import Sentence, Word


@given(st.sets(st.integers(1, 19)), st.sets(st.integers(1, 19)), st.randoms())
def test_a_projected_tree_is_a_tree(old_cuts, new_cuts, random):
    old, new = (list(pairwise([0, *sorted(cuts), 20])) for cuts in (old_cuts, new_cuts))
    words = [Word(*span, dep="x") for span in old]
    order = random.sample(range(len(words)), len(words))
    for n, i in enumerate(order[1:], 1):
        words[i].head = random.choice(order[:n])
    projected = project_sentence(Sentence("s", "en", "a" * 20, words), new)[0].words
    assert [(word.start, word.end) for word in projected] == new
    for i in range(len(new)):
        for _ in new:
            i = projected[i].head if i >= 0 else i
        assert i == -1
