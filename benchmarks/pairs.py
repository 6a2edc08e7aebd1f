"""What a translation is worth: verb links, and the gain in frames on text that nothing learnt from.

python benchmarks/pairs.py corpus/main gold-alignment.tsv.xz
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_valency import Lexicon, ParallelTagger
from spacy_valency.corpus.sentence import Sentence
from spacy_valency.evaluation.bootstrap import compute_p_value
from spacy_valency.evaluation.sentence_scores import compute_metrics, score_sentence
from spacy_valency.parallel.alignment_model import PairTable, load_table_files
from spacy_valency.parallel.links import parse_links
from spacy_valency.parallel.training.job import read_initial_weights, read_split_pairs
from spacy_valency.parallel.training.reranker_training import replace_weights, train_reranker
from spacy_valency.pipeline.loading import open_pipeline
from spacy_valency.util.files import read_lines
from spacy_valency.util.storage import ModelFiles

LANGS, FOLDS = ["en", "cs"], 5
CONFIG = Path(__file__).parents[1] / "configs" / "parallel.cfg"


def score_verb_links(
    nlps: Sequence[Language], files: ModelFiles, rows: Sequence[Sequence[str]]
) -> None:
    counts: Counter[str] = Counter()
    pairs = ([Doc(nlp.vocab, text.split()) for nlp, text in zip(nlps, row)] for row in rows)
    for (doc, _), row in zip(ParallelTagger(*nlps, table=PairTable(files)).pipe(pairs), rows):
        required, allowed = (parse_links(" ".join(row[2:end]), "a pair") for end in (3, 4))
        for token in (token for token in doc if token._.frame_lemma):
            aligned = token._.frame_aligned
            link = token.i + 1, None if aligned is None else aligned + 1
            counts.update(made=aligned is not None, right=link in allowed, found=link in required)
            counts.update(sure=any(i == link[0] for i, _ in required))
    precision, recall = counts["right"] / counts["made"], counts["found"] / counts["sure"]
    f1 = 2 * precision * recall / (precision + recall)
    print(f"Verb links: precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}")


def cross_validate(
    nlps: Sequence[Language], files: ModelFiles, pairs: Sequence[tuple[Sentence, Sentence]]
) -> None:
    """Each fold is a run of whole articles, and its weights start afresh from the config's."""
    start = replace_weights(files, read_initial_weights(CONFIG, LANGS))
    true, shuffled, size = [], [], -(-len(pairs) // FOLDS)
    for first in range(0, len(pairs), size):
        learnt = train_reranker(start, nlps, [*pairs[:first], *pairs[first + size :]])
        tagger = ParallelTagger(*nlps, table=PairTable(learnt))
        texts = [(a.text, b.text) for a, b in pairs[first : first + size]]
        true += tagger.pipe(texts)
        shuffled_pairs = random.Random(first).sample(pairs, len(texts))
        english = tagger.pipe(
            (pair[0], other[1].text) for pair, other in zip(texts, shuffled_pairs)
        )
        czech = tagger.pipe((other[0].text, pair[1]) for pair, other in zip(texts, shuffled_pairs))
        shuffled += [(a[0], b[1]) for a, b in zip(english, czech)]
    for n, nlp in enumerate(nlps):
        gold, lexicon = [pair[n] for pair in pairs], Lexicon.load(LANGS[n])
        tagged = [
            nlp.pipe(s.text for s in gold),
            *([p[n] for p in text_pairs] for text_pairs in (true, shuffled)),
        ]
        scored = [[score_sentence(*item, lexicon) for item in zip(gold, docs)] for docs in tagged]
        alone, paired, wrong = (compute_metrics(run_scores)["labelled_f1"] for run_scores in scored)
        probability = compute_p_value(scored[1], scored[0], "labelled_f1")
        print(
            f"{LANGS[n]} labelled F1 {alone:.2f}; with its translation {paired - alone:+.2f} "
            f"(p {probability:.3f}); with another sentence's {wrong - alone:+.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("alignments", type=Path, help="of which the odd lines, from 0, are scored")
    parser.add_argument("--table", type=Path, help="in place of the bundled one")
    options = parser.parse_args()
    nlps, files = (
        [open_pipeline(None, lang) for lang in LANGS],
        load_table_files(LANGS, options.table),
    )
    rows = [line.split("\t") for line in read_lines(options.alignments)][1::2]
    # The file has a pair whose languages are swapped, which tagging refuses.
    score_verb_links(nlps, files, [row for row in rows if row[0].isascii() or not row[1].isascii()])
    cross_validate(nlps, files, read_split_pairs(options.corpus, LANGS, "dev"))


if __name__ == "__main__":
    main()
