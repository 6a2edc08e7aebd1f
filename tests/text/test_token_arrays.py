import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency.text.token_arrays import FormVocabulary, TokenTable

HASHES = st.integers(1, 2**64 - 1) | st.integers(1, 4)


@given(st.lists(st.lists(HASHES, max_size=9)))
def test_a_form_keeps_its_id(tables):
    forms, learnt = FormVocabulary(), [None]
    for hashes in tables:
        orths = np.array(hashes, np.uint64)
        table = TokenTable(orths, orths, orths, [len(orths)], lambda hashes: list(map(str, hashes)))
        numbers = forms.look_up_ids(table, learnt.extend)
        assert [learnt[n] for n in numbers] == list(map(str, hashes))
    assert len(set(learnt)) == len(learnt)
