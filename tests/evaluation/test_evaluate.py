"""`evaluate`."""

import json

import pytest
from helpers import SHARED, assert_refused, make_conllu, needs_shared, run_cli, write_file


@pytest.mark.slow
def test_evaluate_compares_pipelines_and_lists_errors(train, corpus, tmp_path):
    paper, output = str(train("paper")), tmp_path / "figures.json"
    table = run_cli("evaluate", corpus / "en" / "train", "-p", "bundled", "-p", paper, "-o", output)
    systems = json.loads(output.read_text())["systems"]
    assert list(systems) == ["most frequent frame", "bundled", paper] and "lab. F1" in table
    assert systems[paper]["p_no_gain_over"]["bundled"] == 0
    assert "run" in dict(systems["bundled"]["errors_by_lemma"])
    assert systems["bundled"]["errors_by_frames"][0][1].startswith("sample-")


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("lang", ["en", "cs"])
def test_the_bundled_models_hold_their_level_on_section_24(lang):
    files = sorted((SHARED / "pcedt").glob("wsj_24*"))
    report = json.loads(run_cli("evaluate", *files, "-l", lang, "--json"))["systems"]["bundled"]
    assert report["labelled_f1"] > 87 and report["argument_f1"] > 84
    assert report["calibration_error"] < 3


def test_translations_must_be_of_the_same_text(here):
    texts = {
        "en": "The government said/Frame=a that it would raise the taxes",
        "cs": "Vláda uvedla/Frame=b , že zvýší daně",
        "other": "Včera v Praze na nádraží pršelo/Frame=c a děti si hrály doma",
    }
    for name, text in texts.items():
        write_file(here / f"{name}.conllu", "# sent_id = 1\n" + make_conllu(text))
    assert "+ translation" in run_cli("evaluate", "en.conllu", "--translations", "cs.conllu")
    assert_refused("of another text", "evaluate", "en.conllu", "--translations", "other.conllu")
