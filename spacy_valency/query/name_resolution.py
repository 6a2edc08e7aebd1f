"""The frames, classes and functors that a query names."""

import difflib
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

from ..lexicon.frame import NOUN, Frame, Role, SynSemClass, format_with_gloss, normalize_lemma
from ..lexicon.lexicon import Lexicon
from ..neural.runtime.inventory import read_functors
from ..util.errors import ValencyError
from ..util.storage import ModelFiles, is_bundled_name, list_bundled_languages
from .lookup import open_lexicons

_MAX_EXAMPLES = 2


class NameResolver:
    def __init__(self, pipeline: str | None, xml: Path | None = None) -> None:
        self._pipeline = None if is_bundled_name(pipeline) else pipeline
        self._has_examples = xml is not None
        if xml:
            # A wrong file is reported before any text is read.
            self._lexicons = open_lexicons(pipeline, xml=xml)

    @cached_property
    def _lexicons(self) -> list[Lexicon]:
        return open_lexicons(self._pipeline)

    def find_frame(self, frame_id: str | None) -> Frame | None:
        if not frame_id:
            return None
        # Tagging gives canonical IDs, so the table of all the aliases is seldom needed.
        for lexicon in self._lexicons:
            if frame_id in lexicon.canonical_rows:
                return lexicon.get_by_row(lexicon.canonical_rows[frame_id])
        return next(filter(None, (lexicon.get(frame_id) for lexicon in self._lexicons)), None)

    def list_frames(self, lemma: str, lang: str) -> list[Frame]:
        return [
            f for lexicon in self._lexicons if lexicon.lang == lang for f in lexicon.frames(lemma)
        ]

    def has_frames(self, lemma: str) -> bool:
        return any(lemma in lexicon.lemma_rows for lexicon in self._lexicons)

    def find_class(self, frame_id: str | None) -> SynSemClass | None:
        frame = self.find_frame(frame_id)
        return frame.synsemclass if frame else None

    def format_example_cells(self, frame_id: str | None, prefix: str = "") -> dict[str, str]:
        """Return the column of the frame's examples, or no column without a user's lexicon."""
        if not self._has_examples:
            return {}
        frame = self.find_frame(frame_id)
        examples = (frame and frame.examples) or ()
        return {f"{prefix}lexicon_examples": " | ".join(examples[:_MAX_EXAMPLES])}

    def expand_ids(self, names: Iterable[str]) -> set[str]:
        """Return all the IDs of these frames."""
        known = filter(None, map(self.find_frame, names))
        return {*names, *(name for frame in known for name in (frame.id, *frame.aliases))}

    def check_sense_name(self, name: str) -> None:
        """Raise an error with suggestions unless a lexicon has this lemma, frame or roleset."""
        for lexicon in self._lexicons:
            roleset_lemmas = (roleset.rpartition(".")[0] for roleset in lexicon.propbank)
            tables = lexicon.rows, lexicon.lemma_rows, lexicon.base_rows, lexicon.propbank
            if (NOUN, name) in lexicon.entry_rows:
                return
            if any(name in table for table in tables) or name in roleset_lemmas:
                return
        similar = [match for lexicon in self._lexicons for match in lexicon.suggest_names(name)]
        advice = f"Did you mean {', '.join(similar)}?" if similar else "Try `spacy-valency lookup`."
        raise ValencyError(
            f"Neither the text nor the lexicon has a lemma, frame or roleset {name!r}. {advice}"
        )

    @cached_property
    def _classes(self) -> dict[str, SynSemClass]:
        """The class of each frame that has one."""
        return {f.id: f.synsemclass for lex in self._lexicons for f in lex if f.synsemclass}

    def find_class_members(self, name: str) -> set[str]:
        """Return the frames of the class with this ID, or of all the classes with this name."""
        key = normalize_lemma(name).lower().replace("_", " ")
        members = {f for f, group in self._classes.items() if key in (group.id.lower(), group.name)}
        if not members:
            raise ValencyError(f"No frame has the class {name!r}. {self._suggest_classes(key)}")
        return members

    def _suggest_classes(self, name: str) -> str:
        frames = [frame for lexicon in self._lexicons for frame in lexicon.frames(name)]
        frames.sort(key=lambda frame: -frame.frequency)
        groups = [frame.synsemclass for frame in frames if frame.synsemclass]
        if labels := list(dict.fromkeys(format_with_gloss(g.id, g.name) for g in groups)):
            return f"The senses of that verb are in {', '.join(labels[:5])}."
        names = {group.name for group in self._classes.values() if group.name}
        if close := difflib.get_close_matches(name, sorted(names), 3, 0.75):
            return f"Did you mean {', '.join(close)}?"
        return "`spacy-valency lookup` shows each frame's class, such as vec00035 (buy)."

    def is_description(self, name: str) -> bool:
        """Whether any role is described with these words."""
        return any(name in role.description.lower() for role in self._iter_roles())

    def _iter_roles(self) -> Iterator[Role]:
        for lexicon in self._lexicons:
            for roleset in lexicon.propbank.values():
                yield from roleset.roles
        for frame in chain(*self._lexicons):
            yield from frame.roles or ()
            yield from frame.synsemclass.roles if frame.synsemclass else ()

    def resolve_functor(self, name: str) -> str:
        """Return the functor in the models' spelling, or raise an error if no model predicts it."""
        sources = [self._pipeline] if self._pipeline else list_bundled_languages()
        known = {
            f.upper(): f for source in sources for f in read_functors(ModelFiles.locate(source))
        }
        if known and name.upper() not in known:
            close = difflib.get_close_matches(name.upper(), known, 3, 0.5) or list(known)[:3]
            raise ValencyError(
                f"No functor is called {name!r}. Did you mean {' or '.join(close)}? For a trained "
                "pipeline's own functors, name it with -p."
            )
        return known.get(name.upper(), name)
