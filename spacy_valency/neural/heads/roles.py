"""The numbered role of each shortlisted word, among those of the chosen sense's roleset."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...doc.predicate import ROLES
from ...lexicon.frame import NUMBERED_ROLES, Role
from ..runtime.senses import Senses
from .activations import Activations
from .base import (
    MASKED_SCORE,
    RELU_RANGE,
    Dense,
    GraphOutputs,
    Head,
    LossContext,
    gather_shortlisted,
    scatter_to_words,
)

_WIDTH, _MAX_PROPERTIES = 24, 10


@cache
def _list_role_properties(role: Role, labels: str) -> list[str]:
    properties = [
        role.label,
        role.function,
        f"{role.label} {role.function}",
        f"{role.label} of {labels}",
    ]
    return properties + re.findall(r"[a-z]{2,}", role.description.lower())


class RoleVectors(nn.Module):
    """A vector for each role of each sense. A rare one borrows from those described alike."""

    def __init__(self, senses: Senses) -> None:
        super().__init__()
        listed = {}
        for row, name in enumerate(senses.rolesets):
            roles = roleset.roles if (roleset := senses.lexicon.propbank.get(name)) else ()
            labels = "".join(role.label for role in roles)
            for role in roles:
                names = [f"{name} {role.label}", *_list_role_properties(role, labels)]
                listed[row, NUMBERED_ROLES.index(role.label)] = names[:_MAX_PROPERTIES]
        counts = Counter(name for names in listed.values() for name in names)
        ids = dict(zip(counts, range(1, len(counts) + 1)))
        table = np.zeros((len(senses) + 1, len(NUMBERED_ROLES), _MAX_PROPERTIES), "int64")
        for cell, names in listed.items():
            table[cell][: len(names)] = [ids[name] for name in names]
        self.properties: Tensor = nn.Buffer(torch.tensor(table), persistent=False)
        self.shared = nn.EmbeddingBag(len(ids) + 1, _WIDTH, mode="sum", padding_idx=0)
        nn.init.zeros_(self.shared.weight)
        # The vectors of the model that training starts from.
        self.restored: Tensor = nn.Buffer(torch.zeros(*table.shape[:2], _WIDTH), persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        shared = self.shared(self.properties[rows].flatten(0, 1))
        return self.restored[rows] + shared.unflatten(0, (-1, len(NUMBERED_ROLES)))

    def load_vectors(self, vectors: Tensor) -> None:
        """Restore `vectors` and stop sharing parameters, so that a few sentences move no other
        role.
        """
        self.restored = vectors
        self.properties[:, :, 1:] = 0

    @torch.no_grad()
    def compute_all(self) -> Tensor:
        return self(torch.arange(len(self.restored), device=self.restored.device))


class FrozenRoleVectors(nn.Module):
    """The same vectors, worked out once and stored in eight bits."""

    def __init__(self, trained: RoleVectors) -> None:
        super().__init__()
        vectors = trained.compute_all()
        self.step = nn.Buffer(vectors.abs().max().clamp(min=1e-6) / 127)
        self.table: Tensor = nn.Buffer((vectors / self.step).round().to(torch.int8))

    def forward(self, rows: Tensor) -> Tensor:
        return self.table[rows].float() * self.step


class RoleHead(Head):
    def __init__(self, senses: Senses, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        # The logit of having no role, and what is matched with the roles' vectors.
        self.query = Dense(sizes["pair"], 1 + _WIDTH, RELU_RANGE)
        self.role_vectors: Any = RoleVectors(senses)
        self.exists: Tensor = nn.Buffer(self.role_vectors.properties[:, :, 0] > 0, persistent=False)

    def forward(self, activations: Activations) -> Tensor:
        rows = activations.inputs.sense_rows.index_select(0, activations.frames.best)
        no_role_logits, queries = self.query(activations.functors.pair_vectors).split(
            [1, _WIDTH], 2
        )
        scores = queries @ self.role_vectors(rows).transpose(1, 2)
        scores = scores + torch.where(self.exists[:, None], 0.0, MASKED_SCORE)[rows]
        return torch.cat([no_role_logits, scores], 2)

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor:
        logits, verbs, teacher = activations.roles, context.verbs, context.teacher
        assert logits is not None
        labels, gold_mask = context.get_gold_links(ROLES)
        # The numbers mean something only within the gold's own roleset.
        gold_senses = context.to_tensor(verbs.rolesets[0] + verbs.is_correct)
        gold_mask = gold_mask & (gold_senses.index_select(0, activations.frames.best) > 0.5)
        gold = nn.functional.one_hot(labels, 1 + len(NUMBERED_ROLES)).float()
        teacher_targets = None
        if teacher and teacher.roles is not None:
            teacher_targets = scatter_to_words(teacher.roles.softmax(2), teacher)
        targets, _ = context.interpolate_targets(gold, gold_mask[:, None, None], teacher_targets)
        # Each word counts by its probability of being an argument, stated or implied.
        outputs = filter(None, (activations.functors, activations.implied))
        weights = torch.stack([output.argument_logits.sigmoid() for output in outputs]).amax(0)
        targets = gather_shortlisted(targets, activations) * (logits > -1e3) * weights.detach()
        return -context.weights["arguments"] * (targets * logits.log_softmax(2)).sum()

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        assert activations.roles is not None
        return {ROLES: activations.roles.argmax(2)}
