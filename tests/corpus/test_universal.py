import pytest
from helpers import write_file
from hypothesis import given
from hypothesis import strategies as st
from trees import CZECH, ENGLISH, format_conllu

from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.corpus.gold import from_doc, to_doc
from spacy_valency.corpus.tokenizing import get_blank_pipeline
from spacy_valency.doc.formemes import join_formeme, split_formeme


def read_tree(tmp_path, tree, **options):
    path = write_file(tmp_path / "tree.conllu", format_conllu([tree]))
    ((sentence,),) = read_conllu(path, "en" if tree in ENGLISH else "cs", **options)
    return sentence


@pytest.mark.parametrize(
    ("tree", "form", "expected"),
    [
        (ENGLISH[0], "running", "Pres Ind Act Perf,Prog Fin"),
        (ENGLISH[1], "left", "Cnd Pass Fin"),
        (ENGLISH[1], "feared", "Cnd Pass Fin"),
        (ENGLISH[2], "lead", "Fut Ind Act Fin"),
        (ENGLISH[3], "Run", "Imp Act Fin"),
        (ENGLISH[3], "is", "Pres Ind Act Fin"),
        (CZECH[0], "Opustila", "Past Ind Act Perf Fin ACT.1.Sing.Fem"),
        (CZECH[1], "vede", "Pres Ind RflPass Imp Fin"),
        (CZECH[2], "běžet", "Pres Ind Act Fin ACT.2.Sing"),
        (CZECH[3], "nechal", "Cnd Act Fin"),
    ],
)
def test_features_are_those_of_the_whole_verb_group(tmp_path, tree, form, expected):
    sentence = read_tree(tmp_path, tree, with_copulas=True)
    (verb,) = (verb for verb in sentence.verbs if sentence.forms[verb.token] == form)
    assert " ".join(filter(None, verb.features.values())) == expected


def test_a_third_person_with_no_subject_may_be_impersonal_so_it_is_unknown(tmp_path):
    assert "dropped_subject" not in read_tree(tmp_path, CZECH[4]).verbs[0].features
    assert read_tree(tmp_path, CZECH[3]).verbs[0].features["dropped_subject"] == ""


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (ENGLISH[0], "n:subj x x v:fin x n:to+X"),
        (ENGLISH[2], "n:poss x n:subj x v:fin x x n:because_of+X"),
        (ENGLISH[3], "v:fin x n:adv x n:subj v:if+fin adj:compl"),
        (CZECH[0], "v:fin x n:4 x n:v+4"),
        (CZECH[3], "n:1 x v:fin n:4 n:4"),
    ],
)
def test_formemes_survive_conversion(tmp_path, tree, expected):
    sentence = read_tree(tmp_path, tree)
    restored = from_doc(to_doc(sentence, get_blank_pipeline(sentence.lang).vocab))
    assert " ".join(word.formeme for word in restored.words) == expected
    assert restored.verbs == sentence.verbs


def test_a_vocative_is_a_partial_argument(tmp_path):
    assert read_tree(tmp_path, ENGLISH[3]).verbs[0].args == [(2, "VOCAT")]


@given(st.sampled_from(["n:+4", "v:+fin", "n:+X"]), st.text("abč_", min_size=1))
def test_splitting_a_formeme_inverts_joining_it(category, function_words):
    assert split_formeme(join_formeme(category, function_words)) == (category, function_words)
