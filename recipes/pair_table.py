"""The stage that learns the English-Czech table, for the calibrated students.

The links' weights come from the even-numbered lines of people's alignments, counted from 0, which
leaves the others for scoring.
"""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.tokens import Doc

from spacy_valency.corpus.gold import extract_gold, extract_words
from spacy_valency.corpus.sentence import Sentence
from spacy_valency.lexicon.lexicon import load_lexicon
from spacy_valency.parallel.aligner import Aligner, sum_weighted
from spacy_valency.parallel.candidates import add_competitor_features
from spacy_valency.parallel.links import parse_links
from spacy_valency.parallel.training.alignment_training import MODEL_LABELLED, train_table
from spacy_valency.parallel.training.association import Association
from spacy_valency.parallel.training.job import read_initial_weights, read_split_pairs
from spacy_valency.parallel.training.reranker_training import collect_choices, fit_reranker
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.util.files import read_lines
from spacy_valency.util.storage import ModelFiles

from .workspace import LANGUAGES, Workspace

CONFIG = Path(__file__).parents[1] / "configs" / "parallel.cfg"


def read_rows(data: Path, name: str) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(data / "parallel" / f"{name}.tsv.xz")]


def label_texts(nlp: Language, texts: Iterable[str | Doc]) -> list[Sentence]:
    sentences = (
        extract_gold(doc) or Sentence("", "", doc.text, extract_words(doc))
        for doc in nlp.pipe(texts)
    )
    return [replace(sentence, id=MODEL_LABELLED) for sentence in sentences]


def fit_links(
    association: Association, nlps: Sequence[Language], rows: Sequence[Sequence[str]]
) -> list[dict[str, float]]:
    first, second = (
        association.build_input(label_texts(nlp, (Doc(nlp.vocab, row[n].split()) for row in rows)))
        for n, nlp in enumerate(nlps)
    )
    gold_links = {
        (first.starts[n] + i - 1, second.starts[n] + j - 1)
        for n, row in enumerate(rows)
        for i, j in parse_links(" ".join(row[2:]), f"pair {n}")
    }
    candidates = Aligner(association.arrays, []).find_candidates(first, second)
    labels = [
        link in gold_links for link in zip(candidates.source_indices, candidates.target_indices)
    ]

    def fit_weights(features: dict[str, np.ndarray]) -> dict[str, float]:
        model = LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=5000)
        model.fit(np.column_stack(list(features.values())), labels)
        return dict(zip(features, model.coef_[0].round(4).tolist()))

    weights = fit_weights(candidates.features)
    return [
        weights,
        fit_weights(
            add_competitor_features(candidates, sum_weighted(candidates.features, weights))
        ),
    ]


def build_pair_table(workspace: Workspace) -> None:
    data, config = workspace.data, workspace.read_config("data")
    paths = {
        size: [workspace.output / lang / "calibrated" / size for lang in LANGUAGES]
        for size in ("fast", "fold")
    }

    def write_table(_: int) -> None:
        models = {size: list(map(ModelFiles.read, paths[size])) for size in paths}
        nlps, folds = (list(map(assemble_pipeline, models[size])) for size in paths)
        aligned = read_rows(data, "gold-alignment")
        excluded = {"".join(row[0].split()) for row in aligned}
        rows = [
            row for name, step in config["pairs"].items() for row in read_rows(data, name)[::step]
        ]
        rows = [row for row in rows if "".join(row[0].split()) not in excluded]
        everyday = list(
            zip(*(label_texts(nlp, (row[n] for row in rows)) for n, nlp in enumerate(nlps)))
        )
        treebank, dev = (
            read_split_pairs(workspace.corpus / "main", LANGUAGES, s) for s in ("train", "dev")
        )
        early = [pair for pair in treebank if pair[0].id < config["data"]["late_from"]]
        association, lexicons = (
            Association([*treebank, *everyday]),
            list(map(load_lexicon, models["fast"])),
        )
        settings = (
            lexicons,
            read_initial_weights(CONFIG, LANGUAGES),
            fit_links(association, nlps, aligned[::2]),
        )
        table = train_table(association, *settings)
        # Neither the student `fold` nor this table has seen the late sections.
        fold_table = train_table(Association([*early, *everyday]), *settings)
        choices = (
            collect_choices(table, nlps, dev),
            collect_choices(fold_table, folds, treebank[len(early) :]),
        )
        fit_reranker(table, [[*a, *b] for a, b in zip(*choices)]).write(workspace.output / "en-cs")

    inputs = [*paths["fast"], *paths["fold"], data / "parallel", workspace.corpus / "main", CONFIG]
    workspace.run("en-cs", inputs, config["pairs"], write_table)
    shutil.copytree(workspace.output / "en-cs", workspace.package / "en-cs", dirs_exist_ok=True)
