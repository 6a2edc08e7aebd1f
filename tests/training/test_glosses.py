"""Deriving glosses."""

import json
from collections import Counter

from helpers import write_file
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency import Frame, Lexicon, Slot
from spacy_valency.lexicon.frame import Counterpart
from spacy_valency.training.frame_statistics import select_translations
from spacy_valency.training.glosses import add_glosses


def list_glosses(lang, frames, directory=None):
    lexicon = add_glosses(Lexicon.from_frames(lang, frames), [], [directory])
    return [(frame.gloss, frame.gloss_source) for frame in lexicon]


def test_the_lexicons_gloss_beats_propbanks_and_slots_tell_frames_apart(tmp_path):
    roleset = {"id": "put.01", "name": "put: to place", "roles": [["0", "PAG", "putter"]]}
    write_file(tmp_path / "rolesets.jsonl", json.dumps(roleset))
    frames = [
        Frame("a", "put", propbank="put.01", gloss="word it"),
        Frame("b", "put", (Slot("ACT"), Slot("PAT")), propbank="put.01", frequency=1),
        Frame("c", "put", (Slot("ACT"), Slot("DIR3")), propbank="put.01", frequency=1),
    ]
    assert list_glosses("en", frames, tmp_path) == [
        ("word it", "the lexicon"),
        ("place (put something)", "PropBank"),
        ("place (put somewhere)", "PropBank"),
    ]


def test_a_czech_gloss_has_synonyms_a_translation_and_if_needed_a_pattern():
    subject, lead = Slot("ACT", forms=("1",)), (Counterpart("e", "lead"),)
    slots = subject, Slot("PAT", forms=("k+3",)), Slot("ADDR", False, ("4",))
    frames = [
        Frame("a", "vést", slots, gloss="nutit", counterparts=lead),
        Frame("b", "vést", (subject, Slot("PAT", forms=("4",))), gloss="nutit"),
        Frame("c", "vést", counterparts=lead),
        Frame("d", "vést", (subject, Slot("DIR3", forms=("*",)))),
    ]
    assert list_glosses("cs", frames) == [
        ("nutit = lead (vést někoho k něčemu)", "the lexicon"),
        ("nutit (vést něco)", "the lexicon"),
        ("lead", "CzEngVallex"),
        ("vést někam", "the slots"),
    ]


def test_an_english_gloss_is_never_a_czech_translation():
    frame = Frame("a", "dry_up", (Slot("ACT"),), translations=("vyschnout",))
    assert list_glosses("en", [frame]) == [("something dries up", "the slots")]


def test_a_few_symmetric_links_do_not_outvote_the_others():
    assert select_translations(Counter(get=1), Counter(be=36, get=1)) == ("be",)
    assert select_translations(Counter(exist=22), Counter(exist=28, be=9)) == ("exist",)


FUNCTORS = st.lists(st.sampled_from(["PAT", "LOC", "DPHR"]), max_size=2, unique=True)
WORDS = st.sampled_from([None, ("x",), ("x", "y")])


@given(st.lists(st.tuples(FUNCTORS, WORDS, st.integers(0, 50)), min_size=2, max_size=8))
def test_a_lemmas_frames_never_share_a_gloss(described):
    frames = [
        Frame(
            str(n), "go", tuple(map(Slot, ["ACT", *functors])), translations=words, frequency=uses
        )
        for n, (functors, words, uses) in enumerate(described)
    ]
    assert len({gloss for gloss, _ in list_glosses("en", frames)} - {None}) == len(frames)
