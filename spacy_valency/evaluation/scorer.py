"""The scores that `nlp.evaluate` reports."""

from collections.abc import Iterable

from spacy.training import Example

from ..corpus.gold import extract_gold
from ..doc.features import FEATURES
from ..lexicon.lexicon import Lexicon
from .sentence_scores import compute_metrics, score_sentence

_NAMES = {
    "frame_f": "labelled_f1",
    "frame_verb_f": "unlabelled_f1",
    "frame_strict_f": "strict_labelled_f1",
    "frame_acc": "total_accuracy",
    "frame_classifier_acc": "classifier_accuracy",
    "frame_arg_f": "argument_f1",
    "frame_phrase_acc": "phrases_right",
    "frame_implied_f": "implied_f1",
    "frame_referent_acc": "referents_right",
    "frame_role_f": "role_f1",
    "frame_modal_f": "modal_f1",
    "frame_features_acc": "verb_groups_right",
    "frame_formeme_acc": "formemes_right",
    "frame_arg_lemma_acc": "argument_lemmas_right",
    "frame_noun_f": "noun_f1",
}


def score_examples(examples: Iterable[Example], lexicon: Lexicon | None) -> dict[str, float | None]:
    """Return scores from 0 to 1, as spaCy does. References with no gold frames are skipped."""
    scores = compute_metrics(
        [
            score_sentence(gold, example.predicted, lexicon)
            for example in examples
            if (gold := extract_gold(example.reference))
        ]
    )
    names = _NAMES | {f"frame_{f.label}_f": f"{f.label}_f1" for f in FEATURES.values()}
    return {key: (value := scores[name]) and value / 100 for key, name in names.items()}
