"""Tagging with a translation."""

import pytest
from helpers import create_pipeline, find_verb
from spacy.language import Language

from spacy_valency import ParallelTagger, ValencyError

ENGLISH, CZECH = "The bank considered the plan carefully.", "Banka ten plán pečlivě zvážila."


LONG = (
    "The government said that it would raise the taxes.",
    "Vláda uvedla, že příští rok zvýší daně.",
)


@pytest.fixture(scope="module")
def tagger(en, cs):
    return ParallelTagger(en, cs)


def list_candidates(doc):
    return [token._.frame_candidates for token in doc]


def test_verbs_tell_their_counterparts_in_either_order(tagger, en, cs):
    for a, b in (tagger(ENGLISH, CZECH), ParallelTagger(cs, en)(CZECH, ENGLISH)[::-1]):
        assert (b[a[2]._.frame_aligned].text, a[b[4]._.frame_aligned].text) == (
            "zvážila",
            "considered",
        )


def test_the_translation_decides_the_frame(tagger):
    english = "The manager left the company."
    chosen = [
        tagger(english, czech)[0][2]._.frame_candidates
        for czech in ("Manažer společnost opustil.", "Manažer společnost nechal.")
    ]
    frame = chosen[0][0][0]
    assert dict(chosen[0])[frame] > dict(chosen[1])[frame] + 0.05


def test_a_translation_corrects_the_frame(tagger, en):
    text = "The fund declined."
    assert en(text)[2]._.frame_info.propbank == "decline.01"
    assert tagger(text, "Fond odmítl.")[0][2]._.frame_info.propbank == "decline.02"


@pytest.mark.parametrize("other", ["", "Včera v Praze na nádraží pršelo a děti si hrály doma."])
def test_no_matching_translation_means_the_monolingual_choice(tagger, en, other):
    doc, _ = tagger(LONG[0], other)
    assert list_candidates(doc) == list_candidates(en(LONG[0]))
    assert not any(token._.frame_aligned is not None for token in doc)


@pytest.mark.parametrize("alignment", ["0-0 2-3", [(2, 3)]])
def test_the_users_alignment_is_used(tagger, alignment):
    assert tagger(ENGLISH, CZECH, alignment)[0][2]._.frame_aligned == 3


def test_a_function_may_translate(en, cs):
    ((a, b),) = ParallelTagger(en, cs, translate={ENGLISH: CZECH}.get).pipe([ENGLISH])
    assert (b.text, a[2]._.frame_aligned) == (CZECH, 4)


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (LONG[::-1], "swapped"),
        ((ENGLISH, CZECH, "2-9"), "out of range"),
        ((ENGLISH, CZECH, [(-1, 0)]), "out of range"),
        ((ENGLISH, CZECH, "two"), "Pharaoh"),
        (ENGLISH, "expected"),
    ],
)
def test_a_bad_pair_is_named(tagger, pair, message):
    with pytest.raises(ValencyError, match=f"pair 2: .*{message}"):
        list(tagger.pipe([LONG, pair]))


def test_a_pair_of_languages_without_a_table(en):
    with pytest.raises(ValencyError, match="train-parallel"):
        ParallelTagger(en, en)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([("Prodala auto.", "She sold the car.")], "swapped"),
        ([["She left.", "He came."], ["Odešla.", "Přišel."]], "one language"),
        ([{"source": ENGLISH, "target": CZECH}], "needs the keys 'en' and 'cs'"),
    ],
)
def test_what_is_no_pair_is_refused(tagger, pairs, message):
    with pytest.raises(ValencyError, match=message):
        list(tagger.pipe(pairs))


def test_a_dict_goes_by_its_languages(tagger):
    ((a, b),) = tagger.pipe([{"ces": CZECH, "en-US": ENGLISH}])
    assert (a.text, b.text) == (ENGLISH, CZECH)


def test_later_components_see_the_joint_choice(cs):
    @Language.component("note_links")
    def record_links(doc):
        doc.user_data["links"] = [token._.frame_aligned for token in doc if token._.frame]
        return doc

    nlp = create_pipeline("en")
    nlp.add_pipe("note_links")
    assert ParallelTagger(nlp, cs)(ENGLISH, CZECH)[0].user_data["links"] == [4]


@pytest.mark.parametrize(
    ("english", "czech", "verb", "counterpart"),
    [
        ("My sister likes old films.", "Moje sestra má ráda staré filmy.", "likes", "má"),
        ("We got rid of the old piano.", "Zbavili jsme se starého klavíru.", "got", "Zbavili"),
        (
            "They read the rules approved by the board.",
            "Četli pravidla schválená radou.",
            "approved",
            "schválená",
        ),
        (
            "Eva sold the car and Tom sold the house.",
            "Tom prodal dům a Eva prodala auto.",
            "sold",
            "prodala",
        ),
    ],
)
def test_idioms_participles_and_another_order(tagger, english, czech, verb, counterpart):
    a, b = tagger(english, czech)
    assert b[find_verb(a, verb).frame_aligned].text == counterpart
