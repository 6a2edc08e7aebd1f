"""Figures for grammar, nouns and hard kinds of event, on the dev sets.

python -m benchmarks.events DATA corpus [--pipeline large]
"""

import argparse
from collections import defaultdict
from pathlib import Path

from spacy.language import Language

from recipes.english_senses import read_jsonl
from recipes.propbank import add_propositions
from spacy_valency import event_rows
from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.corpus.gold import read_set
from spacy_valency.corpus.sentence import Sentence
from spacy_valency.corpus.tokenizing import project_onto_spacy_tokens
from spacy_valency.lexicon.lexicon import load_lexicon
from spacy_valency.pipeline.component import get_frame_component
from spacy_valency.pipeline.loading import open_pipeline
from spacy_valency.util.files import read_lines

from .quality import format_accuracy, print_metrics, score_sentences

TREEBANKS = {"en": "ud/en_ewt-ud-dev.conllu.gz", "cs": "ud/cs_fictree-ud-dev.conllu.gz"}
GRAMMAR = ("verb_groups_right", "formemes_right", "argument_lemmas_right")


def read_universal(data: Path, nlp: Language) -> list[Sentence]:
    """Return the language's UD dev set, the English one with PropBank's nouns."""
    rows = {row["id"]: row for row in read_jsonl(data / "propbank/ewt-dev.jsonl.xz")}
    sentences = [sentence for (sentence,) in read_conllu(data / TREEBANKS[nlp.lang], nlp.lang)]
    for sentence in sentences:
        if len(rows.get(sentence.id, {}).get("words", ())) == len(sentence.words):
            add_propositions(
                sentence, rows[sentence.id], load_lexicon(get_frame_component(nlp).files)
            )
    return [project_onto_spacy_tokens([sentence])[0] for sentence in sentences]


def print_kind_accuracy(nlp: Language, verbose: bool) -> None:
    correct = defaultdict(list)
    for line in read_lines(Path(__file__).with_name("event_kinds.tsv")):
        kind, lang, text, lemma, *cells = [*line.split("\t"), "", "", ""][
            : max(line.count("\t") + 1, 4)
        ]
        if lang != nlp.lang:
            continue
        rows = [row for row in event_rows(nlp(text), all_columns=True) if row["lemma"] == lemma]
        expected = dict(cell.split("=") for cell in cells)
        found = {name: str(rows[0].get(name)) for name in expected} if rows else None
        correct[kind].append(found == (expected or None))
        if verbose and not correct[kind][-1]:
            print(f"    {text} {found}")
    for kind, results in correct.items():
        print(f"{nlp.lang} {kind}: {format_accuracy(results)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--langs", nargs="+", default=["en", "cs"])
    parser.add_argument("--pipeline", help="in place of the default model")
    parser.add_argument("--verbose", action="store_true", help="list the sentences that fail")
    options = parser.parse_args()
    for lang in options.langs:
        nlp = open_pipeline(options.pipeline, lang, nouns=True)
        universal = score_sentences(nlp, read_universal(options.data, nlp))
        news = score_sentences(nlp, read_set(options.corpus / "main", lang, "dev"))
        print_metrics(f"{lang} UD dev", universal, *GRAMMAR)
        print_metrics(f"{lang} section 24", news, "labelled_f1", "argument_f1", "implied_f1")
        if lang == "en":
            print_metrics("en UD dev", universal, "noun_f1", "noun_role_f1", "noun_argument_f1")
        else:
            print_metrics("cs UD dev", universal, "personal_subject_f1")
            print_metrics("cs section 24", news, "subject_f1", "noun_f1", "noun_argument_f1")
        print_kind_accuracy(nlp, options.verbose)


if __name__ == "__main__":
    main()
