"""A verb as an event: who did what to whom, in whole phrases."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ..doc.features import DROPPED_SUBJECT, list_extra_features
from ..doc.lexicons import find_frame
from ..lexicon.frame import NOUN, NUMBERED_ROLES, PARTICIPANTS
from ..lexicon.functors import FUNCTORS
from .factuality import find_periphrastic_modal, merge_periphrastic_modals
from .fillers import Filler, list_fillers
from .records import (
    Record,
    collapse_whitespace,
    get_feature_cells,
    get_meta_cells,
    to_record,
)
from .sentences import extract_sentence
from .tagged_text import iter_tagged_texts

if TYPE_CHECKING:
    from spacy.tokens import Doc


_COLUMNS = (
    "source", "line", "lang", "start", "verb", "lemma", "frame", "gloss", "roleset", "score",
    "negated", "modal", "governor", "class",
)  # fmt: skip
# The order of the columns that only some verbs have.
ROLE_ORDER = (*FUNCTORS, "other")
# The functors that have a column by default. The others share the column `other`.
_COMMON_FUNCTORS = frozenset([*PARTICIPANTS, "TWHEN", "LOC"])
# The functors whose heads' lemmas have a column, as `ACT_lemma`.
_LEMMA_COLUMNS = {functor: f"{functor}_lemma" for functor in PARTICIPANTS}


def list_columns() -> list[str]:
    """Return the columns in their order. Those of a role are there only if some row fills them."""
    features = [name for name in list_extra_features() if name != DROPPED_SUBJECT.name]
    roles = [*ROLE_ORDER, *NUMBERED_ROLES, *_LEMMA_COLUMNS.values()]
    return [*_COLUMNS, *features, "pos", "verb_lemma", *roles, "sentence"]


def collect_fillers(fillers: Iterable[Filler], all_columns: bool = True) -> dict[str, str]:
    """Return the fillers by functor and by numbered role. Several under one label are joined."""
    cells: dict[str, str] = {}
    for argument, text in fillers:
        functor = argument["functor"]
        if all_columns or functor in _COMMON_FUNCTORS:
            _append_phrase(cells, functor, text)
        else:
            _append_phrase(cells, "other", f"{functor}={text}")
        if argument["role"]:
            _append_phrase(cells, argument["role"], text)
    return cells


def _collect_head_lemmas(fillers: Iterable[Filler]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for argument, _ in fillers:
        column = _LEMMA_COLUMNS.get(argument["functor"])
        if column and (lemma := (argument["referent"] or argument).get("lemma")):
            _append_phrase(cells, column, lemma)
    return cells


def _append_phrase(cells: dict[str, str], column: str, phrase: str) -> None:
    if column not in cells:
        cells[column] = phrase
    elif phrase not in cells[column].split("; "):
        cells[column] += f"; {phrase}"


def is_event(record: Record, verb: Record) -> bool:
    """Whether `verb` has a row in the event table, which a modal such as `have to` does not."""
    return find_periphrastic_modal(record, verb) is None


def join_verb_group(verb: Record) -> str:
    """Return the verb with its modal and marker, as `can give up`."""
    if not verb["modal"] and not verb["marker"]:
        return verb["text"]
    words = sorted(filter(None, (verb, verb["modal"], verb["marker"])), key=itemgetter("start"))
    return " ".join(word["text"] for word in words)


def describe_verb(verb: Record) -> str:
    # An active indicative is the unmarked case, and a dropped subject shows among the arguments.
    values = [
        value for name, value in get_feature_cells(verb).items() if name != DROPPED_SUBJECT.name
    ]
    features = ", ".join(
        [str(value) for value in values if value not in (None, "Ind", "Act", "Fin")]
    )
    notes = filter(
        None, ["denied" * bool(verb["negated"]), "noun" * (verb["pos"] == NOUN), features]
    )
    return " ".join([join_verb_group(verb), *(f"({note})" for note in notes)])


def describe_arguments(record: Record, verb: Record) -> str:
    """Return the arguments as `ACT=the firm (ARG0 buyer, implied)`."""
    described = []
    for argument, text in list_fillers(record, verb):
        role = " ".join(filter(None, (argument["role"], argument["description"])))
        notes = ", ".join(filter(None, (role, "implied" * argument["is_implied"])))
        described.append(f"{argument['functor']}={text}" + f" ({notes})" * bool(notes))
    return " | ".join(described)


def make_event_row(
    record: Record, verb: Record, class_name: str | None, all_columns: bool
) -> dict[str, Any]:
    sentence = extract_sentence(record, verb)
    verb, modal = merge_periphrastic_modals(record, verb)
    fillers = list_fillers(record, verb)
    row = {
        "source": record["source"],
        "line": record["line"],
        "lang": record["lang"],
        "start": verb["start"],
        "verb": collapse_whitespace(verb["text"]),
        "lemma": verb["lemma"],
        "frame": verb["frame"],
        "gloss": verb["gloss"],
        "roleset": verb["roleset"],
        "score": verb["score"],
        "negated": verb["negated"],
        "modal": modal,
        "governor": verb["governor"] and verb["governor"]["lemma"],
        "class": class_name,
        **{name: verb.get(name) for name in list_extra_features()},
        **collect_fillers(fillers, all_columns),
        **_collect_head_lemmas(fillers),
        "sentence": sentence,
        **get_meta_cells(record),
    }
    del row[DROPPED_SUBJECT.name]
    if verb["pos"] == NOUN:
        row |= {"pos": NOUN, "verb_lemma": verb["verb_lemma"]}
    return row


def event_rows(docs: Doc | Iterable[Doc], all_columns: bool = False) -> Iterator[dict[str, Any]]:
    """Yield a row for each event, for `pandas.DataFrame`. `line` counts the Docs from 1.

    With `all_columns`, each functor has a column, and there is no column `other`.
    """
    for tagged in iter_tagged_texts(docs):
        record = to_record(tagged)
        for verb, predicate in zip(record["verbs"], tagged.verbs.values()):
            if is_event(record, verb):
                frame = find_frame(predicate, tagged.lang)
                class_name = frame.synsemclass.name if frame and frame.synsemclass else None
                row = make_event_row(record, verb, class_name, all_columns)
                del row["source"]
                yield row
