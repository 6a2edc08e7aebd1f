"""What `adapt` learns, what it forgets, and how long it takes.

    python benchmarks/adapt.py corpus --only pairs curve restore

`corpus` holds the converted `main` (PCEDT). The learning curve needs the corpus `speech` and the
pipeline that `unseen_domain.sh` writes.
"""

import argparse
import io
import json
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language

from spacy_valency.adapt.job import AdaptJob
from spacy_valency.corpus.gold import read_set
from spacy_valency.corpus.sentence import Sentence
from spacy_valency.evaluation.sentence_scores import compute_metrics, score_sentence
from spacy_valency.lexicon.lexicon import load_lexicon
from spacy_valency.neural.export.model_files import export_network, restore_network
from spacy_valency.neural.runtime.inventory import Inventory
from spacy_valency.pipeline.component import get_frame_component
from spacy_valency.pipeline.loading import open_pipeline
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.training.predicate_alignment import align_predicates
from spacy_valency.util.storage import ModelFiles, load_bundled

PARTS = ("restore", "pairs", "curve")
CURVE = (100, 500, 2000)
_POOL_SENTENCES = 10_000


@dataclass
class Case:
    lang: str
    lemma: str
    frame: str
    sentences: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def read_cases() -> list[Case]:
    cases = []
    for line in Path(__file__).with_name("adapt_cases.txt").read_text("utf-8").splitlines():
        if line[0] == "=":
            cases.append(Case(*line.split()[1:]))
        elif line[0] != "#":
            cases[-1].sentences[line[0]].append(line[2:])
    return cases


def remove_brackets(sentence: str) -> tuple[str, int]:
    return re.sub(r"[][]", "", sentence), sentence.index("[")


def predict_frame(nlp: Language, sentence: str) -> str | None:
    text, start = remove_brackets(sentence)
    return next(token._.frame for token in nlp(text) if token.idx == start)


def adapt_model(
    records: list[dict], lang: str, settings: list[str], pipeline: str | None = None
) -> tuple[Language, float]:
    with tempfile.TemporaryDirectory() as directory, redirect_stdout(io.StringIO()):
        gold, output, start = (
            Path(directory, "gold.jsonl"),
            Path(directory, "out"),
            time.perf_counter(),
        )
        gold.write_text("\n".join(map(json.dumps, records)))
        AdaptJob([gold], lang, pipeline, overrides=settings).run().to_disk(output)
        return spacy.load(output), time.perf_counter() - start


def score_pipeline(nlp: Language, gold: Sequence[Sentence]) -> dict[str, Any]:
    lexicon = load_lexicon(get_frame_component(nlp).files)
    return compute_metrics(
        [score_sentence(s, doc, lexicon) for s, doc in zip(gold, nlp.pipe(s.text for s in gold))]
    )


def score_on_news(nlp: Language, news: Sequence[Sentence]) -> str:
    news_scores = score_pipeline(nlp, news)
    names = ("labelled_f1", "argument_f1", "calibration_error")
    return "section 24: " + ", ".join(f"{name} {news_scores[name]:.2f}" for name in names)


def check_restoring(lang: str, news: Sequence[Sentence]) -> None:
    settings, files = export_network(restore_network(load_bundled(lang)))
    nlps = (
        open_pipeline(None, lang),
        assemble_pipeline(ModelFiles.pack(load_bundled(lang).meta | settings, files)),
    )
    old, new = ([t._.frame for doc in n.pipe(s.text for s in news) for t in doc] for n in nlps)
    kept = [a == b for a, b in zip(old, new) if a or b]
    print(f"{lang} restored and exported: {sum(kept)} of {len(kept)} frames are kept")


def run_cases(lang: str, news: Sequence[Sentence], options: argparse.Namespace) -> None:
    start, cases = open_pipeline(None, lang), [case for case in read_cases() if case.lang == lang]
    print(f"{lang} bundled; {score_on_news(start, news)}")
    for pair in list(zip(cases[::2], cases[1::2]))[: options.pairs]:
        records = [
            {"text": text, "verbs": [{"start": at, "lemma": case.lemma, "frame": case.frame}]}
            for case in pair
            for text, at in map(remove_brackets, case.sentences["+"])
        ]
        nlp, seconds = adapt_model(records, lang, options.set)
        for case in pair:
            counts, wrong = [], []
            for symbol, name in [("+", "taught"), ("?", "carried over"), ("!", "kept")]:
                case_sentences = case.sentences[symbol]
                expected = [
                    predict_frame(start, s) if symbol == "!" else case.frame for s in case_sentences
                ]
                missed = [
                    s
                    for s, frame in zip(case_sentences, expected)
                    if predict_frame(nlp, s) != frame
                ]
                counts += [
                    f"{name} {len(case_sentences) - len(missed)}/{len(case_sentences)}"
                ] * bool(case_sentences)
                wrong += missed
            print(f"  {case.lemma}: {', '.join(counts)}", *wrong, sep=" | ")
        print(f"  {seconds:.0f} s; {score_on_news(nlp, news)}", flush=True)


def select_uncertain_verbs(nlp: Language, sentences: Sequence[Sentence]) -> list[dict]:
    """Return the gold of each verb alone, as a review has it, lowest predicted score first."""
    files = get_frame_component(nlp).files
    lexicon, scored = load_lexicon(files), []
    gold = align_predicates(sentences, lexicon, Inventory.read(files).rules)
    for sentence, doc in zip(gold, nlp.pipe(sentence.text for sentence in gold)):
        scores = {verb.idx: verb._.frame_score or 0 for verb in doc._.frame_verbs}
        for verb in sentence.verbs:
            if (start := sentence.words[verb.token].start) in scores and verb.frame in lexicon:
                record = {"text": sentence.text, "verbs": [{"start": start, "frame": verb.frame}]}
                scored.append((scores[start], record))
    return [record for _, record in sorted(scored, key=itemgetter(0))]


def print_learning_curve(news: Sequence[Sentence], options: argparse.Namespace) -> None:
    """Review speech for a model that never saw any, and score other recordings."""
    start = open_pipeline(options.unseen, "cs")
    pool, test = (read_set(options.corpus / "speech", "cs", split) for split in ("train", "dev"))
    records = select_uncertain_verbs(start, pool[:_POOL_SENTENCES])
    for size in (0, *options.sizes):
        nlp, seconds = (
            adapt_model(records[:size], "cs", options.set, options.unseen) if size else (start, 0)
        )
        test_scores = score_pipeline(nlp, test)
        figures = f"correct frames {test_scores['frames_right']:.2f}"
        figures += f", ECE {test_scores['calibration_error']:.2f}"
        print(f"{size} verbs: {figures}; {seconds:.0f} s; {score_on_news(nlp, news)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--langs", nargs="+", default=["en", "cs"])
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--sizes", nargs="+", type=int, default=CURVE)
    parser.add_argument("--set", nargs="+", default=[], help="settings for adapt")
    parser.add_argument("--unseen", default="training/no-speech")
    options = parser.parse_args()
    torch.set_num_threads(1)
    for lang in options.langs:
        news = read_set(options.corpus / "main", lang, "dev")
        if "restore" in options.only:
            check_restoring(lang, news)
        if "pairs" in options.only:
            run_cases(lang, news, options)
        if "curve" in options.only and lang == "cs":
            print_learning_curve(news, options)


if __name__ == "__main__":
    main()
