"""The stages that turn corpora and text into arrays: gold, text, votes and descriptions."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.corpus.gold import read_set
from spacy_valency.corpus.held_out import HeldOutTexts
from spacy_valency.corpus.propbank import join_rolesets, read_pointers
from spacy_valency.corpus.sentence import ARGUMENTS, GOLD_ONLY, MODEL_LABELLED, Sentence
from spacy_valency.lexicon.frame import get_base
from spacy_valency.lexicon.lexicon import load_lexicon
from spacy_valency.neural.runtime.inventory import INVENTORY, Inventory
from spacy_valency.neural.runtime.senses import Senses
from spacy_valency.neural.training.example_files import load_examples, save_examples
from spacy_valency.neural.training.examples import (
    encode_examples,
    index_noun_forms,
    iter_noun_forms,
    learn_inventory,
)
from spacy_valency.neural.training.prepare import make_uppercase_copies
from spacy_valency.training.predicate_alignment import align_predicates, iter_form_pairs
from spacy_valency.training.voting import label_by_vote
from spacy_valency.util.storage import LEXICON, ModelFiles

from . import czech_forms, double_objects, english_forms, sources, variants
from .english_senses import read_jsonl
from .lexicons import SENSES
from .propbank import read_propbank_examples
from .workspace import Workspace


class Preparation:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.config = workspace, workspace.read_config("data")["data"]
        self.lang, self.data, self.rng = workspace.lang, workspace.data, random.Random(0)
        files = ModelFiles.read(workspace.output / "lexicons" / self.lang)
        self.lexicon, self.listed = load_lexicon(files), json.loads(files[SENSES])
        self.senses = Senses(self.listed, self.lexicon)
        paths = [self.data / name for name in self.config["held_out"]]
        others = (s.text for path in paths for (s,) in read_conllu(path, self.lang))
        corpora = [workspace.corpus / "main", workspace.corpus / "umr"]
        self.held_out = HeldOutTexts(corpora, self.lang, others)

    def write_files(self, _: int) -> None:
        treebank, umr = (self.read_corpus(name, "train") for name in ("main", "umr"))
        paths = [self.data / name for name in self.config["treebanks"]]
        universal = list(sources.read_treebanks(paths, self.data, self.lexicon))
        umr = align_predicates([*treebank, *umr], self.lexicon)[len(treebank) :]
        late = [sentence for sentence in treebank if sentence.id >= self.config["late_from"]]
        early = [sentence for sentence in treebank if sentence.id < self.config["late_from"]]
        clauses = (
            list(variants.generate_short_clauses(early, self.rng)) if self.lang == "cs" else []
        )
        # These formemes come from automatic tags or phrase trees, and UD has people's.
        for word in (word for sentence in treebank for word in sentence.words):
            word.formeme = ""
        imperatives = self.learn_labels(treebank, umr, universal)
        self.save("dev", self.read_corpus("main", "dev"), is_training=False)
        for name, gold in {"treebank": early, "late": late, "umr": umr, "ud": universal}.items():
            self.save(name, gold)
        self.save("examples", map(sources.mask_other_words, self.read_examples()))
        drawn = variants.generate_imperatives(
            [*early, *universal, *umr], imperatives, self.config["imperatives"], self.rng
        )
        self.save("imperatives", (sources.mask_other_words(s, GOLD_ONLY) for s in drawn))
        self.save(
            "swapped",
            (),
            [*variants.swap_words(early, self.rng), *variants.swap_words(early, self.rng)],
        )
        names = self.list_names(treebank)
        texts = self.write_texts([*treebank, *universal])
        generated = [sources.mask_other_words(s, ARGUMENTS, GOLD_ONLY) for s in clauses]
        generated += self.generate_vocatives(texts, names)
        if self.lang == "en":
            generated += self.generate_double_objects(texts, [n for n in names if n.istitle()])
            generated += list(variants.extract_noun_phrases(early, self.inventory.rules.known))[::3]
        self.save("generated", [*generated, *make_uppercase_copies(early)])

    def read_corpus(self, name: str, split: str) -> list[Sentence]:
        sentences = read_set(self.workspace.corpus / name, self.lang, split)
        if self.lang == "en" and split == "train" and sentences:
            pointers = read_pointers(self.data / "propbank/wsj-02-21.tar.xz")
            for verb, roleset in join_rolesets(sentences, pointers):
                verb.rolesets = {roleset: 1.0}
        return sentences

    def learn_labels(
        self, treebank: list[Sentence], umr: list[Sentence], universal: list[Sentence]
    ) -> dict[str, list[str]]:
        """Write the lexicon and the inventory, and return each lemma's imperatives."""
        bases, nouns = self.senses.base_rows, self.senses.noun_rows
        inventory = learn_inventory([*treebank, *universal], self.lexicon)
        pairs = Counter(iter_form_pairs([*treebank, *umr], self.lexicon))
        if self.lang == "en":
            pairs.update(
                pair for pair in iter_form_pairs(universal, self.lexicon) if pair[1] in bases
            )
            spellings = english_forms.find_variant_forms(
                read_jsonl(self.data / "propbank/rolesets.jsonl.xz"), self.lexicon.base_rows
            )
            rules = english_forms.build_lemma_rules(pairs, bases, spellings)
            noun_forms = [
                (form, noun) for noun in nouns for form in english_forms.list_noun_forms(noun)
            ]
            imperatives = {base: [base] for base in bases if base.isalpha() and base != "be"}
        else:
            table = czech_forms.build_form_table(bases, inventory.rules)
            # A form that is far more often another word is left out.
            others = Counter(f.lower() for s in (*treebank, *umr) for f in s.forms) - Counter(
                f for f, _ in pairs.elements()
            )
            by_base = czech_forms.infer_imperatives(table, bases)
            for base, forms in by_base.items():
                forms[:] = [form for form in forms if others[form] < 300]
                table[base].update(forms)
            rules = czech_forms.build_lemma_rules(pairs, table, bases)
            noun_forms = [
                *czech_forms.list_noun_forms(nouns),
                *iter_noun_forms(treebank, self.lexicon),
            ]
            imperatives = {
                lemma: by_base.get(get_base(lemma), []) for lemma in self.senses.lemma_rows
            }
        self.inventory: Inventory = replace(
            inventory, rules=rules, senses=self.listed, noun_forms=index_noun_forms(noun_forms)
        )
        files = {LEXICON: self.lexicon.data, INVENTORY: self.inventory.to_bytes()}
        ModelFiles.pack({}, files).write(self.workspace.get_path("examples/labels"))
        return imperatives

    def read_examples(self) -> Iterator[Sentence]:
        yield from sources.read_lexicon_examples(self.data, self.lexicon, self.inventory)
        if self.lang == "en":
            yield from read_propbank_examples(self.data)

    def list_names(self, treebank: Sequence[Sentence]) -> list[str]:
        """Return what people are called by. Half are the first names in the treebank, if any."""
        pairs = [pair for sentence in treebank for pair in pairwise(sentence.forms)]
        surnames = {name for title, name in pairs if title in ("Mr.", "Ms.")}
        counts = Counter(name for name, last in set(pairs) if last in surnames and name.istitle())
        lower = {form for _, form in pairs if form.islower()}
        names = sorted(
            n for n in counts if counts[n] > 1 and n.isalpha() and n.lower() not in lower
        )
        words = variants.VOCATIVES[self.lang].split()
        return names + words * (1 + len(names) // len(words))

    def write_texts(self, gold: Sequence[Sentence]) -> list[list[str]]:
        """Write each genre and the variants of its sentences, and return all the sentences."""
        texts = []
        for name, patterns in self.workspace.read_config("data")["texts"].items():
            paths = [path for pattern in patterns for path in sorted(self.data.glob(pattern))]
            paragraphs = [
                text for path in paths for text in sources.read_paragraphs(path, self.lang)
            ]
            paragraphs = paragraphs[:: self.config["steps"].get(name, 1)]
            texts += (
                segments := sources.segment_paragraphs(
                    paragraphs, self.lang, self.inventory, self.rng
                )
            )
            self.save(name, (), segments)
        if self.lang == "en":
            bases = sorted(filter(str.isalpha, self.senses.base_rows))
            generated = variants.generate_headlines(texts, bases, self.rng)
        else:
            tagged = {(form, word.tag[:2]) for s in gold for form, word in zip(s.forms, s.words)}
            nouns, verbs = (
                {f for f, tag in tagged if tag in tags} for tags in (["NN"], ["VB", "Vp"])
            )
            generated = variants.reverse_clauses(
                texts, nouns, {verb for verb in verbs if len(verb) > 4}
            )
        self.save("variants", (), generated)
        return texts

    def generate_vocatives(self, texts: list[list[str]], names: list[str]) -> Iterator[Sentence]:
        """Yield short sentences of `texts`, as the voting pipelines label them, with a vocative."""
        short = [forms for forms in texts if 2 < len(forms) < 11 and forms[-1] in ".!?"]
        common = {form for forms in short for form in forms if form.islower()} - {"i"}
        sample = short[:: len(short) // self.config["vocatives"] + 1]
        labelled = label_by_vote(self.workspace.load_voters(), sample)
        for sentence in variants.add_vocatives(labelled, names, common, self.rng):
            yield sources.mask_other_words(sentence, ARGUMENTS, MODEL_LABELLED)

    def generate_double_objects(
        self, texts: list[list[str]], names: list[str]
    ) -> Iterator[Sentence]:
        count = self.config["double_objects"]
        clauses = list(double_objects.generate_pronoun_clauses(texts, names, count, self.rng))
        labelled = label_by_vote(self.workspace.load_voters(), clauses)
        for sentence in double_objects.replace_pronouns(labelled, names, self.rng):
            yield sources.mask_other_words(sentence, ARGUMENTS, MODEL_LABELLED)

    def save(
        self,
        name: str,
        gold: Iterable[Sentence],
        texts: Iterable[list[str]] = (),
        is_training: bool = True,
    ) -> None:
        # The treebank's own split keeps its sets apart, and its sentences have phrases in common.
        is_held_out = (
            self.held_out.__contains__ if name in ("treebank", "late") else self.held_out.overlaps
        )
        kept = [sentence for sentence in gold if not (is_training and is_held_out(sentence.text))]
        texts = (forms for forms in texts if not is_held_out(" ".join(forms)))
        examples = encode_examples(kept, self.senses, self.inventory, texts)
        save_examples(examples, self.workspace.get_path(f"examples/{name}.npz"))
        print(
            f"{name}: {len(examples.starts) - 1} sentences, {examples.starts[-1]} tokens",
            flush=True,
        )


def prepare_examples(workspace: Workspace) -> None:
    inputs = [workspace.data, workspace.corpus, workspace.output / "lexicons"]
    config = {name: workspace.read_config("data")[name] for name in ("data", "texts", "votes")}
    workspace.run("examples", inputs, config, lambda key: Preparation(workspace).write_files(key))


def collect_votes(workspace: Workspace) -> None:
    """Let the pipelines in the config label a sample of the sources."""
    config = workspace.read_config("data")["votes"]

    def write_votes(_: int) -> None:
        texts = []
        for name, step in config["steps"].items():
            examples = load_examples(workspace.get_path(f"examples/{name}.npz"))
            forms = np.array(examples.forms, object)[examples.tokens["form"]]
            texts += [words.tolist() for words in np.split(forms, examples.starts[1:-1])[::step]]
        votes = list(label_by_vote(workspace.load_voters(), texts))
        save_examples(
            encode_examples(votes, *workspace.load_labels()), workspace.get_path("votes.npz")
        )

    workspace.run("votes.npz", [workspace.get_path("examples")], config, write_votes)


def describe_senses(workspace: Workspace) -> None:
    """Embed each sense's gloss, roles and links, from which a rare sense learns."""
    config = workspace.read_config("data")["descriptions"]

    @torch.no_grad()
    def write_vectors(_: int) -> None:
        senses, texts, vectors = workspace.load_labels()[0], [], []
        for lemma, frame_id, roleset, _pos in senses:
            meaning, frame = (
                senses.lexicon.get_meaning(frame_id, roleset),
                senses.lexicon.get(frame_id),
            )
            parts = [
                meaning.gloss or "",
                *meaning.roles.values(),
                *(frame.framenet if frame else ()),
            ]
            texts.append(f"{lemma}: {', '.join(parts)}".replace("_", " "))
        tokenizer, model = (
            c.from_pretrained(config["model"], revision=config["revision"])
            for c in (AutoTokenizer, AutoModel)
        )
        order = np.argsort(list(map(len, texts)))
        for rows in np.array_split(order, len(texts) // 64 + 1):
            inputs = tokenizer(
                [texts[i] for i in rows],
                padding=True,
                truncation=True,
                max_length=28,
                return_tensors="pt",
            )
            vectors.append((model(**inputs)[0] * inputs["attention_mask"][:, :, None]).sum(1))
        centred = torch.nn.functional.normalize(torch.cat(vectors))[order.argsort().tolist()]
        left, scales, _ = torch.linalg.svd(centred - centred.mean(0), full_matrices=False)
        reduced = (left * scales)[:, : config["width"]].numpy().astype("float16")
        np.save(workspace.get_path("descriptions.npy"), np.pad(reduced, [(0, 1), (0, 0)]))

    workspace.run(
        "descriptions.npy", [workspace.get_path("examples/labels")], config, write_vectors
    )
