"""A verb as a row of a concordance: for TSV, for searches and for pandas."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..doc.features import list_extra_features
from .records import (
    Record,
    collapse_whitespace,
    find_aligned_verb,
    get_context,
    get_feature_cells,
    get_meta_cells,
    get_word_text,
    pair_with_translations,
    to_record,
)
from .tagged_text import iter_tagged_texts

if TYPE_CHECKING:
    from spacy.tokens import Doc


_COLUMNS = (
    "source", "line", "lang", "start", "left", "verb", "right", "lemma", "frame", "score", "args",
    "aligned", "roleset", "gloss", "negated", "modal", "marker", "implied", "phrases", "roles",
    "referents", "aligned_text", "aligned_lemma", "aligned_frame", "aligned_gloss",
    "pos", "verb_lemma", "governor", "formemes", "arg_lemmas",
)  # fmt: skip


def list_columns() -> list[str]:
    return [*_COLUMNS, *list_extra_features()]


def make_verb_row(record: Record, verb: Record, other: Record | None) -> tuple[Any, ...]:
    """Return the cells of `list_columns` for `verb`. `other` is the record's translation."""
    left, right_context = get_context(record, verb)
    lists: list[list[str]] = [[], [], [], [], [], [], []]
    stated, implied, phrases, roles, referents, formemes, lemmas = lists
    for argument in verb["args"] or ():
        named = f"{argument['functor']}={collapse_whitespace(argument['text'])}"
        (implied if argument["is_implied"] else stated).append(named)
        phrases.append(f"{argument['functor']}={argument['phrase']}")
        if argument["description"] or argument["role"]:
            label = (
                f"{argument['role']}={collapse_whitespace(argument['text'])}"
                if argument["role"]
                else named
            )
            roles.append(
                f"{label} ({argument['description']})" if argument["description"] else label
            )
        if argument.get("formeme"):
            formemes.append(f"{argument['functor']}={argument['formeme']}")
            lemmas.append(f"{argument['functor']}={argument['lemma']}")
        if argument["referent"]:
            referents.append(f"{argument['text']}={argument['referent']['text']}")
    counterpart = find_aligned_verb(verb, other) or {}
    return (
        record["source"], record["line"], record["lang"], verb["start"], left,
        collapse_whitespace(verb["text"]), right_context, verb["lemma"], verb["frame"],
        verb["score"],
        " ".join(stated), verb["aligned"], verb["roleset"], verb["gloss"], verb["negated"],
        get_word_text(verb["modal"]), get_word_text(verb["marker"]), " ".join(implied),
        collapse_whitespace(" | ".join(phrases)), " | ".join(roles), " ".join(referents),
        verb.get("aligned_text", counterpart.get("text")),
        counterpart.get("lemma"), counterpart.get("frame"), counterpart.get("gloss"),
        verb["pos"], verb["verb_lemma"], verb["governor"] and verb["governor"]["lemma"],
        " ".join(formemes), " ".join(lemmas), *get_feature_cells(verb).values(),
    )  # fmt: skip


def iter_record_rows(record: Record) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """Yield each verb's row, and its text's metadata."""
    for text_record, other in pair_with_translations(record):
        meta = get_meta_cells(text_record)
        yield from (
            (make_verb_row(text_record, verb, other), meta) for verb in text_record["verbs"]
        )


def verb_rows(docs: Doc | Iterable[Doc]) -> Iterator[dict[str, Any]]:
    """Yield a row for each verb, for `pandas.DataFrame`. `line` counts the Docs from 1."""
    for tagged in iter_tagged_texts(docs):
        for row, meta in iter_record_rows(to_record(tagged)):
            yield dict(zip(list_columns()[1:], row[1:])) | meta
