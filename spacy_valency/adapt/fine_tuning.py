"""The training run of `adapt`."""

import copy
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from spacy.language import Language
from torch import Tensor
from tqdm import tqdm

from ..corpus.segmentation import split_into_segments
from ..corpus.sentence import NO_VERB, Sentence
from ..lexicon.frame import get_base
from ..neural.export.model_files import restore_network
from ..neural.network import Network
from ..neural.training.batches import Batcher
from ..neural.training.examples import encode_examples
from ..neural.training.label_resizing import extend_labels, resize_output_layers
from ..neural.training.step import Loss, OptimizerState, compute_rate_factor
from ..pipeline.component import get_frame_component
from ..text.normalization import normalize_form
from ..text.segments import MAX_SEGMENT
from ..training.config import Settings
from .corrections import AnnotatedPredicate, list_sentences, to_training_sentence
from .rehearsal import Rehearsal

# Each type of synthetic sentence is generated for this many steps, and then reused.
_GENERATED_STEPS = 100
_PRIOR_USES = 10


class FineTuner:
    def __init__(
        self, nlp: Language, annotated: Sequence[AnnotatedPredicate], config: Settings
    ) -> None:
        self._config, self.annotated = config, annotated
        self._corrections = [item for item in annotated if item.is_correction]
        self._rng = np.random.default_rng(seed := config["training"]["seed"])
        torch.manual_seed(seed)
        sentences = list_sentences(annotated)
        self._gold = list(map(to_training_sentence, sentences))
        start = restore_network(get_frame_component(nlp).files)
        self._known = start.senses.lexicon
        labels = extend_labels(start, self._gold)
        self._teacher, self.network = (
            resize_output_layers(start, *labels),
            resize_output_layers(start, *labels, new_bias=0.0),
        )
        self.rehearsal = Rehearsal(self._teacher, nlp, sentences, random.Random(seed))
        self._unfreeze_rows()
        # Each trained parameter, with its values before and after training.
        self._updates: list[tuple[Tensor, Tensor, Tensor]] = []

    def _unfreeze_rows(self) -> None:
        """Freeze every word and sense embedding except those that the gold affects."""
        senses, encoder = self.network.senses, self.network.encoder
        bases = {get_base(item.gold.lemma) for item in self.annotated}
        rows = [row for base in bases for row in senses.base_rows.get(base, ())]
        # The more examples a frame was learnt from, the less a few more should move it.
        freedom = {
            row: (1 + self._get_frequency(senses.frames[row]) / _PRIOR_USES) ** -0.5 for row in rows
        }
        self.network.heads.frames.frame_vectors.restrict_training(freedom)
        forms = [normalize_form(item.form) for item in self._corrections]
        verbs = (item.gold for item in self._corrections if item.gold.frame != NO_VERB)
        forms += [form for v in verbs for form in self.rehearsal.get_forms(get_base(v.lemma))]
        encoder.prepare_adaptation(forms)

    def train(self) -> None:
        settings, rehearsal, weights = (self._config[s] for s in ("training", "rehearsal", "loss"))
        rehearsed, min_steps = self._corrections, settings["least_steps"]
        if len(self.annotated) > rehearsal["max_verbs"]:
            rehearsed = [item for item in rehearsed if self._is_new_frame(item)]
            if not rehearsed:
                # Without variants, more steps would overfit the gold.
                min_steps //= 2
        words = sum(len(sentence.words) for sentence in self._gold)
        steps = max(min_steps, settings["epochs"] * words // settings["batch_words"], 1)
        self._generated_steps = min(steps, _GENERATED_STEPS)
        counts = {
            k: rehearsal[k] * self._generated_steps for k in ("general", "variants", "contrasts")
        }
        variants = self.rehearsal.generate_variants(
            self._select_generalizable(rehearsed), counts["variants"]
        )
        ambiguous = [item for item in rehearsed if self._has_competitors(item)]
        contrasts = self.rehearsal.generate_contrasts(ambiguous, counts["contrasts"])
        general = self.rehearsal.generate_general(counts["general"])
        gold_losses = self._generate_losses(
            self._gold, [], weights, settings["batch_words"], settings["dropout"]
        )
        sources = [
            (1.0, gold_losses),
            (1.0, self._generate_losses(variants, [], weights)),
            # The starting model's arguments may be the very ones that were corrected.
            (1.0, self._generate_losses([], contrasts, weights | {"arguments": 0})),
            (rehearsal["weight"], self._generate_losses([], general, weights)),
        ]
        optimizer = OptimizerState(self.network, settings)
        parameters = [parameter.detach() for parameter in optimizer.parameters.values()]
        initial = [parameter.clone() for parameter in parameters]
        for step in tqdm(range(1, steps + 1), "Adapting", unit="step", disable=None):
            losses = [
                weight * loss
                for weight, source_losses in sources
                for loss in islice(source_losses, 1)
            ]
            optimizer.step(torch.stack(losses).sum(), compute_rate_factor(step, steps))
        self._updates = [(p, start, p.clone()) for p, start in zip(parameters, initial)]

    def build_network(self, step_size: float) -> Network:
        """Return a copy of the starting network, with `step_size` times the learnt update."""
        for parameter, start, end in self._updates:
            parameter.copy_(start.lerp(end, step_size))
        shared = self.network.senses, self.network.inventory
        network = copy.deepcopy(self.network, {id(labels): labels for labels in shared})
        network.encoder.finish_training()
        return network

    def _is_new_frame(self, item: AnnotatedPredicate) -> bool:
        return item.gold.frame not in ("", NO_VERB) and item.gold.frame not in self._known

    def _get_frequency(self, frame: str) -> int:
        return self.network.senses.lexicon[frame].frequency if frame else 0

    def _has_competitors(self, item: AnnotatedPredicate) -> bool:
        senses = self.network.senses
        rows = senses.base_rows.get(get_base(item.gold.lemma), ())
        return (
            item.gold.frame != NO_VERB
            and item.corrects_sense
            and any(senses.frames[row] not in ("", item.gold.frame) for row in rows)
        )

    def _select_generalizable(
        self, corrections: Sequence[AnnotatedPredicate]
    ) -> list[AnnotatedPredicate]:
        """Return the corrections that should generalize beyond their sentence.

        That is not so for a choice among known senses, unless the gold keeps making it.
        """
        uses = Counter(item.gold.lemma for item in self.annotated)
        corrected = Counter(item.gold.frame for item in self._corrections)
        return [
            item
            for item in corrections
            if item.find_mismatched_fields(item.before) != ["frame"]
            or item.gold.frame not in self._known
            or corrected[item.gold.frame] > max(2, uses[item.gold.lemma] / 2)
        ]

    def _generate_losses(
        self,
        gold: Sequence[Sentence],
        unlabeled: list[list[str]],
        weights: Settings,
        words: int = 0,
        dropout: float = 0.0,
    ) -> Iterator[Tensor]:
        """Yield the loss of each batch indefinitely, or nothing if there is no text."""
        labels = self.network.senses, self.network.inventory
        abbreviations = labels[1].get_abbreviations(labels[0].lexicon.lang)
        segments = [
            segment for sentence in gold for segment in split_into_segments(sentence, abbreviations)
        ]
        unlabeled = [[normalize_form(form) for form in forms[:MAX_SEGMENT]] for forms in unlabeled]
        batcher = Batcher(encode_examples(segments, *labels, unlabeled), *labels)
        if not (total := int(batcher.examples.starts[-1])):
            return
        loss = Loss(self.network, self._teacher, batcher, weights)
        while True:
            for rows in batcher.plan_epoch(words or total // self._generated_steps + 8, self._rng):
                self.network.train().set_dropout(dropout)
                yield loss(rows)
