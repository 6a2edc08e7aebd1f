"""A pair's table, and the papers' use of a translation."""

import gzip
import json

import numpy as np
import pytest
import spacy
from helpers import CONFIGS, FIXTURES, list_frames, run_cli

from spacy_valency import ParallelTagger
from spacy_valency.parallel.alignment_model import ARRAYS, COUNTS
from spacy_valency.parallel.mapping import CUES, FEATURES
from spacy_valency.parallel.training.reranker_training import Choice, _fit_weights
from spacy_valency.util.arrays import from_npz, to_npz
from spacy_valency.util.storage import ModelFiles


def list_candidates(doc):
    return [token._.frame_candidates for token in doc]


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["aligned-lemma", "lexicon-mapping"])
def test_the_papers_settings(train, corpus, tmp_path, setting):
    run_cli("train-parallel", CONFIGS / "parallel.cfg", corpus, "-o", tmp_path / "table")
    lexicon = "--lexicon", FIXTURES / "lexicon"
    nlp, alone = (
        spacy.load(train("paper", *lexicon, *more)) for more in (["--parallel", setting], [])
    )
    tagger = ParallelTagger(
        nlp, spacy.load(train("paper", lang="cs")), table=tmp_path / "table", joint=False
    )
    text = "The baker ran the school."
    assert list_candidates(nlp(text)) == list_candidates(alone(text))
    correct, wrong = (tagger(text, f"Pekař {verb} školu.", "2-1")[0] for verb in ("vedl", "běžel"))
    assert list_frames(correct) == ["sample-run-pat"]
    assert (
        dict(list_candidates(correct)[2])["sample-run-dir3"]
        < dict(list_candidates(wrong)[2])["sample-run-dir3"]
    )
    assert tagger(text, "Pekař vedl školu.")[0][2]._.frame_aligned == 1


@pytest.mark.slow
def test_the_choice_is_learnt_on_the_dev_set(train, corpus, tmp_path):
    arguments = "train-parallel", CONFIGS / "parallel.cfg", corpus, "-o"
    run_cli(*arguments, tmp_path / "set")
    run_cli(
        *arguments, tmp_path / "learnt", "--pipelines", train("paper"), train("paper", lang="cs")
    )
    start, learnt = (
        ModelFiles.read(tmp_path / name).meta["weights"][0] for name in ("set", "learnt")
    )
    assert learnt != start and learnt.keys() == {*FEATURES, "smoothing"}


def test_a_cue_that_tells_the_frame_gains_weight_and_one_that_misleads_loses_it():
    features = np.zeros((2, len(FEATURES)))
    features[0, FEATURES.index("word")] = features[1, FEATURES.index("object")] = 1
    weights = _fit_weights([Choice(features, 0)] * 200, {"word": 0.2, "object": 0.2, "frame": 0.2})
    assert weights["word"] > 0.8 and weights["object"] < -0.4 and weights["frame"] == 0.2


def test_a_table_of_format_1_still_links(en, cs, corpus, tmp_path):
    run_cli("train-parallel", CONFIGS / "parallel.cfg", corpus, "-o", tmp_path / "new")
    files = ModelFiles.read(tmp_path / "new")
    arrays = {
        k: v for k, v in from_npz(files[ARRAYS]).items() if not k.startswith(("root", "verbal"))
    }
    tables = json.loads(gzip.decompress(files[COUNTS]))
    tables["sides"] = [
        {"totals": counts["totals"], "counts": {cue: counts["counts"][cue] for cue in CUES}}
        for counts in tables["sides"]
    ]
    stored = {ARRAYS: to_npz(**arrays), COUNTS: gzip.compress(json.dumps(tables).encode())}
    ModelFiles.pack({k: files.meta[k] for k in ("langs", "weights")}, stored).write(
        tmp_path / "old"
    )
    tagger = ParallelTagger(en, cs, table=tmp_path / "old")
    assert tagger("The baker ran the school.", "Pekař vedl školu.")[0][2]._.frame_aligned == 1
