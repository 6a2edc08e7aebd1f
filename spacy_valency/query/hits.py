"""The verbs in tagged files, filtered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..io.governors import add_governors
from ..io.records import Record, pair_with_translations
from ..lexicon.frame import VERB, get_base, normalize_lemma
from ..util.errors import ValencyError, print_note
from .counterparts import find_translation
from .inputs import read_records
from .name_resolution import NameResolver
from .properties import parse_feature_filter, parse_formeme_filter
from .record_reader import Location, make_format_error
from .roles import RoleFilter, get_arguments

# What a record of format 1 lacks.
_NEW_IN_VERBS = {"negated": None, "modal": None, "marker": None}
# And what one of format 2 lacks too.
_NEW_IN_PREDICATES = {"pos": VERB, "verb_lemma": None, "governor": None}
_NEW_IN_ARGUMENTS = {"is_implied": False, "role": None, "description": None, "referent": None}


class Hit(NamedTuple):
    record: Record
    verb: Record
    # The record's translation.
    other: Record | None


@dataclass
class Query:
    # The pipeline that tagged the text, if it was not a bundled one.
    pipeline: str | None = None
    lang: str | None = None
    lemmas: Sequence[str] = ()
    # Whether `give` stands for `give_up` and the like too.
    phrasal: bool = False
    frames: Sequence[str] = ()
    rolesets: Sequence[str] = ()
    classes: Sequence[str] = ()
    # A verb must have an argument of each.
    functors: Sequence[str] = ()
    # As `ACT`, or as `PAT=bakery`.
    roles: Sequence[str] = ()
    # What the verb's translation must be.
    aligned_lemmas: Sequence[str] = ()
    aligned_frames: Sequence[str] = ()
    min_score: float = 0.0
    # The user's copy of a lexicon, whose examples are shown.
    xml: Path | None = None
    # As `tense=Past`, and as `PAT=n:na+4`.
    features: Sequence[str] = ()
    formemes: Sequence[str] = ()
    # Whether the translation must have no verb, noun or modal for it.
    untranslated: bool = False
    # How many verbs have passed, and how many failed on their score alone.
    match_count: int = field(default=0, init=False)
    dropped_count: int = field(default=0, init=False)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Query:
        """Return the query of those of a command's `options` that are set and name a field."""
        return cls(**{f.name: options[f.name] for f in fields(cls) if options.get(f.name)})

    def __post_init__(self) -> None:
        self.names = NameResolver(self.pipeline, self.xml)
        self.role_filters = [RoleFilter.parse(role, self.names) for role in self.roles]
        self._filters = [
            *(role_filter.matches_verb for role_filter in self.role_filters),
            *map(parse_feature_filter, self.features),
            *(parse_formeme_filter(text, self.names.resolve_functor) for text in self.formemes),
        ]
        self._functors = set(map(self.names.resolve_functor, self.functors))
        self._lemmas, self._aligned_lemmas = (
            {normalize_lemma(lemma).lower() for lemma in names}
            for names in (self.lemmas, self.aligned_lemmas)
        )
        self._aligned_frames = self.names.expand_ids(self.aligned_frames)
        # Releases differ in their glosses, which must not split one sense's count.
        self._glosses: dict[tuple[str, str], str | None] = {}
        # The names that no verb has had yet. A text can have names that no lexicon has.
        self._unseen_names = {
            *self._lemmas, *self._aligned_lemmas, *self.frames, *self.aligned_frames, *self.rolesets
        }  # fmt: skip

    @cached_property
    def _frames(self) -> set[str] | None:
        """The IDs that pass, where the query limits them."""
        frame_ids = self.names.expand_ids(self.frames) if self.frames else None
        if self.classes:
            members = set().union(*map(self.names.find_class_members, self.classes))
            frame_ids = members if frame_ids is None else frame_ids & members
        return frame_ids

    @property
    def has_filters(self) -> bool:
        """Whether some verbs of its language may not pass."""
        names = self.lemmas, self.frames, self.rolesets, self.classes, self.functors
        return any([*names, self._filters, self.min_score])

    def search(self, inputs: Sequence[Path]) -> Iterator[Hit]:
        # No text that has one of the unseen names may be skipped.
        labels = (self._lemmas or self._functors) if self._unseen_names <= self._lemmas else ()
        texts = self.search_records(read_records(inputs, labels))
        yield from (hit for _, hits in texts for hit in hits)
        self.check_names()

    def check_names(self) -> None:
        """Raise an error for a lemma, frame or roleset that neither a lexicon nor the text has."""
        for name in sorted(self._unseen_names):
            self.names.check_sense_name(name)

    def search_texts(self, inputs: Sequence[Path]) -> Iterator[tuple[Record, list[Hit]]]:
        """Yield each text in the requested language, with its matching verbs."""
        return self.search_records(read_records(inputs))

    def search_records(
        self, records: Iterable[tuple[Location, Record]]
    ) -> Iterator[tuple[Record, list[Hit]]]:
        for where, record in records:
            try:
                pairs = pair_with_translations(record)
                for text_record, _ in pairs:
                    if not isinstance(text_record["text"], str):
                        raise make_format_error(where)
                    self._upgrade_records(text_record["verbs"])
                    self._unify_glosses(text_record["verbs"])
                    for verb in text_record["verbs"] if self._unseen_names else ():
                        lemma = verb["lemma"].lower()
                        self._unseen_names -= {
                            lemma,
                            get_base(lemma),
                            verb["frame"],
                            verb["roleset"],
                            verb["verb_lemma"],
                        }
                texts = [
                    (
                        text_record,
                        [
                            hit
                            for v in text_record["verbs"]
                            if self._matches_hit(hit := Hit(text_record, v, other))
                        ],
                    )
                    for text_record, other in pairs
                    if self.lang in (None, text_record["lang"])
                ]
            except (KeyError, TypeError, AttributeError) as error:
                raise make_format_error(where) from error
            yield from texts

    def print_summary(self) -> None:
        if self.min_score:
            total = self.match_count + self.dropped_count
            print_note(
                f"--min-score {self.min_score:g} dropped {self.dropped_count} of {total} verbs."
            )
        elif not self.match_count:
            print_note("No verb matches the query.")

    def _matches_hit(self, hit: Hit) -> bool:
        verb = hit.verb
        fits = (
            self._has_lemma(verb, self._lemmas)
            and (self._frames is None or verb["frame"] in self._frames)
            and (not self.rolesets or verb["roleset"] in self.rolesets)
            and (
                not self._functors or self._functors <= {a["functor"] for a in get_arguments(verb)}
            )
            and (not self._filters or all(matches(hit.record, verb) for matches in self._filters))
            and (not self.untranslated or _is_untranslated(hit))
            and (not (self._aligned_lemmas or self._aligned_frames) or self._is_translated(hit))
        )
        is_confident = (verb["score"] or 0) >= self.min_score
        self.match_count, self.dropped_count = (
            self.match_count + (fits and is_confident),
            self.dropped_count + (fits and not is_confident),
        )
        return fits and is_confident

    def _has_lemma(self, verb: Record, lemmas: set[str]) -> bool:
        """Whether the lemma of `verb`, or of a noun's verb, is among `lemmas`, if there are any."""
        if not lemmas:
            return True
        names = verb["lemma"].lower(), verb.get("verb_lemma") or ""
        return any(name in lemmas or (self.phrasal and get_base(name) in lemmas) for name in names)

    def _is_translated(self, hit: Hit) -> bool:
        counterpart = find_translation(*hit[:2], require_translation(hit))
        return (
            counterpart is not None
            and self._has_lemma(counterpart, self._aligned_lemmas)
            and (not self._aligned_frames or counterpart["frame"] in self._aligned_frames)
        )

    def _unify_glosses(self, verbs: Iterable[Record]) -> None:
        """Give each verb the gloss that its sense had first."""
        for verb in verbs:
            key = verb["lemma"], verb["frame"] or verb["roleset"]
            verb["gloss"] = self._glosses.setdefault(key, verb["gloss"])

    def _upgrade_records(self, verbs: list[Record]) -> None:
        """Add the fields that the records of earlier formats lack."""
        if all("governor" in verb for verb in verbs):
            return
        for verb in (verb for verb in verbs if "negated" not in verb):
            frame = self.names.find_frame(verb["frame"])
            known = {"roleset": frame and frame.propbank, "gloss": frame and frame.gloss}
            verb.update(_NEW_IN_VERBS | known | verb)
            for argument in verb["args"] or ():
                span = argument["start"], argument["start"] + len(argument["text"])
                argument.update(
                    _NEW_IN_ARGUMENTS | {"phrase": argument["text"], "span": span} | argument
                )
        for verb in verbs:
            verb.update(_NEW_IN_PREDICATES)
        add_governors(verbs)


def _is_untranslated(hit: Hit) -> bool:
    """Whether `hit` is a verb with no counterpart. A noun is linked only from a verb."""
    return hit.verb["pos"] == VERB and not find_translation(*hit[:2], require_translation(hit))


def require_translation(hit: Hit) -> Record:
    if hit.other is None:
        raise ValencyError(
            f"{hit.record['source']}, line {hit.record['line']}: this text has no translation. "
            "Name what `spacy-valency tag-parallel` wrote."
        )
    return hit.other
