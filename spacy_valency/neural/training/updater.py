"""A network in training, as `nlp.update` and `spacy train` drive it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ...corpus.segmentation import split_into_segments
from ...corpus.sentence import ALL_VERBS, Sentence
from ...doc.calibration import Calibration
from ...doc.model import Architecture
from ...pipeline.architectures import PRETRAINED
from ...training.config import read_config
from ...training.lexicon import build_lexicon
from ...training.predicate_alignment import align_predicates
from ...util.errors import ValencyError
from ...util.storage import ModelFiles
from ..export.model_files import export_network, restore_network
from .batches import Batcher
from .examples import encode_examples
from .label_resizing import extend_labels, resize_output_layers
from .prepare import prepare_data
from .step import Loss, OptimizerState


class NetworkUpdater:
    def __init__(self, architecture: Architecture, lang: str, files: ModelFiles | None) -> None:
        self.lang, self._config = lang, read_config(Path(__file__).with_name("update.cfg"))
        assert architecture.encoder
        self._config["model"] = {"name": architecture.name}
        self._config["encoder"] = {"@architectures": architecture.encoder.name}
        self._config["encoder"] |= architecture.encoder.settings
        self._network = restore_network(files) if files else None
        self._optimizer: OptimizerState | None = None
        short_name = "accurate" if architecture.name == PRETRAINED else "fast"
        self._meta: dict[str, Any] = {
            "model": short_name,
            "architecture": architecture.name,
            "lang": lang,
        }
        self._meta["calibration"] = files.meta["calibration"] if files else Calibration()
        if files and "license" in files.meta:
            self._meta["license"] = files.meta["license"]
        if files:
            self._config["training"] |= self._config["trained"]

    def prepare(self, gold: Sequence[Sentence]) -> None:
        self._prepare_optimizer(gold)

    def _prepare_optimizer(self, gold: Sequence[Sentence]) -> tuple[OptimizerState, list[Sentence]]:
        """Return an optimizer for a network with the labels of `gold`, and the gold in segments."""
        if other := next((s.lang for s in gold if s.lang not in ("", self.lang)), None):
            raise ValencyError(f"The model is for {self.lang!r}, but the gold is in {other!r}.")
        network = self._network
        if network is None:
            network = prepare_data(gold, [], build_lexicon(self.lang, gold), []).create_network(
                self._config
            )
        if any(ALL_VERBS not in sentence.annotates for sentence in gold):
            gold = align_predicates(gold, network.senses.lexicon, network.inventory.rules)
        inventory, senses = extend_labels(network, gold)
        sizes = [
            (labels_of.functors, labels_of.implied) for labels_of in (inventory, network.inventory)
        ]
        if senses is not network.senses or sizes[0] != sizes[1]:
            network = resize_output_layers(network, inventory, senses, 0.0)
        network.inventory = inventory
        if network is not self._network or self._optimizer is None:
            self._network, self._optimizer = (
                network,
                OptimizerState(network, self._config["training"]),
            )
        abbreviations = inventory.get_abbreviations(self.lang)
        return self._optimizer, [
            segment for s in gold for segment in split_into_segments(s, abbreviations)
        ]

    def update(self, gold: Sequence[Sentence], dropout: float) -> float:
        optimizer, segments = self._prepare_optimizer(gold)
        if not segments:
            return 0.0
        network = optimizer.network.train()
        network.set_dropout(dropout)
        labels = network.senses, network.inventory
        batcher = Batcher(encode_examples(segments, *labels), *labels)
        loss = Loss(network, None, batcher, self._config["loss"])
        batches = batcher.plan_epoch(self._config["training"]["batch_words"])
        return optimizer.step(torch.stack(list(map(loss, batches))).sum())

    def export_files(self) -> ModelFiles:
        if self._network is None:
            raise ValencyError("valency_frame has no weights. Call nlp.initialize with gold.")
        settings, files = export_network(self._network)
        return ModelFiles.pack(self._meta | settings, files)
