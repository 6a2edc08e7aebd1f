"""The one training step, for `train`, `adapt`, `nlp.update` and `spacy train` alike."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..heads.base import LossContext
from ..network import Network
from .batches import Batcher
from .examples import UNKNOWN
from .predicate_batch import PredicateBatch

# The heads' parameters that `row_rate` is for. The encoder names its own groups.
_ROW_PARAMETERS = ("heads.frames.frame_vectors.individual", "heads.roles.role_vectors")


class Loss:
    """The loss of a network on a batcher's batches. `weights` is the config's [loss]."""

    def __init__(
        self,
        network: Network,
        teacher: Network | None,
        batcher: Batcher,
        weights: Mapping[str, Any],
    ) -> None:
        self.network, self.teacher, self.batcher, self.weights = network, teacher, batcher, weights
        self.min_width = max(model.sizes["shortlist"] for model in (network, teacher) if model)
        self._word_rows = network.encoder.compute_rows(batcher.forms)
        if teacher:
            self._get_teacher_rows = teacher.encoder.index_examples(batcher.examples)

    def __call__(
        self,
        sentence_rows: np.ndarray,
        rng: np.random.Generator | None = None,
        variation: Mapping[str, Any] | None = None,
    ) -> Tensor:
        """Return the loss summed over one batch of `Batcher.plan`."""
        network, teacher = self.network, self.teacher
        batch = self.batcher.make_batch(sentence_rows, self.min_width, rng, variation)
        is_verb, teacher_words, teacher_nouns = batch.gold["is_verb"] == 1, None, None
        noun_labels = batch.gold.get("is_noun", np.zeros_like(batch.forms))
        is_noun = noun_labels == 1
        if teacher:
            with torch.no_grad():
                teacher_words = teacher.encode_words(self._get_teacher_rows(batch), batch)
                teacher_nouns = teacher.is_noun(teacher_words.states) if teacher.is_noun else None
            is_unknown = (batch.gold["is_verb"] == UNKNOWN) & (batch.markers >= 0)
            is_verb |= is_unknown & (teacher_words.verb_logits > 0).cpu().numpy()
        if teacher_nouns is not None:
            is_noun |= (noun_labels == UNKNOWN) & (teacher_nouns > 0).cpu().numpy()
        verbs = PredicateBatch(is_verb, is_noun & batch.is_noun_form, batch, self.batcher)
        context = LossContext(batch, verbs, self.weights, network.device, teacher_words)
        context.teaches_nouns = teacher_nouns is not None
        if teacher and teacher_words and verbs:
            with torch.no_grad():
                context.teacher = teacher.run_heads(teacher_words, verbs, is_teacher=True)
        words = network.encode_words(self._word_rows[batch.augmented_forms], batch)
        loss = network.is_verb.compute_loss(words, context)
        loss = loss + network.auxiliary.compute_loss(words, context)
        if network.is_noun:
            loss = loss + network.is_noun.compute_loss(words, context, teacher_nouns)
        if verbs:
            activations = network.run_heads(words, verbs)
            loss = loss + sum(head.compute_loss(activations, context) for head in network.heads)
        return loss


class OptimizerState:
    """An optimizer with a learning rate for each parameter group. `settings` is [training]."""

    def __init__(self, network: Network, settings: Mapping[str, Any]) -> None:
        self.network, self.settings = network, settings
        rate_names = dict.fromkeys(_ROW_PARAMETERS, "row_rate")
        for rate_name, prefixes in network.encoder.parameter_groups.items():
            rate_names |= {f"encoder.{prefix}": rate_name for prefix in prefixes}
        groups: dict[float, dict[str, Tensor]] = defaultdict(dict)
        for name, parameter in network.named_parameters():
            rate_name = next(
                (key for prefix, key in rate_names.items() if name.startswith(prefix)), ""
            )
            learning_rate = settings.get(rate_name, settings["rate"])
            if parameter.requires_grad_(
                parameter.requires_grad and learning_rate > 0
            ).requires_grad:
                groups[learning_rate][name] = parameter
        # In the optimizer's order.
        self.parameters = {name: p for group in groups.values() for name, p in group.items()}
        self.optimizer = torch.optim.AdamW(
            [{"params": list(group.values()), "peak": peak} for peak, group in groups.items()],
            betas=(0.9, 0.98),
            eps=settings.get("epsilon", 1e-8),
            weight_decay=settings["weight_decay"],
            fused=True,
        )

    def step(self, loss: Tensor, rate_factor: float = 1.0) -> float:
        """Update the parameters at `rate_factor` times the peak rates, and return the loss."""
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate_factor
        self.optimizer.zero_grad()
        (loss * (10 / self.settings["batch_words"])).backward()
        nn.utils.clip_grad_norm_(self.parameters.values(), self.settings["clip"])
        self.optimizer.step()
        return loss.item()


def compute_rate_factor(step: int, step_count: int) -> float:
    """Return the fraction of the peak learning rates: a short warm-up, and a linear decay."""
    return min(step / (0.04 * step_count), 1.02 - step / step_count)
