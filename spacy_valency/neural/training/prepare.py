"""From gold sentences and plain text to what the training loop takes."""

import gzip
import json
import sys
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...corpus.sentence import FRAMES, Sentence
from ...corpus.tokenizing import get_blank_pipeline, project_onto_spacy_tokens
from ...lexicon.lexicon import Lexicon
from ...text.paragraphs import split_paragraphs
from ...text.segments import MAX_SEGMENT, segment_doc
from ...training.predicate_alignment import align_predicates
from ...util.files import read_lines
from ..network import Network
from ..runtime.inventory import Inventory
from ..runtime.senses import Senses
from .batches import Batcher
from .examples import Examples, encode_examples, learn_inventory
from .settings import resolve_encoder

_CAPITALS_EVERY = 6


@dataclass
class TrainingData:
    senses: Senses
    inventory: Inventory
    train: Examples
    dev: Examples

    @property
    def tags(self) -> int:
        return int(self.train.tokens["tag"].max())

    def compute_label_fingerprint(self, saved: int | None) -> int:
        """Return a fingerprint of what a teacher and its student must agree on: `saved`, if that
        fits.
        """
        lexicon, inventory = self.senses.lexicon, self.inventory
        rest: list[Any] = [inventory.functors, self.tags, *inventory.implied[1:], *inventory.extras]
        rest += inventory.features.items()
        # Python before 3.13 packed a lexicon under zlib's own header, which gave it another key.
        older_key = zlib.crc32(zlib.compress(gzip.decompress(lexicon.data), 9, wbits=31))
        fingerprints = [
            zlib.crc32(json.dumps([key, *rest]).encode()) for key in (lexicon.key, older_key)
        ]
        return saved if saved in fingerprints else fingerprints[0]

    def create_network(
        self, config: Mapping[str, Any], teacher_width: int = 0, words: list[str] | None = None
    ) -> Network:
        spec = resolve_encoder(config)
        encoder = spec.load_module_class().create(spec.settings, self.train, teacher_width, words)
        labels = self.inventory, self.senses
        return Network(encoder, *labels, config["heads"], max(self.tags, 0) + 1, teacher_width)

    def create_batcher(self, examples: Examples) -> Batcher:
        return Batcher(examples, self.senses, self.inventory)


def prepare_data(
    train: Sequence[Sentence],
    dev: Sequence[Sentence],
    lexicon: Lexicon,
    unlabeled_text: Sequence[Path],
    held_out: Container[str] = (),
) -> TrainingData:
    aligned = align_predicates(train, lexicon)
    aligned += make_uppercase_copies(aligned)
    inventory = learn_inventory(aligned, lexicon)
    unlabeled = _read_unlabeled_sentences(
        unlabeled_text, lexicon.lang, frozenset(inventory.abbreviations)
    )
    unlabeled = (forms for forms in unlabeled if " ".join(forms) not in held_out)
    scored = [s for s in dev if FRAMES in s.annotates and not any(v.within for v in s.verbs)]
    senses = Senses(inventory.senses, lexicon)
    if overlong := sum(len(sentence.words) > MAX_SEGMENT for sentence in train):
        print(f"{overlong} sentence(s) of over {MAX_SEGMENT} words are left out.", file=sys.stderr)
    return TrainingData(
        senses,
        inventory,
        encode_examples(aligned, senses, inventory, unlabeled),
        encode_examples(scored, senses, inventory),
    )


def make_uppercase_copies(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Return copies of some sentences that the tokenizer cuts another way in capitals, as in
    `WE'RE`.
    """
    contracted = [s for s in sentences if "'" in s.text and len(s.text.upper()) == len(s.text)]
    copies = []
    for sentence in contracted[::_CAPITALS_EVERY]:
        (copy,) = project_onto_spacy_tokens([replace(sentence, text=sentence.text.upper())])
        if len(copy.words) < len(sentence.words):
            copies.append(copy)
    return copies


def _read_unlabeled_sentences(
    paths: Iterable[Path], lang: str, abbreviations: frozenset[str]
) -> Iterator[list[str]]:
    for path in paths:
        for doc in get_blank_pipeline(lang).pipe(
            text for _, text in split_paragraphs(read_lines(path), str(path), lang)
        ):
            forms, segments = segment_doc(doc, abbreviations)
            yield from ([forms[i] for i in tokens] for tokens in segments)
