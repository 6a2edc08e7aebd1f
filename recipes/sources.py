"""The sentences that the networks learn from, each source under its name."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.corpus.sentence import ALL_VERBS, FRAMES, GoldVerb, Sentence, make_sentence
from spacy_valency.corpus.tokenizing import get_blank_pipeline, project_onto_spacy_tokens
from spacy_valency.lexicon.frame import NOUN, get_base
from spacy_valency.lexicon.lexicon import Lexicon
from spacy_valency.lexicon.sources import read_xml_entries
from spacy_valency.neural.runtime.inventory import Inventory
from spacy_valency.neural.runtime.senses import get_noun_key
from spacy_valency.text.segments import MAX_SEGMENT, segment_doc
from spacy_valency.util.files import read_lines

from .english_senses import read_jsonl
from .propbank import add_propositions

_JOINED_FRACTION = 0.1


def read_treebanks(paths: Iterable[Path], data: Path, lexicon: Lexicon) -> Iterator[Sentence]:
    """Yield the sentences of UD files on spaCy's tokens, those of EWT with PropBank's labels."""
    rows = {row["id"]: row for row in read_jsonl(data / "propbank/ewt-train.jsonl.xz")}
    for path in paths:
        for (sentence,) in read_conllu(path, lexicon.lang, with_copulas=True):
            if len(rows.get(sentence.id, {}).get("words", ())) == len(sentence.words):
                add_propositions(sentence, rows[sentence.id], lexicon)
            # The deep treebank gives a frame to many such words, as in `paid staff`.
            sentence.ignored_tokens += [
                i for i, word in enumerate(sentence.words)
                if word.tag == "JJ" and word.lemma.endswith(("ed", "ing", "en"))
            ]  # fmt: skip
            yield from project_onto_spacy_tokens([sentence])


def mask_other_words(sentence: Sentence, *layers: str) -> Sentence:
    """Return a sentence that says nothing of the words that are not its predicates."""
    others = set(range(len(sentence.words))) - {p.token for p in sentence.predicates}
    return replace(sentence, annotates=[ALL_VERBS, FRAMES, *layers], ignored_tokens=sorted(others))


def read_lexicon_examples(data: Path, lexicon: Lexicon, inventory: Inventory) -> Iterator[Sentence]:
    """Yield the official examples of each frame. Many abbreviate their verb to its first letter."""
    tokenizer = get_blank_pipeline(lexicon.lang).tokenizer
    for entry in read_xml_entries(data / "lexicon", lexicon.lang):
        for example in (
            entry.examples or () if entry.id in lexicon and not entry.substituted else ()
        ):
            base = get_base(lexicon[entry.id].lemma)
            text = re.sub(r"\.[A-Z]{3,}\d?|\bRcp\b.*|\{.*?\}", "", example)
            text = re.sub(rf"\b{re.escape(base[0])}\.(?=\s|$)", base, text)
            forms = [token.text for token in tokenizer(text) if not token.is_space]
            if entry.pos == NOUN:
                lemmas = [inventory.noun_forms.get(get_noun_key(f), "").split() for f in forms]
            else:
                lemmas = [list(dict(inventory.rules.find_bases(f.lower(), [base]))) for f in forms]
            if len(tokens := [i for i, bases in enumerate(lemmas) if base in bases]) == 1:
                predicates = [GoldVerb(tokens[0], base, entry.id, pos=entry.pos)]
                sentence = make_sentence(forms, lexicon.lang, predicates * (entry.pos != NOUN))
                yield replace(sentence, nouns=predicates * (entry.pos == NOUN))


def read_paragraphs(path: Path, lang: str) -> Iterable[str]:
    if ".jsonl" in path.suffixes:
        return (
            re.sub("``|''", '"', " ".join(r["words"]).replace("_", " ")) for r in read_jsonl(path)
        )
    column = ".tsv" in path.suffixes and lang == "cs"
    return dict.fromkeys(line.split("\t")[column] for line in read_lines(path) if line)


def segment_paragraphs(
    paragraphs: Iterable[str], lang: str, inventory: Inventory, rng: random.Random
) -> list[list[str]]:
    """Return the distinct segments. Some are two in one, since tagging misses some boundaries."""
    texts: list[list[str]] = []
    abbreviations = inventory.get_abbreviations(lang)
    for doc in get_blank_pipeline(lang).pipe(paragraphs):
        forms, segments = segment_doc(doc, abbreviations)
        for words in ([forms[i] for i in tokens if forms[i]] for tokens in segments):
            if (
                texts
                and rng.random() < _JOINED_FRACTION
                and len(texts[-1] + words) <= MAX_SEGMENT // 2
            ):
                words = texts.pop() + words
            texts += [words] if words else []
    return list(map(list, Counter(map(tuple, texts))))
