"""The `valency_frame` pipeline component. Light to import: its model loads on first use."""

import shutil
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import raise_error, registry

from ..doc import extensions
from ..doc.codec import store_predicates
from ..doc.lexicons import register_lexicon
from ..doc.model import Architecture, Model, NounModel, TokenAnnotations, Updater
from ..doc.predicate import Predicates
from ..lexicon.lexicon import load_lexicon
from ..text.tokenizer import optimize_tokenizer
from ..util.batching import split_batches
from ..util.errors import ValencyError
from ..util.licensing import BUNDLED_LICENSE, LICENSE_FILE, add_license
from ..util.storage import (
    DEFAULT_SIZE,
    ModelFiles,
    list_bundled_sizes,
    load_bundled,
    require_bundled,
)
from .architectures import RECURRENT, find_architecture, get_saved_architecture

NAME = "valency_frame"
_BATCH_WORDS = 30_000

Scorer = Callable[..., dict[str, Any]]
ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


@registry.scorers("spacy_valency.frame_scorer.v1")
def make_frame_scorer() -> Scorer:
    return score_frames


def score_frames(examples: Iterable[Example], **options: Any) -> dict[str, Any]:
    from ..evaluation.scorer import score_examples

    return score_examples(examples, options.get("lexicon"))


@Language.factory(
    NAME,
    assigns=[f"token._.{name}" for name in extensions.list_attribute_names()],
    default_config={
        "model": "fast",
        "nouns": False,
        "architecture": {"@architectures": RECURRENT},
        "scorer": {"@scorers": "spacy_valency.frame_scorer.v1"},
    },
    default_score_weights={"frame_f": 1.0, "frame_verb_f": 0.0, "frame_arg_f": 0.0},
)
def make_valency_frame(
    nlp: Language,
    name: str,
    model: str | None,
    nouns: bool,
    architecture: Any,
    scorer: Scorer | None,
) -> "ValencyFrame":  # noqa: UP037 (spaCy reads it at once)
    """Create the component. `model` names bundled weights, as "fast", or is None for others.

    With `nouns`, it finds noun predicates too.
    `architecture` is what `initialize` makes where there are no weights. Saved ones name their own.
    """
    extensions.require_extensions()
    if not isinstance(architecture, Architecture):
        raise ValencyError(f"The architecture of {name} is no valency model. Use {RECURRENT}.")
    if model in list_bundled_sizes() and architecture.name != RECURRENT:
        model = None
    if model in list_bundled_sizes():
        require_bundled(nlp.lang or "")
        add_license(nlp.meta, BUNDLED_LICENSE)
    elif model is not None:
        raise ValencyError(
            f"The bundled model is {' or '.join(map(repr, list_bundled_sizes()))}, not {model!r}. "
            "Train paper, per-lemma or accurate with `spacy project run train . --vars.model "
            "NAME`, and open the pipeline that it writes with spacy.load."
        )
    optimize_tokenizer(nlp.tokenizer)
    lang = nlp.lang if model else None
    return ValencyFrame(
        name,
        bundled_lang=lang,
        bundled_size=model or DEFAULT_SIZE,
        nouns=nouns,
        architecture=architecture,
        scorer=scorer,
        tokenizer=nlp.tokenizer,
    )


class ValencyFrame:
    """Finds the verbs and gives each its valency frame."""

    # `nlp.meta` would load the weights to list thousands of labels.
    hide_labels = True
    # With no thinc model, spaCy leaves the whole step to `update`, and still shows its loss.
    is_trainable, model = True, None

    def __init__(
        self,
        name: str = NAME,
        *,
        bundled_lang: str | None = None,
        bundled_size: str = DEFAULT_SIZE,
        nouns: bool = False,
        architecture: Architecture | None = None,
        files: ModelFiles | None = None,
        scorer: Scorer | None = score_frames,
        error_handler: ErrorHandler = raise_error,
        tokenizer: Any = None,
    ) -> None:
        """Create the component.

        Loading resets `tokenizer`, so setting the weights optimizes it again.
        """
        extensions.register_extensions()
        self._tokenizer, self._bundled_size, self.nouns = tokenizer, bundled_size, nouns
        self.name, self.scorer, self._error_handler = name, scorer, error_handler
        self._bundled_lang, self._architecture = (
            bundled_lang,
            architecture or find_architecture(RECURRENT),
        )
        self._updater: Updater | None = None
        # Whether the updater has learnt something that the files do not hold yet.
        self._has_unsaved_updates = False
        self._files: ModelFiles | None = None
        self._model: Model | None = None
        if files:
            self.files = files

    @property
    def files(self) -> ModelFiles:
        if self._updater and self._has_unsaved_updates:
            self._files, self._model, self._has_unsaved_updates = (
                self._updater.export_files(),
                None,
                False,
            )
            register_lexicon(self._files)
        if self._files:
            return self._files
        if self._bundled_lang is None:
            raise ValencyError(
                f"{self.name} has no weights. Open a trained pipeline with spacy.load, call "
                "nlp.initialize with gold, or leave out the `model` setting for the bundled ones."
            )
        return load_bundled(self._bundled_lang, self._bundled_size)

    @files.setter
    def files(self, files: ModelFiles) -> None:
        self._files, self._model, self._updater = files, None, None
        register_lexicon(files)
        optimize_tokenizer(self._tokenizer)

    @property
    def runtime(self) -> Model:
        files = self.files
        if self._model is None:
            model = get_saved_architecture(files).load(files)
            if self.nouns and not (isinstance(model, NounModel) and model.enable_nouns()):
                raise ValencyError(
                    "This model was not trained on nouns. Use a bundled one, or leave out `nouns`."
                )
            self._model = model
        return self._model

    @property
    def labels(self) -> tuple[str, ...]:
        """The IDs of its lexicon's frames."""
        return tuple(load_lexicon(self.files).ids) if self._has_weights else ()

    @property
    def _has_weights(self) -> bool:
        return bool(self._files or self._bundled_lang or self._updater)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Add the examples' frames to the labels. Weights that are there already stay."""
        gold = _extract_gold_sentences(get_examples())
        if self._has_weights:
            lexicon, frames = load_lexicon(self.files), (v.frame for s in gold for v in s.verbs)
            if not get_saved_architecture(self.files).updater or all(
                f in lexicon for f in frames if f
            ):
                return
        if gold:
            self._start_updater(nlp.lang or "" if nlp else gold[0].lang).prepare(gold)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Take one step with the model's optimizer. Examples with no gold frames are skipped."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if gold := _extract_gold_sentences(examples):
            losses[self.name] += self._start_updater(self._lang).update(gold, drop)
        elif not self._updater:
            warnings.warn(
                f"{self.name} learns nothing from examples with no gold frames. Make them with "
                "`spacy-valency convert`, and read them without gold_preproc or max_length.",
                stacklevel=1,
            )
        return losses

    @property
    def _lang(self) -> str:
        return self._updater.lang if self._updater else self.files.meta["lang"]

    def _start_updater(self, lang: str) -> Updater:
        if self._updater is None:
            files = self.files if self._has_weights else None
            architecture = get_saved_architecture(files) if files else self._architecture
            if not architecture.updater:
                raise ValencyError(
                    f"A {architecture.name} model cannot be updated. Train it with "
                    f"`spacy-valency train`, or list {self.name} among the frozen components."
                )
            self._updater = registry.misc.get(architecture.updater)(architecture, lang, files)
        self._has_unsaved_updates = True
        return self._updater

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in split_batches(docs, len, _BATCH_WORDS, batch_size):
            for doc, predicates in zip(batch, self.try_predict(batch)):
                if predicates is not None:
                    store_predicates(doc, predicates)
                    yield doc

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def try_predict(
        self, docs: Sequence[Doc], annotations: Sequence[TokenAnnotations] | None = None
    ) -> Sequence[Predicates | None]:
        """Return each Doc's predicates, or None for a Doc whose error the handler suppressed."""
        try:
            return self.predict(docs, annotations)
        except Exception as error:
            if len(docs) == 1 or self._error_handler is raise_error:
                self._error_handler(self.name, self, list(docs), error)
                return [None] * len(docs)
        return [
            self.try_predict([doc], annotations and annotations[n : n + 1])[0]
            for n, doc in enumerate(docs)
        ]

    def predict(
        self, docs: Sequence[Doc], annotations: Sequence[TokenAnnotations] | None = None
    ) -> list[Predicates]:
        lang = self._lang
        for vocab in {doc.vocab for doc in docs}:
            if (vocab.lang or lang) != lang:
                raise ValencyError(
                    f"This {self.name} model is for {lang!r}, but the text is in a {vocab.lang!r} "
                    f"pipeline. Add it to spacy.blank({lang!r}), or use a model for {vocab.lang!r}."
                )
        return self.runtime.predict(docs, annotations)

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Predicates]) -> None:
        for doc, verbs in zip(docs, predictions):
            store_predicates(doc, verbs)

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return (
            self.scorer(examples, lexicon=load_lexicon(self.files), **options)
            if self.scorer
            else {}
        )

    def __getstate__(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "bundled_lang": self._bundled_lang,
            "bundled_size": self._bundled_size,
            "nouns": self.nouns,
            "architecture": self._architecture,
            "files": self.files if self._updater else self._files,
            "scorer": self.scorer,
            "error_handler": self._error_handler,
            "tokenizer": self._tokenizer,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        ValencyFrame.__init__(self, **state)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.files.files)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> ValencyFrame:
        try:
            files = dict(srsly.msgpack_loads(data))
        except (ValueError, TypeError) as error:
            raise ValencyError("The model's bytes are damaged. Save the pipeline again.") from error
        self.files = ModelFiles(files)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.files.write(Path(path))
        if self._bundled_lang or self.files.meta.get("license") == BUNDLED_LICENSE:
            shutil.copyfile(LICENSE_FILE, Path(path, LICENSE_FILE.name))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> ValencyFrame:
        self.files = ModelFiles.read(Path(path))
        return self


def _extract_gold_sentences(examples: Iterable[Example]) -> list[Any]:
    from ..corpus.gold import extract_gold

    return [gold for example in examples if (gold := extract_gold(example.reference))]


def get_frame_component(nlp: Language) -> ValencyFrame:
    for _, component in reversed(nlp.pipeline):
        if isinstance(component, ValencyFrame):
            return component
    raise ValencyError(f"The pipeline has no {NAME} component. Call nlp.add_pipe({NAME!r}).")
