"""Events in a Prague deep tree."""

import pytest
from helpers import write_file
from spacy.vocab import Vocab

from spacy_valency.corpus.gold import from_doc, to_doc
from spacy_valency.corpus.tokenizing import project_onto_spacy_tokens
from spacy_valency.corpus.treex import read_treex

WORDS = "The York-based firm , which can not pay , promised to leave .".split()


def format_node(name, functor, *children, lex=None, aux=(), coref=None, lemma=None):
    links = f"<lex.rf>w{lex}</lex.rf>" * (lex is not None)
    links += f"<aux.rf>{''.join(f'<LM>w{i}</LM>' for i in aux)}</aux.rf>"
    return (
        f'<LM id="{name}"><t_lemma>{lemma or name}</t_lemma><functor>{functor}</functor>'
        + f"<a>{links}</a>"
        + f"<val_frame.rf>{name}-1</val_frame.rf>" * (name in ("pay", "promise", "leave"))
        + f"<coref_gram.rf>{coref}</coref_gram.rf>" * bool(coref)
        + "<is_generated>1</is_generated>" * (lex is None)
        + f"<children>{''.join(children)}</children></LM>"
    )


def read_sentence(path, words=WORDS):
    tags = {5: "MD", 7: "VB", 9: "VBD", 11: "VB"}
    surface = "".join(
        f'<LM id="w{i}"><form>{form}</form><ord>{i}</ord><tag>{tags.get(i, "X")}</tag></LM>'
        for i, form in enumerate(words)
    )
    which, negation = (
        format_node("which", "ACT", lex=4, coref="firm"),
        format_node("n", "RHEM", lex=6, lemma="#Neg"),
    )
    pay = format_node("pay", "RSTR", which, negation, lex=7, aux=[5])
    firm = format_node("firm", "ACT", format_node("based", "RSTR", lex=1), pay, lex=2, aux=[0])
    leave = format_node("leave", "PAT", format_node("cor", "ACT", coref="firm"), lex=11, aux=[10])
    write_file(
        path,
        '<treex_document xmlns="http://ufal.mff.cuni.cz/pdt/pml/"><bundles><zones>'
        f'<zone language="en"><trees><a_tree><children>{surface}</children></a_tree><t_tree>'
        f"<children>{format_node('promise', 'PRED', firm, leave, lex=9)}</children></t_tree>"
        "</trees></zone></zones></bundles></treex_document>",
    )
    return next(read_treex(path))[0]


@pytest.fixture
def sentence(tmp_path):
    return project_onto_spacy_tokens([read_sentence(tmp_path / "a.treex")])[0]


def get_phrase(sentence, form):
    first, last = sentence.words[sentence.forms.index(form)].phrase
    return sentence.text[sentence.words[first].start : sentence.words[last].end]


def test_a_phrase_has_its_function_words_and_no_punctuation_at_its_edges(sentence):
    assert get_phrase(sentence, "firm") == "The York-based firm , which can not pay"
    assert (get_phrase(sentence, "leave"), get_phrase(sentence, "based")) == (
        "to leave",
        "York-based",
    )


def test_control_pronouns_negation_and_modals(sentence):
    pay, promised, leave = sentence.verbs
    firm, which = map(sentence.forms.index, ("firm", "which"))
    assert (leave.implied, leave.args, pay.implied) == ([(firm, "ACT")], [], [])
    assert (sentence.words[which].referents, sentence.words[firm].referents) == ((firm,), ())
    assert (pay.features["negated"], sentence.forms[pay.modal]) == (True, "can")
    assert (promised.features["negated"], promised.modal) == (False, promised.token)


def test_not_only_is_no_denial(tmp_path):
    words = [*WORDS[:7], "only", *WORDS[8:]]
    assert read_sentence(tmp_path / "a.treex", words).verbs[0].features["negated"] is False


def test_a_converted_corpus_keeps_them(sentence):
    stored = from_doc(to_doc(sentence, Vocab()))
    assert stored.verbs == sentence.verbs
    assert [(w.phrase, w.referents) for w in stored.words] == [
        (w.phrase, w.referents) for w in sentence.words
    ]
