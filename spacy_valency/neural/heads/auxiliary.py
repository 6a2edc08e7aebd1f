"""Extra training targets, which shape the encoder and are not exported."""

from torch import Tensor, nn
from torch.nn import functional as F

from ..training.examples import UNKNOWN
from .activations import EncodedWords
from .base import LossContext


class AuxiliaryHead(nn.Module):
    def __init__(
        self, input_size: int, tag_count: int, functor_count: int, teacher_width: int
    ) -> None:
        super().__init__()
        self.tag = nn.Linear(input_size, tag_count)
        self.functor = nn.Linear(input_size, functor_count)
        self.imitate: nn.Module = nn.Linear(input_size, max(teacher_width, 1))

    def compute_loss(self, words: EncodedWords, context: LossContext) -> Tensor | float:
        weights, losses = context.weights, []
        for name, layer in (("tag", self.tag), ("functor", self.functor)):
            if weights[name]:
                labels = context.to_tensor(context.batch.gold[name]).flatten()
                logits = layer(words.states).flatten(0, 1)
                loss = F.cross_entropy(logits, labels, ignore_index=UNKNOWN, reduction="sum")
                losses.append(weights[name] * loss)
        if context.teacher_words and weights["states"]:
            errors = (self.imitate(words.states) - context.teacher_words.states).square().mean(2)
            mask = (words.markers >= 0) & context.to_tensor(~context.batch.is_gold_only[:, None])
            losses.append(weights["states"] * (errors * mask).sum())
        return sum(losses)
