"""The `train-parallel` job."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import NonNegativeFloat, PositiveFloat, create_model

from ...corpus.gold import read_pairs, read_set
from ...corpus.held_out import HeldOutTexts
from ...corpus.sentence import Sentence
from ...pipeline.loading import open_pipeline
from ...training.config import Section, check_config, read_config
from ...training.lexicon import build_lexicon
from ...util.errors import ValencyError
from ...util.storage import ModelFiles
from ..alignment_model import load_link_weights
from ..mapping import CUES
from .alignment_training import train_table
from .association import Association
from .reranker_training import train_reranker

_CUE_FIELDS: dict[str, Any] = dict.fromkeys(CUES, NonNegativeFloat)
_Weights = create_model("Weights", __base__=Section, smoothing=PositiveFloat, **_CUE_FIELDS)
_PairConfig = create_model("PairConfig", __base__=Section, weights=_Weights)


def train_pair(
    config: Path,
    corpus: Path,
    langs: Sequence[str],
    lexicon: Path | None,
    pipelines: Sequence[str] = (),
) -> ModelFiles:
    """Return the pair's table. With `pipelines`, the config's weights are only the initial ones."""
    nlps = [open_pipeline(None if p == "bundled" else p, lang) for p, lang in zip(pipelines, langs)]
    dev = read_split_pairs(corpus, langs, "dev") if nlps else []
    weights, pairs = read_initial_weights(config, langs), read_split_pairs(corpus, langs, "train")
    lexicons = [
        build_lexicon(lang, sentences, source=lexicon)
        for lang, sentences in zip(langs, zip(*pairs))
    ]
    files = train_table(Association(pairs), lexicons, weights, load_link_weights())
    return train_reranker(files, nlps, dev) if nlps else files


def read_split_pairs(
    corpus: Path, langs: Sequence[str], name: str
) -> list[tuple[Sentence, Sentence]]:
    """Return the sentences of the split `name` that have one ID in both languages."""
    pairs = read_pairs(corpus, *(read_set(corpus, lang, name) for lang in langs))
    for language_index, lang in enumerate(langs) if name == "train" else ():
        held_out = HeldOutTexts([corpus], lang)
        pairs = [pair for pair in pairs if pair[language_index].text not in held_out]
    if pairs:
        return pairs
    split_name = "training" if name == "train" else name
    raise ValencyError(
        f"{corpus}: no {split_name} sentence is in both {' and '.join(langs)}. Convert a parallel "
        "corpus, in which translations share a sentence ID."
    )


def read_initial_weights(config: Path, langs: Sequence[str]) -> list[dict[str, float]]:
    return [
        check_config(read_config(config, lang), _PairConfig, config)["weights"] for lang in langs
    ]
