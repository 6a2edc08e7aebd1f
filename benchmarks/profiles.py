"""How well a profile from our tags agrees with the gold, and what it costs on a large corpus.

python -m benchmarks.profiles corpus [--words 10000000]
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from spacy_valency import build_profile
from spacy_valency.corpus.gold import read_set
from spacy_valency.corpus.sentence import Sentence
from spacy_valency.lexicon.frame import PARTICIPANTS
from spacy_valency.pipeline.loading import open_pipeline
from spacy_valency.query.profiles import IMPLIED

from .quality import format_accuracy
from .timing import run_command

_LEMMA_COUNT, _MIN_SLOT_USES = 20, 3


def count_gold_forms(gold: Sequence[Sentence]) -> dict[tuple[str, str, str], Counter[str]]:
    """Return the formemes of the stated participants, by lemma, frame and functor."""
    forms: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for sentence, verb in ((s, verb) for s in gold for verb in s.verbs):
        for token, functor in verb.args:
            if functor in PARTICIPANTS and (formeme := sentence.words[token].formeme):
                forms[verb.lemma, verb.frame, functor][formeme] += 1
    return forms


def print_agreement(lang: str, gold: Sequence[Sentence]) -> None:
    """A slot agrees if our most frequent form is among the gold's most frequent."""
    docs = list(open_pipeline(None, lang).pipe(sentence.text for sentence in gold))
    gold_forms, agreements = count_gold_forms(gold), []
    for lemma, _ in Counter(v.lemma for s in gold for v in s.verbs).most_common(_LEMMA_COUNT):
        predicted = {
            (sense.frame.id, slot.functor): form.name
            for profile in build_profile(docs, lemma).lemmas
            for sense in profile.senses
            for slot in sense.slots
            for form in reversed(slot.forms)
            if sense.frame and form.name not in (IMPLIED, "drop")
        }
        agreements += [
            counts[predicted.get(key[1:])] == max(counts.values())
            for key, counts in gold_forms.items()
            if key[0] == lemma and counts.total() >= _MIN_SLOT_USES
        ]
    print(f"{lang} slots with the gold's most frequent form: {format_accuracy(agreements)}")


def print_query_costs(gold: Sequence[Sentence], word_count: int) -> None:
    """The corpus is the tagged `gold`, repeated up to `word_count` words."""
    with tempfile.TemporaryDirectory() as directory:
        text, tagged = Path(directory, "text.txt"), Path(directory, "tagged.jsonl")
        text.write_text("\n\n".join(sentence.text for sentence in gold), "utf-8")
        run_command("tag", text, "-l", "en", "-o", tagged)
        records = tagged.read_bytes()
        with tagged.open("ab") as file:
            file.writelines([records] * (word_count // sum(len(s.words) for s in gold)))
        for command in (["stats"], ["profile", "--lemma", "say"]):
            print(*command, run_command(*command, tagged), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--words", type=int, default=10_000_000, help="0 leaves out the timing")
    options = parser.parse_args()
    dev = {lang: read_set(options.corpus / "main", lang, "dev") for lang in ("en", "cs")}
    for lang, gold in dev.items():
        print_agreement(lang, gold)
    if options.words:
        print_query_costs(dev["en"], options.words)


if __name__ == "__main__":
    main()
