"""An encoder with the heads that all networks have in common."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from ..doc.predicate import MODALS, PHRASES, ROLES
from .encoders.base import Encoder
from .heads.activations import Activations, EncodedWords, HeadInputs
from .heads.arguments import FunctorHead, ImpliedHead, ShortlistHead
from .heads.auxiliary import AuxiliaryHead
from .heads.base import GraphOutputs, Head
from .heads.features import FeatureHead
from .heads.formemes import FormemeHead
from .heads.frames import FrameHead
from .heads.markers import MarkerHead
from .heads.modals import ModalHead
from .heads.nouns import NounHead
from .heads.phrases import PhraseHead
from .heads.pointers import PointerHead
from .heads.roles import RoleHead
from .heads.verbs import VerbHead
from .runtime.inventory import Inventory
from .runtime.senses import Senses
from .training.batches import Batch
from .training.devices import to_device
from .training.predicate_batch import PredicateBatch


class Heads(nn.Module):
    """The heads, in the order in which they run. Each is named as its field of `Activations`."""

    def __init__(
        self, input_size: int, inventory: Inventory, senses: Senses, sizes: Mapping[str, Any]
    ) -> None:
        super().__init__()
        self.pointers = PointerHead(input_size, sizes)
        self.markers = MarkerHead(inventory.markers, senses)
        self.shortlist = ShortlistHead(input_size, inventory, sizes)
        self.frames = FrameHead(senses, sizes)
        self.functors = FunctorHead(len(inventory.functors), sizes)
        if inventory.implied[1:]:
            self.implied = ImpliedHead(len(inventory.implied), sizes)
        if PHRASES in inventory.extras:
            self.phrases = PhraseHead(input_size, bool(inventory.formemes), sizes)
        if inventory.formemes:
            self.formemes = FormemeHead(input_size, len(inventory.formemes), sizes)
        if MODALS in inventory.extras:
            self.modals = ModalHead(input_size, sizes)
        if ROLES in inventory.extras:
            self.roles = RoleHead(senses, sizes)
        if inventory.features:
            self.features = FeatureHead(input_size, inventory.features, sizes)

    def __iter__(self) -> Iterator[Head]:
        return cast(Iterator[Head], self.children())

    def forward(self, inputs: HeadInputs) -> Activations:
        activations = Activations(inputs)
        for name, head in self.named_children():
            setattr(activations, name, head(activations))
        return activations

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        outputs = (head.export_outputs(activations) for head in self)
        return {name: tensor for tensors in outputs for name, tensor in tensors.items()}


class Network(nn.Module):
    def __init__(
        self,
        encoder: Encoder,
        inventory: Inventory,
        senses: Senses,
        sizes: Mapping[str, Any],
        tag_count: int = 1,
        teacher_width: int = 0,
    ) -> None:
        """Create the heads. `sizes` is the config's [heads]."""
        super().__init__()
        self.encoder, self.inventory, self.senses, self.sizes = encoder, inventory, senses, sizes
        self.dropout = nn.Dropout(sizes["dropout"])
        self.is_verb = VerbHead(encoder.width)
        self.heads = Heads(encoder.width, inventory, senses, sizes)
        functor_count = len(inventory.functors)
        self.auxiliary = AuxiliaryHead(encoder.width, tag_count, functor_count, teacher_width)
        self.is_noun = NounHead(encoder.width) if inventory.noun_forms else None

    @property
    def device(self) -> torch.device:
        return self.is_verb.weight.device

    def set_dropout(self, probability: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = probability

    def to_tensor(self, array: np.ndarray) -> Tensor:
        return to_device(array, self.device)

    def encode_words(self, word_rows: np.ndarray, batch: Batch) -> EncodedWords:
        # The runtime's encoder never sees the padding that only the shortlist needs.
        width = batch.lengths.max()
        states = self.encoder(np.ascontiguousarray(word_rows[:, :width]), batch.lengths)
        if width < word_rows.shape[1]:
            states = nn.functional.pad(states, (0, 0, 0, word_rows.shape[1] - width))
        states = self.dropout(states)
        return EncodedWords(states, self.to_tensor(batch.markers), self.is_verb(states))

    def run_heads(
        self, words: EncodedWords, verbs: PredicateBatch, is_teacher: bool = False
    ) -> Activations:
        """Return the heads' outputs. A teacher gets the priors of the corpus's own spelling."""
        priors = verbs.original_priors if is_teacher else verbs.priors
        arrays = verbs.segments, verbs.positions, verbs.rows, priors, verbs.verb_indices
        return self.heads(HeadInputs(words.states, words.markers, *map(self.to_tensor, arrays)))
