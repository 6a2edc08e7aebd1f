"""A few words for each frame, which tell it from its lemma's other frames."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..corpus.sentence import Sentence
from ..lexicon.frame import IDIOM_FUNCTORS, Frame, Roleset
from ..lexicon.labels import list_clauses, shorten_label, split_label
from ..lexicon.lexicon import Lexicon
from ..lexicon.patterns import describe_pattern, list_other_forms
from ..lexicon.propbank import load_rolesets
from ..lexicon.sources import read_xml_entries
from .gloss_evidence import GlossEvidence

_MAX_TRANSLATIONS, _MAX_OTHER_FORMS = 3, 2
# Of the frames that read alike, one with this fraction of their uses needs no further hint.
_DOMINANT_FRACTION = 0.75
_OFFICIAL, _SLOTS = "the lexicon", "the slots"


def add_glosses(
    lexicon: Lexicon, sentences: Iterable[Sentence], directories: Sequence[Path | None]
) -> Lexicon:
    """Return `lexicon` with glosses and roles. A frame's present gloss is its official label.

    `directories` hold the lexicon files and PropBank's.
    """
    rolesets = {roleset.id: roleset for roleset in load_rolesets(directories)} | lexicon.propbank
    entries = [entry for d in directories if d for entry in read_xml_entries(d, lexicon.lang)]
    evidence = GlossEvidence(lexicon, sentences, entries, rolesets.values())
    glosser = _Glosser(lexicon, rolesets, evidence)
    frames = [
        frame
        for rows in lexicon.entry_rows.values()
        for frame in glosser.gloss_frames(list(map(lexicon.get_by_row, rows)))
    ]
    named = {*lexicon.propbank, *(frame.propbank for frame in frames)}
    return Lexicon.from_frames(
        lexicon.lang, frames, (r for r in rolesets.values() if r.id in named)
    )


@dataclass
class _Gloss:
    frame: Frame
    source: str | None
    label: str
    # The English translation of an official label in another language.
    translation: str = ""
    hints: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        text = " = ".join(filter(None, [self.label, self.translation]))
        hints = "; ".join(self.hints)
        return f"{text} ({hints})" if text and hints else text or hints

    def add_hint(self, hint: str) -> None:
        known = split_label("; ".join([self.label, self.translation, *self.hints]))
        if hint and not split_label(hint) <= known:
            self.hints.append(hint)


@dataclass
class _Glosser:
    lexicon: Lexicon
    rolesets: Mapping[str, Roleset]
    evidence: GlossEvidence

    def gloss_frames(self, frames: list[Frame]) -> Iterator[Frame]:
        """Yield the frames of one lemma, with distinct glosses and with roles."""
        glosses = list(map(self._create_gloss, frames))
        self._add_patterns(glosses)
        numbers = {frame.id: number for number, frame in enumerate(frames, 1)}
        hint_sources: list[Callable[[Frame], str]] = [
            self._describe_rolesets,
            lambda frame: self.evidence.notes.get(frame.id, ""),
            self._describe_class,
            self._describe_typical_fillers,
            self._describe_other_forms,
            self._describe_context,
            _describe_optional_slots,
            lambda frame: f"sense {numbers[frame.id]}",
        ]
        for find_hint in hint_sources:
            for group in _group_glosses(glosses, _compute_reading):
                _add_hints(group, [find_hint(gloss.frame) for gloss in group])
        for gloss in glosses:
            frame, roleset = gloss.frame, self.rolesets.get(gloss.frame.propbank or "")
            roles = roleset.roles if roleset else frame.synsemclass and frame.synsemclass.roles
            source = gloss.source or ("its uses or its number" if gloss.hints else None)
            yield replace(frame, gloss=str(gloss) or None, gloss_source=source, roles=roles or None)

    def _create_gloss(self, frame: Frame) -> _Gloss:
        translations = (item for item in self._iter_translations(frame) if item[1])
        source, translation = next(translations, (None, ""))
        if frame.gloss:
            translation = translation or self._translate_synonyms(frame.gloss)
            return _Gloss(frame, _OFFICIAL, frame.gloss, translation)
        if names := self._join_roleset_names(frame):
            return _Gloss(frame, "PropBank", names)
        if translation:
            return _Gloss(frame, source, translation)
        if (name := _get_class_name(frame)) and name != frame.lemma.replace("_", " "):
            return _Gloss(frame, "SynSemClass", name)
        pattern = self._describe_pattern(frame)
        return _Gloss(frame, _SLOTS if pattern else None, pattern)

    def _iter_translations(self, frame: Frame) -> Iterator[tuple[str, str]]:
        """Yield the source and the text of each English translation, best first."""
        if self.lexicon.lang == "en":
            return
        linked = list(dict.fromkeys(counterpart.lemma for counterpart in frame.counterparts))
        seen = frame.translations or ()
        yield "CzEngVallex", _join_lemmas([lemma for lemma in linked if lemma in seen])
        # A link that training never showed may be a free translation, so the class goes first.
        yield "SynSemClass", _get_class_name(frame)
        yield "CzEngVallex", _join_lemmas(linked[:2])
        yield "translations in training", _join_lemmas(seen)

    def _translate_synonyms(self, label: str) -> str:
        """Return the translation of the first synonym in `label` that has one dominant frame."""
        for frames in filter(None, map(self.lexicon.frames, list_clauses(label))):
            best = max(frames, key=lambda frame: frame.frequency)
            is_dominant = best.frequency > _DOMINANT_FRACTION * sum(f.frequency for f in frames)
            texts = [text for _, text in self._iter_translations(best) if text]
            if texts and (is_dominant or len(frames) == 1):
                return texts[0]
        return ""

    def _add_patterns(self, glosses: list[_Gloss]) -> None:
        """Add the pattern of each idiom, and of the frames that share a label."""
        for group in _group_glosses(glosses, lambda gloss: split_label(gloss.label)):
            short = [self._describe_pattern(gloss.frame) for gloss in group]
            patterns = [
                self._describe_pattern(gloss.frame, with_rare_slots=short.count(pattern) > 1)
                for gloss, pattern in zip(group, short)
            ]
            for gloss, pattern in zip(group, patterns):
                is_idiom = any(slot.functor in IDIOM_FUNCTORS for slot in gloss.frame.slots or ())
                # A dominant frame needs a pattern only to be told from one with the same pattern.
                is_implied = _is_dominant(gloss, group) and patterns.count(pattern) == 1
                if is_idiom or (len(set(patterns)) > 1 and not is_implied):
                    gloss.add_hint(pattern)

    def _describe_pattern(self, frame: Frame, with_rare_slots: bool = False) -> str:
        typical = replace(frame, slots=self.evidence.complete_slots(frame, with_rare_slots))
        return describe_pattern(
            typical, self.lexicon.lang, self._list_fillers(frame, *IDIOM_FUNCTORS)
        )

    def _describe_rolesets(self, frame: Frame) -> str:
        """Return the clauses of the rolesets' names that the official label lacks."""
        known = split_label(frame.gloss or "")
        clauses = list_clauses(self._join_roleset_names(frame))
        return ", ".join(clause for clause in clauses if clause.lower() not in known)

    def _join_roleset_names(self, frame: Frame) -> str:
        rolesets = (self.rolesets.get(name or "") for name in frame.rolesets or [frame.propbank])
        return shorten_label("; ".join(dict.fromkeys(r.name for r in rolesets if r)))

    def _describe_class(self, frame: Frame) -> str:
        name = _get_class_name(frame)
        return f"like {name}" if name and name != frame.lemma.replace("_", " ") else ""

    def _describe_typical_fillers(self, frame: Frame) -> str:
        if objects := self._list_fillers(frame, "PAT"):
            return f"e.g. {objects}"
        return f"of {subjects}" if (subjects := self._list_fillers(frame, "ACT")) else ""

    def _list_fillers(self, frame: Frame, *functors: str) -> str:
        return ", ".join(self.evidence.list_fillers(frame, *functors))

    def _describe_other_forms(self, frame: Frame) -> str:
        phrases = list_other_forms(frame, self.lexicon.lang)[:_MAX_OTHER_FORMS]
        return f"also {', '.join(phrases)}" if phrases else ""

    def _describe_context(self, frame: Frame) -> str:
        words = self.evidence.list_context_words(frame)
        return f"near {', '.join(words)}" if words else ""


def _describe_optional_slots(frame: Frame) -> str:
    functors = [slot.functor for slot in frame.slots or () if slot.obligatory is False]
    return f"optional {', '.join(functors)}" if functors else ""


def _compute_reading(gloss: _Gloss) -> object:
    """Return a value that is equal for glosses that read alike."""
    return split_label("; ".join(filter(None, [gloss.label, gloss.translation, *gloss.hints])))


def _group_glosses(glosses: list[_Gloss], key: Callable[[_Gloss], object]) -> list[list[_Gloss]]:
    groups = defaultdict(list)
    for gloss in glosses:
        groups[key(gloss)].append(gloss)
    return list(groups.values())


def _add_hints(group: list[_Gloss], hints: list[str]) -> None:
    """Add a hint to each gloss of `group` except a dominant one, if the hints differ."""
    if len(set(map(split_label, hints))) == 1:
        return
    for gloss, hint in zip(group, hints):
        # The others would not become distinct from a dominant one without hints.
        if not (all(hints) and _is_dominant(gloss, group)):
            gloss.add_hint(hint)


def _is_dominant(gloss: _Gloss, group: list[_Gloss]) -> bool:
    return gloss.frame.frequency > _DOMINANT_FRACTION * sum(g.frame.frequency for g in group)


def _get_class_name(frame: Frame) -> str:
    return (frame.synsemclass and frame.synsemclass.name) or ""


def _join_lemmas(lemmas: Sequence[str]) -> str:
    return ", ".join(lemma.replace("_", " ") for lemma in lemmas[:_MAX_TRANSLATIONS])
