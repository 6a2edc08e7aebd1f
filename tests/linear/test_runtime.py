"""Tagging with the papers' models."""

import pytest
import spacy
from helpers import list_frames
from spacy.tokens import Doc

from spacy_valency import ValencyError
from spacy_valency.linear.formemes import compute_formeme
from spacy_valency.linear.nodes import build_deep_nodes
from spacy_valency.linear.schemes import load_schemes


def make_parsed_doc(lang, description):
    """Tokens as form/lemma/POS/tag/morph/head/label."""
    rows = [token.split("/") for token in description.split()]
    words, lemmas, pos, tags, morphs, heads, deps = map(list, zip(*rows))
    return Doc(
        spacy.blank(lang).vocab, words, lemmas=lemmas, pos=pos, tags=tags, morphs=morphs,
        heads=list(map(int, heads)), deps=deps,
    )  # fmt: skip


FIN, INF = "VerbForm=Fin", "VerbForm=Inf"


PARSES = {
    "ud": f"""We/we/PRON/PRP//2/nsubj can/can/AUX/MD/{FIN}/2/aux sing/sing/VERB/VB/{INF}/2/ROOT
        and/and/CCONJ/CC//4/cc talk/talk/VERB/VB/{INF}/2/conj of/of/ADP/IN//6/case
        it/it/PRON/PRP//4/obl because/because/SCONJ/IN//9/mark is/be/AUX/VBZ/{FIN}/9/cop
        late/late/ADJ/JJ//4/advcl""",
    "spacy": f"""We/we/PRON/PRP//2/nsubj can/can/AUX/MD/{FIN}/2/aux sing/sing/VERB/VB/{INF}/2/ROOT
        and/and/CCONJ/CC//2/cc talk/talk/VERB/VB/{INF}/2/conj of/of/ADP/IN//4/prep
        it/it/PRON/PRP//5/pobj because/because/SCONJ/IN//8/mark is/be/AUX/VBZ/{FIN}/4/advcl
        late/late/ADJ/JJ//8/acomp""",
    "prague": f"""We/we/PRON/PRP//3/Sb can/can/AUX/MD/{FIN}/1/Pred sing/sing/VERB/VB/{INF}/3/Obj_M
        and/and/CCONJ/CC//1/Coord talk/talk/VERB/VB/{INF}/3/Obj_M of/of/ADP/IN//4/AuxP
        it/it/PRON/PRP//5/Adv because/because/SCONJ/IN//4/AuxC is/be/VERB/VBZ/{FIN}/7/Adv
        late/late/ADJ/JJ//8/Pnom""",
}


@pytest.mark.parametrize("scheme", PARSES)
def test_every_scheme_gives_the_same_deep_nodes(scheme):
    nodes = build_deep_nodes(make_parsed_doc("en", PARSES[scheme]), load_schemes()[scheme])
    assert [
        (n.form, compute_formeme(n, False), sorted(c.form for c in n.children)) for n in nodes
    ] == [
        ("we", "n:subj", []),
        ("sing", "v:fin", ["we"]),
        ("talk", "v:fin", ["is", "it", "we"]),
        ("it", "n:of+X", []),
        ("is", "v:because+fin", ["late"]),
        ("late", "adj:compl", []),
    ]


def test_czech_formemes_have_case():
    doc = make_parsed_doc(
        "cs", f"jde/jít/VERB/VB/{FIN}/0/Pred k/k/ADP/RR//0/AuxP řece/řeka/NOUN/NN/Case=Dat/1/Adv"
    )
    assert [
        compute_formeme(node, True) for node in build_deep_nodes(doc, load_schemes()["prague"])
    ] == [
        "v:fin",
        "n:k+3",
    ]


def test_a_missing_or_foreign_parse_names_the_fix(train):
    nlp = spacy.load(train("paper"))
    with pytest.raises(ValencyError, match="no dependency parse"):
        nlp.get_pipe("valency_frame")(nlp.make_doc("We ran."))
    with pytest.raises(ValencyError, match="Universal Dependencies.*--vars.parser"):
        nlp(make_parsed_doc("en", PARSES["ud"]))
    assert len(list_frames(nlp(make_parsed_doc("en", PARSES["prague"])))) == 3
