import pytest

from spacy_valency.util.arrays import Numbering


def test_keys_stay_new_until_they_are_learnt():
    numbering, learnt = Numbering(reserved=[None]), []
    with pytest.raises(ZeroDivisionError):
        numbering.assign_ids(["a"], lambda keys: 1 / 0)
    assert numbering.assign_ids(["b", "a", "b"], learnt.extend).tolist() == [1, 2, 1]
    assert numbering.assign_ids(["c", "a"], learnt.extend).tolist() == [3, 2]
    assert learnt == ["b", "a", "c"]
