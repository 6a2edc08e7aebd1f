"""Training any model from converted corpora."""

import sys
from collections.abc import Sequence

from spacy.language import Language
from spacy.util import registry

from ..corpus.sentence import Sentence
from ..doc.calibration import Calibration, fit_calibration
from ..evaluation.sentence_scores import score_sentence
from ..lexicon.lexicon import load_lexicon
from ..lexicon.links import add_links
from ..pipeline.architectures import RANKER, SHORT_NAMES, find_architecture
from ..pipeline.component import get_frame_component
from ..util.errors import ValencyError
from ..util.storage import LEXICON, ModelFiles, list_bundled_languages, load_bundled
from .config import check_config
from .glosses import add_glosses
from .job import Job, Trainer, require_train_extra
from .pipeline_export import assemble_pipeline

# A model that is trained from nothing on fewer verbs than this is of little use.
_MIN_VERBS = 5000


def train_pipeline(job: Job) -> Language:
    """Return the trained and calibrated pipeline."""
    name = job.config.get("model", {}).get("name")
    if not isinstance(name, str):
        raise ValencyError(
            f"{job.config_file}: [model] needs a name, one of {', '.join(SHORT_NAMES)}."
        )
    architecture = find_architecture(name)
    trainer: Trainer = registry.misc.get(architecture.trainer)
    check_config(job.config, trainer.schema, job.config_file)
    if job.parallel != "none" and architecture.name != RANKER:
        raise ValencyError("Only `paper` is trained with translations. Set parallel to none.")
    _warn_if_too_small(job)
    with require_train_extra(f"Training {name}"):
        settings, files, start = trainer.train(job)
    meta = {"model": name, "architecture": architecture.name, "lang": job.lang, **settings}
    # Only now, so that better glosses never keep a checkpoint from resuming.
    lexicon = job.lexicon
    if job.lexicon_source:
        bundled = map(load_lexicon, map(load_bundled, list_bundled_languages()))
        lexicon = add_links(lexicon, job.lexicon_source, bundled)
    glossed = add_glosses(lexicon, job.train, [job.lexicon_source, job.propbank])
    files = {**files, LEXICON: glossed.data}
    uncalibrated = ModelFiles.pack({**meta, "calibration": Calibration()}, files)
    calibration = calibrate_scores(assemble_pipeline(uncalibrated, start), job.dev)
    return assemble_pipeline(ModelFiles.pack({**meta, "calibration": calibration}, files), start)


def _warn_if_too_small(job: Job) -> None:
    verbs = sum(bool(verb.frame) for sentence in job.train for verb in sentence.verbs)
    if verbs < _MIN_VERBS:
        base_model = (
            "the bundled model" if job.lang in list_bundled_languages() else "a trained pipeline"
        )
        print(
            f"Warning: {verbs} verbs are too few to train a useful model from nothing. To teach "
            f"them to {base_model}, use `spacy-valency adapt`.",
            file=sys.stderr,
        )


def calibrate_scores(nlp: Language, dev: Sequence[Sentence]) -> Calibration:
    lexicon = load_lexicon(get_frame_component(nlp).files)
    if not dev:
        print("There is no dev set, so frame_score is not calibrated.", file=sys.stderr)
    outcomes = [
        outcome
        for gold, doc in zip(dev, nlp.pipe(sentence.text for sentence in dev))
        for outcome in score_sentence(gold, doc, lexicon).outcomes
        if outcome.verb and outcome.verb.frame
    ]
    return fit_calibration(
        [o.verb.probabilities for o in outcomes if o.verb], [o.is_correct for o in outcomes]
    )
