"""The `adapt` job: from a user's corrections to a new pipeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat
from spacy.language import Language

from ..corpus.review import resolve_choices
from ..corpus.sentence import Sentence
from ..lexicon.lexicon import load_lexicon
from ..neural.training.settings import LossSection, TrainingSection
from ..pipeline.architectures import get_saved_architecture, get_saved_encoder
from ..pipeline.component import get_frame_component
from ..pipeline.loading import open_pipeline, resolve_language
from ..training.config import Fraction, Section, check_config, read_config
from ..training.job import require_train_extra
from ..training.pipeline_export import assemble_pipeline
from ..util.errors import ValencyError, escape_controls
from ..util.licensing import BUNDLED_LICENSE
from ..util.storage import ModelFiles, find_pipeline_directory, is_bundled_name
from .correction_reader import REVIEWED, read_corrections
from .corrections import (
    AnnotatedPredicate,
    add_argument_lemmas,
    describe_new_labels,
    normalize_corrections,
)
from .step_size import try_step_sizes


class _AdaptTraining(TrainingSection):
    dropout: Fraction


class _RehearsalSection(Section):
    general: NonNegativeInt
    variants: NonNegativeInt
    contrasts: NonNegativeInt
    weight: NonNegativeFloat
    max_verbs: NonNegativeInt


class _StepSizeSection(Section):
    min_verbs: NonNegativeInt
    held_out: Fraction
    candidates: Annotated[list[PositiveFloat], Field(min_length=1)]


class _AdaptConfig(Section):
    training: _AdaptTraining
    rehearsal: _RehearsalSection
    step_size: _StepSizeSection
    loss: LossSection


class AdaptJob:
    def __init__(
        self,
        gold: Sequence[Path],
        lang: str | None = None,
        pipeline: str | None = None,
        encoding: str = "utf-8",
        overrides: Sequence[str] = (),
    ) -> None:
        """Read the settings and the corrections. `pipeline` is None for the bundled model."""
        self.gold, self.pipeline = gold, pipeline
        config = read_config(Path(__file__).with_name("adapt.cfg"), "", overrides)
        self._config = check_config(config, _AdaptConfig, "--set")
        self.lang, self._sentences = self._read_gold(resolve_language(pipeline, lang), encoding)
        self.inputs = [
            *gold,
            *([] if is_bundled_name(pipeline) else [find_pipeline_directory(pipeline or "")]),
        ]
        # After `run`, it has the lines of the report. Making them fills the pipeline's vocabulary
        # with the gold's words, so they are to be read only after the pipeline is saved.
        self.report: Iterator[str] = iter(())

    def run(self) -> Language:
        """Return the adapted pipeline."""
        with require_train_extra("Adapting"):
            from ..neural.export.model_files import export_network
            from .fine_tuning import FineTuner
            from .report import generate_report

        nlp = open_pipeline(self.pipeline, self.lang)
        start = get_frame_component(nlp).files
        # It refuses a model that is no network.
        get_saved_encoder(start)
        resolve_choices(
            (s for s in self._sentences if REVIEWED in s.annotates), load_lexicon(start)
        )
        annotated = normalize_corrections(self._sentences, nlp)
        for line in describe_new_labels(annotated, start):
            print(escape_controls(line), flush=True)

        def train(verbs: Sequence[AnnotatedPredicate]) -> FineTuner:
            with require_train_extra("Adapting"):
                fine_tuner = FineTuner(nlp, verbs, self._config)
            fine_tuner.train()
            return fine_tuner

        def export_pipeline(fine_tuner: FineTuner, step_size: float) -> Language:
            network = fine_tuner.build_network(step_size)
            network.inventory = add_argument_lemmas(network.inventory, fine_tuner.annotated)
            settings, files = export_network(network)
            meta = start.meta | settings | {"architecture": get_saved_architecture(start).name}
            if BUNDLED_LICENSE in nlp.meta["license"]:
                meta["license"] = BUNDLED_LICENSE
            return self._build_pipeline(ModelFiles.pack(meta, files), self.lang)

        trial = try_step_sizes(
            annotated, self._config, lambda verbs: partial(export_pipeline, train(verbs))
        )
        fine_tuner = train(annotated)
        adapted = export_pipeline(fine_tuner, trial.step_size if trial else 1.0)
        report = generate_report(nlp, adapted, annotated, fine_tuner.rehearsal)
        self.report = chain(report, [trial.describe()] if trial else [])
        return adapted

    def _read_gold(self, lang: str | None, encoding: str) -> tuple[str, list[Sentence]]:
        sentences = read_corrections(self.gold, lang, encoding)
        langs = sorted({sentence.lang for sentence in sentences if sentence.verbs})
        named = ", ".join(map(str, self.gold))
        if not langs:
            raise ValencyError(
                f"{named}: no word is marked. Put Frame= and FrameLemma= in a verb's MISC column."
            )
        if (lang := lang or (langs[0] if len(langs) == 1 else None)) not in langs:
            raise ValencyError(f"{named}: the gold is in {' and '.join(langs)}. Name one with -l.")
        selected = [sentence for sentence in sentences if sentence.lang == lang]
        notes = {
            "sentence(s) in another language are left out": len(sentences) - len(selected),
            "sentence(s) mark no word, and so teach nothing": sum(not s.verbs for s in selected),
            "noun(s) are left out, since only verbs are adapted": sum(
                len(s.nouns) for s in selected
            ),
            "verb(s) share a token with another, and are left out": sum(
                len(s.unplaced) for s in selected
            ),
        }
        for note in (f"{count} {text}." for text, count in notes.items() if count):
            print(note)
        return selected[0].lang, [replace(s, nouns=[]) for s in selected if s.verbs]

    def _build_pipeline(self, files: ModelFiles, lang: str) -> Language:
        """Return the starting pipeline, renamed, with `files` as its model."""
        if not is_bundled_name(self.pipeline):
            nlp = open_pipeline(self.pipeline, lang)
            get_frame_component(nlp).files = files
        else:
            nlp = assemble_pipeline(files)
        nlp.meta.update(name="valency_adapted", description="Adapted valency frames")
        return nlp
