"""Frame vectors. A rare frame borrows strength from the frames that share its properties."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from ...lexicon.frame import Frame, get_base, get_marker
from ...lexicon.lexicon import Lexicon
from ..runtime.senses import Sense, Senses

_MAX_PROPERTIES = 24
# Each later frame of a lemma that training never saw is this much less likely, as a logarithm.
_UNSEEN_STEP = 1.0


def list_frame_properties(frame: Frame) -> list[str]:
    slots = frame.slots or ()
    properties = [f"marker {get_marker(frame.lemma)}", f"base {get_base(frame.lemma)}"]
    properties.append("slots " + " ".join(slot.functor for slot in slots))
    properties += [f"slot {slot.functor} {slot.obligatory}" for slot in slots]
    if frame.synsemclass:
        properties.append(f"class {frame.synsemclass.id}")
    if frame.propbank:
        properties.append(f"roleset {frame.propbank}")
    properties += [f"translation {lemma}" for lemma in (frame.translations or ())[:3]]
    for slot in slots:
        for form in slot.forms or ():
            # An idiom's or light verb's form lists its words, which aspect pairs share.
            phrasal = slot.functor in ("DPHR", "CPHR")
            parts = re.findall(r"[^\W\d]{3,}", form)[:6] if phrasal else [form]
            properties += [f"form {slot.functor} {part}" for part in parts]
    return list(dict.fromkeys(properties))


def _to_frame(sense: Sense, lexicon: Lexicon) -> Frame:
    frame = (
        lexicon.get_by_row(lexicon.canonical_rows[sense.frame])
        if sense.frame
        else Frame("", sense.lemma)
    )
    is_default_roleset = sense.roleset == (frame.propbank or "")
    return frame if is_default_roleset else replace(frame, propbank=sense.roleset)


class SenseEmbeddings(nn.Module):
    """A vector and a bias for each sense, and for the row past the end."""

    # What the vectors are to be multiplied by.
    step = 1.0

    def __init__(self, senses: Senses, width: int, dropout: float) -> None:
        super().__init__()
        frames = [_to_frame(sense, senses.lexicon) for sense in senses]
        properties = list(map(list_frame_properties, frames))
        counts = Counter(name for names in properties for name in names)
        ids = {name: i for i, name in enumerate(sorted(n for n in counts if counts[n] > 1), 1)}
        table = np.zeros((len(senses) + 1, _MAX_PROPERTIES), "int64")
        for row, names in zip(table, properties):
            shared = [ids[name] for name in names if name in ids][:_MAX_PROPERTIES]
            row[: len(shared)] = shared
        frequencies = np.array([*(frame.frequency for frame in frames), 0])
        sources, bias = np.arange(len(table)), 0.5 * np.log(frequencies + 0.2)
        for rows in senses.lemma_rows.values():
            if not frequencies[rows].any():
                # Nothing tells these frames apart, so the lexicon's first one wins.
                sources[rows] = rows[0]
                bias[rows] -= _UNSEEN_STEP * np.arange(len(rows))
        self.properties = nn.Buffer(torch.tensor(table), persistent=False)
        self.sources: Tensor = nn.Buffer(torch.tensor(sources), persistent=False)
        self.prior: Tensor = nn.Buffer(torch.tensor(bias, dtype=torch.float32), persistent=False)
        # An unseen frame is only ever a wrong answer, which is all that its own vector would learn.
        self.seen: Tensor = nn.Buffer(
            torch.tensor(frequencies > 0).float()[:, None], persistent=False
        )
        self.individual = nn.Embedding(len(table), width)
        self.shared = nn.EmbeddingBag(len(ids) + 1, width, mode="sum", padding_idx=0)
        self.dropout = dropout
        # The vectors of the model that training starts from.
        self.restored: Tensor = nn.Buffer(torch.zeros(len(table), width), persistent=False)
        self.described: nn.Module | None = None
        nn.init.zeros_(self.individual.weight)
        nn.init.normal_(self.shared.weight, std=0.02)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        unique, positions = self.sources[rows].unique(return_inverse=True)
        individual = self.individual(unique) * nn.functional.dropout(
            self.seen[unique], self.dropout, self.training
        )
        vectors = individual + self.shared(self.properties[unique]) + self.restored[unique]
        if self.described is not None:
            vectors = vectors + self.described(unique)
        return vectors.index_select(0, positions), self.prior[rows]

    @torch.no_grad()
    def compute_all(self) -> tuple[Tensor, Tensor]:
        """Return every row's vector and bias."""
        was_training = self.training
        rows = self.eval()(torch.arange(len(self.prior), device=self.prior.device))
        self.train(was_training)
        return rows

    @torch.no_grad()
    def load_vectors(self, vectors: Tensor, prior: Tensor) -> None:
        self.restored, self.prior = vectors, prior
        self.sources, self.seen = torch.arange(len(prior)), torch.ones(len(prior), 1)
        self.individual.weight.zero_()
        self.shared.weight.zero_()

    def set_usage(self, uses: np.ndarray, senses: Senses, has_teacher: bool) -> None:
        """Take the priors from each row's `uses` in the gold, which may exceed the lexicon's
        counts.

        The lexicon's order breaks ties. With a teacher, every row learns its own vector.
        """
        lemma_ranks = [row - senses.get_lemma_rows(row).start for row in range(len(senses))]
        prior = 0.5 * np.log(uses + 0.2) - _UNSEEN_STEP * np.log1p(lemma_ranks) / (1 + uses)
        self.prior = torch.tensor(np.append(prior, 0), dtype=torch.float32)
        self.sources = torch.arange(len(self.prior))
        self.seen = torch.tensor(np.append((uses > 0) | has_teacher, False)).float()[:, None]

    def add_descriptions(self, descriptions: Tensor) -> None:
        """Let each row also learn from a vector of what its sense means."""
        project = nn.Linear(descriptions.shape[1], self.individual.embedding_dim, bias=False)
        nn.init.zeros_(project.weight)
        self.described = nn.Sequential(nn.Embedding.from_pretrained(descriptions), project)

    def restrict_training(self, freedom: Mapping[int, float]) -> None:
        """Train only the rows in `freedom`, each at its fraction of the learning rate."""
        self.shared.requires_grad_(False)
        self.seen = torch.zeros_like(self.seen)
        self.seen[list(freedom), 0] = torch.tensor(list(freedom.values()))


class FrozenSenseEmbeddings(nn.Module):
    """The same vectors, worked out once and stored in eight bits."""

    def __init__(self, trained: SenseEmbeddings) -> None:
        super().__init__()
        vectors, prior = trained.compute_all()
        self.step = nn.Buffer(vectors.abs().max().clamp(min=1e-6) / 127)
        self.vectors = nn.Buffer((vectors / self.step).round().to(torch.int8))
        self.prior = nn.Buffer(prior)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        return self.vectors[rows].float(), self.prior[rows]
