"""Which words are verbs. The encoder's graph holds this head."""

from torch import Tensor, nn

from .activations import EncodedWords
from .base import LossContext, compute_binary_loss


class VerbHead(nn.Linear):
    def __init__(self, input_size: int) -> None:
        super().__init__(input_size, 1)

    def forward(self, states: Tensor) -> Tensor:
        return super().forward(states)[:, :, 0]

    def compute_loss(self, words: EncodedWords, context: LossContext) -> Tensor:
        gold, is_word = context.to_tensor(context.batch.gold["is_verb"]), words.markers >= 0
        teacher = context.teacher_words
        teacher_targets = teacher.verb_logits.sigmoid() * is_word if teacher else None
        targets, loss_mask = context.interpolate_targets(
            gold.clamp(min=0).float(), gold >= 0, teacher_targets, context.all_segments
        )
        return compute_binary_loss(words.verb_logits, targets, loss_mask * is_word)
