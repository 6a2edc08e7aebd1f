"""`adapt`."""

import re

import pytest
import spacy
from helpers import assert_refused, list_frames, make_conllu, run_cli, summarize_doc, write_file
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency import Lexicon
from spacy_valency.adapt.correction_reader import read_corrections
from spacy_valency.adapt.corrections import (
    AnnotatedPredicate,
    describe_new_labels,
    normalize_corrections,
    to_training_sentence,
)
from spacy_valency.adapt.step_size import StepSizeTrial, split_gold
from spacy_valency.corpus.sentence import GoldVerb, make_sentence
from spacy_valency.util.storage import load_bundled

SHORT_TRAINING = [f"--set=rehearsal.{name}=1" for name in ("general", "variants", "contrasts")]
SHORT_TRAINING += ["--set=training.least_steps=60", "-p", "fast", "-o", "out"]


def read_annotations(path, nlp):
    annotated = normalize_corrections(read_corrections([path], "en", "utf-8"), nlp)
    return [
        (m.form, m.gold.lemma, m.gold.frame, m.find_mismatched_fields(m.before)) for m in annotated
    ]


@pytest.mark.parametrize("suffix", ["conllu", "jsonl"])
def test_corrected_output_is_read(here, en, suffix):
    file, old = here / f"gold.{suffix}", en("We killed the server.")[1]._.frame
    run_cli("tag", "We killed the server. She left.", "-o", file)
    write_file(file, file.read_text().replace(old, "mine"))
    first, second = read_annotations(file, en)
    assert first == ("killed", "kill", "mine", ["frame"]) and second[::3] == ("left", [])


def test_what_is_not_annotated_is_unknown(here, en):
    file = write_file(here / "a.conllu", make_conllu("We came , saw/Frame=a and left/Frame=- ."))
    assert read_annotations(file, en) == [
        ("saw", "see", "a", ["frame"]),
        ("left", "", "-", ["verb"]),
    ]
    sentence = to_training_sentence(read_corrections([file], "en", "utf-8")[0])
    assert sentence.ignored_tokens == [0, 1, 2, 4, 6] and [v.has_args for v in sentence.verbs] == [
        False
    ]


def test_of_a_frame_and_lemma_that_disagree_the_changed_one_wins(here, en):
    frame_id = en("They gave it")[1]._.frame
    lines = [
        f"They gave/Frame={frame_id}|FrameLemma=gift it",
        "They ran/Frame=ev-w1469f1|FrameLemma=run it",
    ]
    annotations = read_annotations(write_file(here / "a.conllu", make_conllu(*lines)), en)
    assert [mark[1:3] for mark in annotations] == [("gift", ""), ("give_up", "ev-w1469f1")]


def test_an_id_that_is_nearly_known_is_pointed_out(here, en):
    file = write_file(
        here / "a.conllu", make_conllu("We gave/Frame=ev-w1469fl|FrameArgs=ACTT:1 up")
    )
    lines = list(
        describe_new_labels(
            normalize_corrections(read_corrections([file], "en", "utf-8"), en), load_bundled("en")
        )
    )
    assert "ev-w1469f1" in lines[0] and "ACT" in lines[1].partition("nearly")[2]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "We left.", "no .conllu or .jsonl"),
        ("a.conllu", make_conllu("We left"), "no word is marked"),
        ("a.conllu", make_conllu("We left/Frame=a|FrameArgs=ACT:7"), "line 1.*FrameArgs"),
        (
            "a.conllu",
            make_conllu("go/Frame=a|FrameLemma=go", "run/Frame=a|FrameLemma=run"),
            "line 3",
        ),
        ("a.jsonl", '{"text": "We left."', "line 1: not a record"),
        ("a.jsonl", '{"text": "We left.", "verbs": [{"text": "came"}]}', "no words fit"),
    ],
)
def test_bad_gold(stored, name, text, message):
    assert_refused(message, "adapt", write_file(stored / name, text), *SHORT_TRAINING)
    assert not (stored / "out").exists()


def test_a_linear_model_cannot_be_adapted(stored):
    assert_refused("no network", "adapt", "plays.conllu", "-p", "paper", "-o", "out")


@pytest.mark.slow
def test_a_long_sentence_is_learned_and_reported(stored):
    sentence = "so " * 120 + "Eva plays/Frame=play.own|FrameGloss=for%20fun golf"
    printed = run_cli(
        "adapt", write_file(stored / "a.conllu", make_conllu(sentence)), *SHORT_TRAINING
    )
    assert "Learnt 1 of 1" in printed and re.search(r"changed: \d+ of \d+ in the gold", printed)
    assert Lexicon.load("out")["play.own"].gloss == "for fun"


@pytest.mark.slow
def test_a_correction_that_is_not_learnt_is_named(stored):
    gold = make_conllu(
        "Ben plays/Frame=play.game violin", *["Ben plays/Frame=play.music violin"] * 5
    )
    printed = run_cli("adapt", write_file(stored / "a.conllu", gold), *SHORT_TRAINING)
    assert re.search("Not learnt:\n.*line 1: 'plays' is play.game, but gets play.music", printed)


@given(st.lists(st.integers(0, 12)), st.floats(0, 1), st.integers(0, 3))
def test_no_text_is_both_held_out_and_trained_on(numbers, fraction, seed):
    annotated = [
        AnnotatedPredicate(make_sentence([str(n)], "en"), GoldVerb(0, "be"), None) for n in numbers
    ]
    parts = split_gold(annotated, fraction, seed)
    training, held_out = ({item.sentence.text for item in part} for part in parts)
    assert training.isdisjoint(held_out) and sum(map(len, parts)) == len(numbers)
    assert len(held_out) == int(fraction * len(set(numbers)))


@pytest.mark.parametrize("start_count", [6, 7, 8])
def test_the_best_step_size_is_chosen_and_a_loss_is_reported(start_count):
    trial = StepSizeTrial(10, start_count, {0.25: 7, 0.5: 7, 1.0: 5})
    assert trial.step_size == 0.5
    assert ("is worse" in trial.describe()) == (start_count == 8)


@pytest.mark.slow
def test_a_large_gold_chooses_its_step_size_on_held_out_sentences(stored):
    gold = make_conllu(*(f"Ben plays/Frame=play.own violin {n}" for n in range(50)))
    arguments = "adapt", write_file(stored / "a.conllu", gold), *SHORT_TRAINING
    printed = run_cli(*arguments, "--set=step_size.candidates=[0.001, 1.0]")
    assert (
        "Of 10 held-out verbs, 0 were correct before, and 10 with the best step size, 1." in printed
    )
    printed = run_cli(*arguments, "--set=step_size.candidates=[0.001]")
    assert "Learnt 0 of 50" in printed and "and 0 with the best step size, 0.001." in printed


@pytest.mark.slow
def test_the_bundled_model_learns_and_does_not_forget(here, en):
    kill, yeet = "/Frame=stop|FrameLemma=kill", "/Frame=hurl|FrameLemma=yeet"
    gold = make_conllu(
        f"We killed{kill} the server .",
        f"She kills{kill} the process .",
        f"You should kill{kill} the program .",
        f"They are killing{kill} the database .",
        f"He yeeted{yeet} the ball .",
        f"They yeet{yeet} old chairs .",
        "She drove/FrameArgs=ACT:1,DIR2:4 to Prague .",
        "We hired a disciplined/Frame=- team and it won/Frame=- .",
    )
    assert "Not learnt" not in run_cli(
        "adapt",
        write_file(here / "a.conllu", gold),
        "-l",
        "en",
        "-o",
        "out",
        "--set",
        "training.least_steps=200",
        "--set",
        "rehearsal.general=16",
    )
    nlp = spacy.load("out")
    assert list_frames(nlp("The admin has killed the servers. Anna yeets a bottle.")) == [
        "stop",
        "hurl",
    ]
    assert ("DIR2", "Prague") in summarize_doc(nlp("She drove to Prague."))[0][3]
    for text in ("Gunmen killed two policemen.", "The bank cut its rates and won the case."):
        assert summarize_doc(nlp(text)) == summarize_doc(en(text))
    assert b"server" not in (here / "out" / "vocab" / "strings.json").read_bytes()


def test_a_changed_roleset_beats_its_frame(here, en):
    file = here / "gold.conllu"
    run_cli("tag", "She runs a shop.", "-o", file)
    write_file(file, file.read_text().replace("run.01", "run.02"))
    assert read_annotations(file, en) == [("runs", "run", "", ["roleset"])]
