"""Lemma rules."""

from spacy_valency.training.lemma_rules import learn_lemma_rules


def test_lemma_rules_reach_unseen_forms():
    stems = ["kup", "mal", "prac", "děk"]
    pairs = [(ne + stem + "uje", stem + "ovat") for stem in stems for ne in ("", "ne")]
    rules = learn_lemma_rules([*pairs, ("šel", "jít"), ("nechal", "nechat")])
    lexicon = {"jít", "přijít", "nechat"}
    bases = [
        rules.find_bases(form, lexicon)[0][0] for form in ("nelajkuje", "přišel", "nešel", "nechal")
    ]
    assert bases == ["lajkovat", "přijít", "jít", "nechat"]
