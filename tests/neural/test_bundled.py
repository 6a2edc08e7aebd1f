"""What the bundled models make of text."""

import unicodedata

import pytest
from helpers import CASES, FORMAT_1, create_pipeline, list_frames, list_lemmas, summarize_doc
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_valency import Frame, Lexicon
from spacy_valency.adapt.rehearsal import load_seed_sentences
from spacy_valency.doc.codec import load_predicates
from spacy_valency.doc.tokens import find_token_index
from spacy_valency.lexicon.lexicon import load_lexicon
from spacy_valency.neural.runtime import word_types
from spacy_valency.neural.runtime.inventory import INVENTORY, Inventory
from spacy_valency.text.normalization import remove_diacritics
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.util.storage import BUNDLED, LEXICON, ModelFiles

ENGLISH = {
    "The soup is cold.": ["be"],
    "We left to catch a train.": ["leave", "catch"],
    "She has left.": ["leave"],
    "She put the meeting off.": ["put_off"],
    "They gave the plan up.": ["give_up"],
    "Did you see the film?": ["see"],
    "Close the door, please.": ["close"],
    "It's late and we don't care.": ["be", "care"],
    "He made a follow-up call after the sell-off.": ["make"],
    "The big red house.": [],
}


CZECH = {
    "Děti se bály.": ["bát_se"],
    "To nevím.": ["vědět"],
    "Koupil jsem nové kolo.": ["koupit"],
    "Kam zítra pojedeš?": ["jet"],
    "Zavřete okno.": ["zavřít"],
    "Je-li zima, topíme.": ["být", "topit"],
    "Lidé o tom dobře vědí.": ["vědět"],
    "Petr se po dlouhé cestě vrátil domů.": ["vrátit_se"],
}


TEXT_VARIANTS = {
    "capitals": str.upper,
    "lower case": str.lower,
    "curly": lambda text: text.replace("'", "’"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "soft hyphens": lambda text: text.replace("e", "\u00ade"),
    "wrapped": lambda text: text.replace(" ", "\r\n"),
    "no stop": lambda text: text.removesuffix("."),
}


@pytest.mark.parametrize("text", ENGLISH)
def test_english_verbs(en, text):
    doc = en(text)
    assert list_lemmas(doc) == ENGLISH[text]
    assert all(token._.frame for token in doc if token._.frame_lemma)


@pytest.mark.parametrize("text", CZECH)
def test_czech_verbs(cs, text):
    doc = cs(text)
    assert list_lemmas(doc) == CZECH[text]
    assert all(token._.frame for token in doc if token._.frame_lemma)


@pytest.mark.parametrize("variant", TEXT_VARIANTS)
def test_the_typography_does_not_matter(en, cs, variant):
    for nlp, expected in ((en, ENGLISH), (cs, CZECH)):
        for text in expected:
            variant_text = TEXT_VARIANTS[variant](text)
            doc = nlp(variant_text)
            assert (doc.text, list_lemmas(doc)) == (variant_text, expected[text])


@pytest.mark.parametrize(
    ("text", "lemma"), [("They photobombed us.", "photobomb"), ("They wined the guests.", "wine")]
)
def test_an_unknown_verb_has_a_lemma_and_no_frame(en, text, lemma):
    verb = en(text)[1]._
    assert verb.frame_lemma == lemma
    assert (verb.frame, verb.frame_score, verb.frame_info) == (None, None, None)
    assert verb.frame_candidates == []


def test_an_unknown_czech_verb_loses_its_negation(cs):
    assert summarize_doc(cs("Ona to negooglovala."))[0][1:3] == ("googlovat", None)


def test_candidates_are_the_lemmas_frames_best_first(en):
    verb = en("She runs a small shop.")[1]._
    ids, probabilities = zip(*verb.frame_candidates)
    assert (ids[0], probabilities[0]) == (verb.frame, verb.frame_score)
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert len(ids) > 5 and 0.9 < sum(probabilities) <= 1
    assert verb.frame != en("She runs to the shop.")[1]._.frame
    assert (verb.frame_info.id, verb.frame_info.propbank) == (verb.frame, "run.01")


def test_arguments_are_content_words_and_conjuncts_share(en):
    doc = en("Anna and Peter bought a car and drove to Prague on Monday.")
    bought, drove = (
        {(a.functor, a.token.text, a.is_slot) for a in doc[i]._.frame_args} for i in (3, 7)
    )
    assert bought == {("ACT", "Anna", True), ("ACT", "Peter", True), ("PAT", "car", True)}
    assert {("ACT", "Anna", True), ("TWHEN", "Monday", False)} <= drove
    assert ("DIR3", "Prague") in {argument[:2] for argument in drove}


@pytest.mark.parametrize("text", ["", " ", "\n\n", "...", "42"])
def test_text_without_verbs(en, text):
    assert [list_lemmas(doc) for doc in (en(text), *en.pipe([text, text]))] == [[]] * 3


def test_a_document_tags_as_its_sentences_do(en):
    together = summarize_doc(en(" ".join(ENGLISH)))
    assert together == [verb for text in ENGLISH for verb in summarize_doc(en(text))]


def test_text_without_punctuation_is_tagged_to_its_end(en):
    assert len(list_lemmas(en("the cat sees the dog and " * 500))) > 480


def test_any_tokenizer_will_do(en):
    assert list_lemmas(en(Doc(en.vocab, words=["York-based", "firms", "hire", "people"]))) == [
        "hire"
    ]


@given(st.lists(st.sampled_from([*ENGLISH, "", "Go. " * 60]), min_size=1), st.integers(1, 9))
def test_results_do_not_depend_on_the_batch(en, texts, batch_size):
    for text, doc in zip(texts, en.pipe(texts, batch_size=batch_size)):
        alone = en(text)
        assert summarize_doc(doc) == summarize_doc(alone)
        scores = [[token._.frame_score or 0 for token in each] for each in (doc, alone)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-4)


@pytest.mark.parametrize("lang", ["en", "cs"])
def test_every_field_is_the_same_among_many_batches(request, lang):
    nlp, texts = (
        request.getfixturevalue(lang),
        [sentence.text for sentence in load_seed_sentences(lang)],
    )
    # The first and the last batch have no verb.
    texts += ["x " * 90] * 9 + ["x"] * 300 + [f"{a}\n {b}" for a, b in zip(texts, texts[1:])]

    def read_fields(doc):
        return {at: verb._replace(probabilities=()) for at, verb in load_predicates(doc).items()}

    assert list(map(read_fields, nlp.pipe(texts))) == [read_fields(nlp(text)) for text in texts]


@given(st.text())
def test_any_text_is_tagged_and_left_as_it_is(cs, text):
    doc = cs(text)
    assert doc.text == text
    assert all(0 < token._.frame_score <= 1 for token in doc if token._.frame)


def test_a_full_table_of_word_types_starts_afresh(en, monkeypatch):
    monkeypatch.setattr(word_types, "_CAPACITY", 12)
    small = create_pipeline("en")
    assert [summarize_doc(small(text)) for text in ENGLISH] == [
        summarize_doc(en(text)) for text in ENGLISH
    ]


@pytest.mark.parametrize("lang", ["en", "cs"])
def test_bundled_models_keep_to_their_size(lang):
    assert 0 < sum(file.stat().st_size for file in (BUNDLED / lang).iterdir()) <= 20_000_000


def test_a_verb_that_the_corpora_lack_mostly_gets_its_first_frame(cs):
    """The examples in the lexicon teach some of the other frames."""
    lexicon = Lexicon.load("cs")
    unseen = [
        frames
        for frames in map(lexicon.frames, lexicon.lemma_rows)
        if len(frames) > 1
        and not any(f.frequency for f in frames)
        and frames[0].lemma.endswith("t")
    ]
    verbs = [(cs(f"Budeme to {frames[0].lemma}.")[2]._, frames[0]) for frames in unseen]
    pairs = [(verb.frame, first.id) for verb, first in verbs if verb.frame_lemma == first.lemma]
    assert len(pairs) > 10 and sum(frame == first for frame, first in pairs) > len(pairs) / 2


def test_senses_go_by_id_and_not_by_position():
    files = ModelFiles.read(FORMAT_1 / "fast" / "valency_frame")
    frames = [Frame("first", "act"), *reversed(list(load_lexicon(files)))]
    changed = {
        LEXICON: Lexicon.from_frames("en", frames).data,
        INVENTORY: Inventory.read(files).to_bytes(),
    }
    nlp = assemble_pipeline(ModelFiles.pack(files.meta, files.files | changed))
    assert list_frames(nlp("Ben plays violin")) + list_frames(nlp("Ben plays chess")) == [
        "play.music",
        "play.game",
    ]


def test_a_format_1_model_and_doc_have_their_frames_rolesets(en):
    (doc,) = DocBin().from_disk(FORMAT_1 / "tagged.spacy").get_docs(en.vocab)
    assert doc[1]._.frame_roleset == doc[1]._.frame_info.propbank == "put_off.06"


def test_the_first_part_of_a_compound_is_no_verb(en):
    assert list_lemmas(en("They sell-cars daily.")) == []


def test_a_marker_that_makes_no_listed_lemma_gives_no_frame(en):
    verb = en("They photocopied it up.")[1]._
    assert (verb.frame_lemma, verb.frame, verb.frame_roleset) == ("photocopy_up", None, None)


def test_a_sense_outside_the_lexicon_has_a_roleset_and_no_frame(en, cs):
    verb = en("She texted him.")[1]._
    assert (verb.frame_roleset, verb.frame, verb.frame_score) == ("text.01", None, None)
    assert cs("Děti se bály.")[2]._.frame_roleset is None


def test_frames_and_rolesets_agree(en):
    docs = en.pipe(sentence.text for sentence in load_seed_sentences("en"))
    verbs = [token._ for doc in docs for token in doc if token._.frame]
    assert len(verbs) > 200
    for verb in verbs:
        assert verb.frame_roleset in (verb.frame_info.rolesets or [verb.frame_info.propbank])
        assert verb.frame_candidates[0] == (verb.frame, verb.frame_score)


STILL_WRONG = ("close window", "girls face")
EVERYDAY = [
    pytest.param(
        row,
        marks=pytest.mark.xfail(
            any(s in row for s in STILL_WRONG), reason="a known weakness", strict=True
        ),
    )
    for row in (CASES / "sentences.tsv").read_text("utf-8").splitlines()[1:]
]


@pytest.mark.parametrize("row", EVERYDAY)
def test_everyday_sentences(en, cs, row):
    _, lang, text, word, expected = row.split("\t")
    doc = (en if lang == "en" else cs)(text)
    verb = doc[find_token_index(doc, text.index(word))]._
    assert (verb.frame_roleset if "." in expected else verb.frame_lemma or "-") == expected


def test_czech_without_diacritics(cs):
    for text, expected in CZECH.items():
        assert list_lemmas(cs(remove_diacritics(text))) == expected


@pytest.mark.parametrize("name", ["Tom", "Mary", "Petr"])
def test_a_first_name_is_the_actor(cs, name):
    assert ("ACT", name) in summarize_doc(cs(f"{name} kupuje auto."))[0][3]


def test_a_sense_that_the_pointers_misname_keeps_its_frame(en):
    verb = en("My sister likes this painting.")[2]._
    assert verb.frame_roleset == "like.01" and "líbit_se" in verb.frame_info.translations


def test_words_that_lack_a_space_between_them(en, cs):
    assert list_lemmas(en("Where is it?Ask the porter."))[-1] == "ask"
    assert list_lemmas(cs("Kdo je na půdě?zeptal se Petr."))[-1] == "zeptat_se"
    assert list_lemmas(en("The page example.org/a?search")) == []


def test_careless_spellings(en):
    assert list_lemmas(en("We recomend it, and they are thinkin about it.")) == [
        "recommend",
        "think",
    ]
