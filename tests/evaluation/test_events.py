"""The scores of events."""

import pytest
from helpers import make_conllu, write_file
from spacy.tokens import Doc

from spacy_valency import Argument
from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.evaluation.sentence_scores import compute_metrics, score_sentence

MISC = "FrameArgs=ACT:3,PAT:8,PAT:10|FrameSpans=3:3-3,8:7-8,10:10-10|FrameReferents=3:2"
MISC += "|FrameRoles=ARG0:2,ARG1:8|FrameNegated=Yes|FrameModal=4"
GOLD = f"The firm that can not buy/Frame=a|{MISC} old mills and barns tried "
GOLD += "to leave/Frame=b|FrameImplied=ACT:2|FrameNegated=No"


@pytest.fixture
def scored(en, tmp_path):
    ((gold,),) = read_conllu(write_file(tmp_path / "a.conllu", make_conllu(GOLD)), "en")
    doc = Doc(en.vocab, gold.forms)
    doc[5]._.frame, doc[12]._.frame = "a", "b"
    doc[5]._.frame_negated, doc[5]._.frame_modal = True, doc[3]
    doc[5]._.frame_args = [
        Argument("ACT", doc[2], role="ARG0", referent=doc[1]),
        Argument("PAT", doc[7], role="ARG1", span=doc[6:8]),
        Argument("PAT", doc[9], role="ARG1"),
    ]
    doc[12]._.frame_args = [Argument("ACT", doc[1], is_implied=True)]
    return doc, lambda: compute_metrics([score_sentence(gold, doc, None)])


def test_the_correct_answer_with_a_coordination_that_counts_once(scored):
    names = "argument_f1 phrases_right implied_f1 referents_right role_f1 negation_f1 modal_f1"
    assert [scored[1]()[name] for name in names.split()] == [100] * 7


def test_each_mistake_costs_its_score(scored):
    doc, scores = scored
    doc[5]._.frame_args = [
        Argument("ACT", doc[2], role="ARG0"),
        Argument("PAT", doc[7], role="ARG1"),
    ]
    doc[12]._.frame_args = [Argument("PAT", doc[1], is_implied=True)]
    doc[12]._.frame_negated, doc[5]._.frame_modal = True, doc[4]
    expected = {"argument_f1": 80, "phrases_right": 50, "implied_f1": 0, "referents_right": 0}
    expected |= {"role_f1": 50, "negation_f1": 200 / 3, "modal_f1": 0}
    assert {name: scores()[name] for name in expected} == pytest.approx(expected)


def test_universal_propositions_have_a_column_for_each_predicate(tmp_path):
    lines = [
        "1 Sales NOUN sell.01 V ARG1",
        "2 of ADP _ _ _",
        "3 it PRON _ ARG1 _",
        "4 fell VERB fall.01 _ V",
    ]
    rows = ([*cells[:2], "_", cells[2], *"_" * 6, *cells[3:]] for cells in map(str.split, lines))
    file = write_file(tmp_path / "a.conllu", "".join("\t".join(row) + "\n" for row in rows))
    ((gold,),) = read_conllu(file, "en")
    assert [(verb.frame, verb.roles) for verb in gold.verbs] == [("fall.01", [("ARG1", 0, 0)])]
