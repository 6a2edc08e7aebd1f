"""Each verb's negation and modal."""

from ....doc.features import NEGATED
from ..inventory import FEATURE_PREFIX
from . import Columns, DetectedPredicates


class ModalDecoder:
    outputs: tuple[str, ...] = ("negated", "modal")

    def decode(self, detected: DetectedPredicates) -> Columns:
        logits, modals = detected.arrays["negated"].ravel().tolist(), detected.arrays["modal"]
        negated = [
            logit > 0 or form.is_negative for logit, form in zip(logits, detected.candidates)
        ]
        (verbs,) = (modals != detected.positions).nonzero()
        words = (detected.segment_starts + modals).take(verbs)
        return {
            FEATURE_PREFIX + NEGATED.name: negated,
            "modal": detected.make_references(verbs, words),
        }
