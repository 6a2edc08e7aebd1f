"""Which words are noun predicates. It has a graph of its own, which runs only on request."""

from torch import Tensor, nn

from .activations import EncodedWords
from .base import RELU_RANGE, STATE_RANGE, Dense, LossContext, compute_binary_loss, relu6

_HIDDEN_SIZE = 32


class NounHead(nn.Module):
    def __init__(self, input_size: int) -> None:
        super().__init__()
        self.hidden = Dense(input_size, _HIDDEN_SIZE, STATE_RANGE)
        self.decide = Dense(_HIDDEN_SIZE, 1, RELU_RANGE)

    def forward(self, states: Tensor) -> Tensor:
        return self.decide(relu6(self.hidden(states)))[..., 0]

    def compute_loss(
        self, words: EncodedWords, context: LossContext, teacher_logits: Tensor | None
    ) -> Tensor:
        """Return the loss on the words that are forms of a noun with a sense."""
        gold = context.to_tensor(context.batch.gold["is_noun"])
        targets, loss_mask = context.interpolate_targets(
            gold.clamp(min=0).float(),
            gold >= 0,
            None if teacher_logits is None else teacher_logits.sigmoid(),
            context.all_segments,
        )
        is_candidate = context.to_tensor(context.batch.is_noun_form)
        return compute_binary_loss(self(words.states), targets, loss_mask * is_candidate)
