"""What to train and on what: a config, corpora and a lexicon."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel
from spacy.language import Language

from ..corpus.gold import list_languages, read_pairs, read_set
from ..corpus.held_out import HeldOutTexts
from ..corpus.sentence import FRAMES, Sentence
from ..lexicon.lexicon import Lexicon
from ..util.errors import ValencyError
from .config import Settings, read_config
from .lexicon import build_lexicon

_CALIBRATION_SENTENCES = 1500


@dataclass
class Job:
    lang: str
    config_file: Path
    # Directories that `convert` wrote.
    corpora: Sequence[Path]
    # Checkpoints and caches are kept beside it.
    output_directory: Path
    lexicon_source: Path | None = None
    propbank: Path | None = None
    # For `paper` and `per-lemma`.
    parser: str = ""
    parallel: str = "none"
    # For `fast` and `accurate`: a pipeline to learn from, and text for it to label.
    teacher: Path | None = None
    unlabeled_text: Path | None = None
    # Settings, as `training.epochs=3`.
    overrides: Sequence[str] = ()
    # The keys of the job whose checkpoint it may replace, and whether it may replace any file.
    keys: Sequence[str] = ()
    overwrite: bool = False

    @cached_property
    def config(self) -> Settings:
        return read_config(self.config_file, self.lang, self.overrides)

    @property
    def inputs(self) -> list[Path]:
        parser = Path(self.parser) if self.parser and Path(self.parser).exists() else None
        optional = [self.lexicon_source, self.propbank, self.teacher, self.unlabeled_text, parser]
        return [self.config_file, *self.corpora, *filter(None, optional)]

    def get_cache_directory(self, name: str) -> Path:
        """Return a path beside the pipeline, for data that holds corpus text and must not be
        shipped.
        """
        pipeline = self.output_directory.resolve()
        return pipeline.with_name(f"{name}.cache" if name == pipeline.name else name)

    @cached_property
    def held_out(self) -> HeldOutTexts:
        return HeldOutTexts(self.corpora, self.lang)

    @cached_property
    def _train_sets(self) -> list[list[Sentence]]:
        return [
            self.held_out.filter_sentences(read_set(corpus, self.lang, "train"), corpus)
            for corpus in self.corpora
        ]

    @cached_property
    def train(self) -> list[Sentence]:
        sentences = [sentence for train_set in self._train_sets for sentence in train_set]
        if not any(verb.frame for sentence in sentences for verb in sentence.verbs):
            raise ValencyError(
                f"{', '.join(map(str, self.corpora))}: no training sentences with frames in "
                f"{self.lang!r}. Check the language, and the counts that `convert` reports."
            )
        return sentences

    @cached_property
    def dev(self) -> list[Sentence]:
        """An even sample of each corpus's dev set, so that no one of them outweighs the rest."""
        sets = [read_set(corpus, self.lang, "dev") for corpus in self.corpora]
        sampled = [s for set in sets for s in set[:: len(set) // _CALIBRATION_SENTENCES + 1]]
        return [sentence for sentence in sampled if FRAMES in sentence.annotates]

    @cached_property
    def pairs(self) -> list[tuple[Sentence, Sentence]]:
        """The training sentences that have a translation, with it."""
        if not any(sentence.alignment for sentence in self.train):
            return []
        return [
            pair
            for corpus, sentences in zip(self.corpora, self._train_sets)
            for other in list_languages(corpus)
            if other != self.lang
            for pair in read_pairs(corpus, sentences, read_set(corpus, other, "train"))
            if pair[0].alignment
        ]

    @cached_property
    def lexicon(self) -> Lexicon:
        return build_lexicon(self.lang, self.train, self.pairs, self.lexicon_source, self.propbank)


class Trained(NamedTuple):
    # What `model.json` is to hold, and the model's other files, by name.
    meta: dict[str, Any]
    files: dict[str, bytes]
    # Opens the pipeline that the model goes after, if it needs one.
    start: Callable[[], Language] | None = None


@dataclass(frozen=True)
class Trainer:
    """What an `Architecture` names in `spacy.registry.misc`."""

    schema: type[BaseModel]
    train: Callable[[Job], Trained]


@contextmanager
def require_train_extra(task: str) -> Iterator[None]:
    """Raise a missing import as an error that names `task` and the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ValencyError(
            f"{task} needs {error.name}. Install the extra: pip install '.[train]'"
        ) from error
