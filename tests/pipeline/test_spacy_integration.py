"""The component beside the rest of spaCy: registration, setters, scoring and packaging."""

import json
import sys

import pytest
import spacy
from helpers import FORMAT_1, create_pipeline, run_process
from spacy.matcher import Matcher
from spacy.training import Example

from spacy_valency import Lexicon, ParallelTagger, verb_rows
from spacy_valency.doc.model import TokenAnnotations
from spacy_valency.parallel.tagger import Pair
from spacy_valency.pipeline.component import get_frame_component

SETTABLE = ["frame", "frame_lemma", "frame_score", "frame_roleset", "frame_args", "frame_negated"]


def test_no_name_is_registered_until_the_api_is_used(without_torch):
    program = f"""if True:
        import spacy
        from spacy.tokens import DocBin, Token
        nlp = spacy.blank("de")
        Token.set_extension("frame", default=None)
        Token.remove_extension("frame")
        from spacy_valency import register_extensions
        register_extensions()
        (doc,) = DocBin().from_disk({str(FORMAT_1 / "tagged.spacy")!r}).get_docs(nlp.vocab)
        print(doc[1]._.frame_lemma)"""
    assert run_process(sys.executable, "-c", program).stdout == "put_off\n"


@pytest.mark.parametrize("name", SETTABLE)
def test_assigning_an_attribute_its_current_value_changes_nothing(en, name):
    doc = en("She texted a friend, ran a shop and gave the plan up.")
    expected = list(verb_rows([doc]))
    for token in doc:
        token._.set(name, token._.get(name))
    assert list(verb_rows([doc])) == expected


def test_an_alias_sets_the_frame_that_it_names(cs):
    verb, frame = cs("Děti se bály.")[2]._, Lexicon.load("cs")["bát-se-001"]
    verb.frame = "bát-se-001"
    assert (verb.frame, verb.frame_gloss) == (frame.id, frame.gloss)


def test_corrected_docs_are_scored(en):
    references = list(en.pipe(["She runs a shop.", "He sold the car."]))
    references[0][1]._.frame = "ev-w2806f14"
    scores = en.evaluate([Example(en.make_doc(doc.text), doc) for doc in references])
    assert (scores["frame_f"], scores["frame_verb_f"]) == (0.5, 1)


def test_one_doc_gives_rows(en):
    assert [row["lemma"] for row in verb_rows(en("We left."))] == ["leave"]


def test_negation_in_the_matcher(en):
    matcher = Matcher(en.vocab)
    matcher.add("negated", [[{"_": {"frame_negated": {"IN": [1]}}}]])
    assert [span.text for span in matcher(en("We did not go. He left."), as_spans=True)] == ["go"]


def test_a_pairs_second_pass_keeps_the_input_lemmas(cs):
    english = create_pipeline("en")
    get_frame_component(english).runtime.reads_translation = True
    annotations = TokenAnnotations(lemmas={1: "saw"}), TokenAnnotations()
    pair = Pair("pair", "They saw the wood.", "Řežou dřevo.", "1-0", annotations)
    ((_, (doc, _)),) = ParallelTagger(english, cs).tag_pairs([pair])
    assert doc[1]._.frame_lemma == "saw"


def test_a_pipeline_of_the_bundled_weights_has_their_licence(tmp_path):
    nlp = spacy.blank("en", meta={"license": "MIT"})
    nlp.add_pipe("valency_frame")
    nlp.to_disk(tmp_path / "first")
    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    meta = json.loads((tmp_path / "second" / "meta.json").read_text())
    assert meta["license"] == "MIT AND CC-BY-NC-SA-4.0 AND CC-BY-SA-4.0"
    notice = (tmp_path / "second" / "valency_frame" / "LICENSE.md").read_text("utf-8")
    assert all(name in notice for name in ("Princeton", "Universal Propositions", "Open Database"))
