"""Finding senses by lemma, form or ID, in one lexicon or in all the bundled ones, and functors."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..lexicon.frame import Frame, Roleset, get_base, normalize_lemma
from ..lexicon.functors import FUNCTORS
from ..lexicon.lexicon import Lexicon, add_examples, load_lexicon
from ..text.normalization import remove_diacritics
from ..util.errors import ValencyError
from ..util.storage import (
    ModelFiles,
    check_language,
    is_bundled_name,
    list_bundled_languages,
    load_bundled,
)


@dataclass
class Functor:
    label: str
    name: str
    explanation: str


type Entry = Frame | Roleset | Functor


@dataclass
class Lookup:
    entries: Sequence[Entry]
    # The class that the entries are the members of.
    title: str = ""
    # The phrasal and reflexive verbs of the same base, and lemmas that differ only in diacritics.
    related_lemmas: Sequence[str] = ()
    # Whether the first entry is the requested roleset, and the others are its frames.
    is_roleset: bool = False


def _locate_models(pipeline: str | None, lang: str | None) -> list[ModelFiles]:
    if pipeline and not is_bundled_name(pipeline):
        check_language(pipeline, lang)
        return [ModelFiles.locate(pipeline)]
    return list(map(load_bundled, [lang] if lang else list_bundled_languages()))


def open_lexicons(
    pipeline: str | None, lang: str | None = None, xml: Path | None = None
) -> list[Lexicon]:
    return add_examples(list(map(load_lexicon, _locate_models(pipeline, lang))), xml)


def look_up_name(
    query: str, pipeline: str | None = None, lang: str | None = None, xml: Path | None = None
) -> Lookup:
    """Return the functor, frame, roleset or class that `query` names, or that lemma's senses."""
    lexicons, name = open_lexicons(pipeline, lang, xml), query.strip().rpartition("#")[2]
    lemma = normalize_lemma(name).lower()
    if name not in FUNCTORS:
        if entries := [entry for lexicon in lexicons for entry in _find_senses(lexicon, name)]:
            related = [other for lex in lexicons for other in _list_related_lemmas(lex, lemma)]
            is_roleset = any(name in lexicon.propbank for lexicon in lexicons)
            return Lookup(entries, related_lemmas=related, is_roleset=is_roleset)
        if lemma.startswith("vec") and (members := _find_class(lexicons, lemma)):
            return members
    if name.upper() in FUNCTORS:
        return Lookup([Functor(name.upper(), *FUNCTORS[name.upper()])])
    if entries := [
        entry
        for files, lexicon in zip(_locate_models(pipeline, lang), lexicons)
        for guess in _guess_lemmas(files, lexicon, lemma)
        for entry in _find_senses(lexicon, guess)
    ]:
        return Lookup(entries)
    close = [suggestion for lexicon in lexicons for suggestion in lexicon.suggest_names(name)]
    close += difflib.get_close_matches(name, FUNCTORS, 2)
    advice = (
        f"Did you mean {', '.join(close)}?" if close else "Give an infinitive, or a frame's ID."
    )
    raise ValencyError(f"No lemma or frame is called {query!r}. {advice}")


def _find_senses(lexicon: Lexicon, name: str) -> Sequence[Frame | Roleset]:
    # An alias has digits, and indexing the aliases takes long.
    if name in (lexicon.canonical_rows if name.isalpha() else lexicon):
        return [lexicon[name]]
    if name in lexicon.propbank:
        return [lexicon.propbank[name], *(f for f in lexicon if name in _get_rolesets(f))]
    frames, lemma = lexicon.frames(name), normalize_lemma(name).lower()
    linked = {roleset_id for frame in frames for roleset_id in _get_rolesets(frame)}
    others = (
        roleset_id
        for roleset_id in sorted(lexicon.propbank)
        if roleset_id.rpartition(".")[0] == lemma
    )
    return [*frames, *(lexicon.propbank[other] for other in others if other not in linked)]


def _get_rolesets(frame: Frame) -> Sequence[str | None]:
    return frame.rolesets or [frame.propbank]


def _find_class(lexicons: Sequence[Lexicon], class_id: str) -> Lookup | None:
    members = [f for lex in lexicons for f in lex if f.synsemclass and f.synsemclass.id == class_id]
    if not members or not (group := members[0].synsemclass):
        return None
    return Lookup(members, "  ".join(filter(None, [group.id, group.name, group.definition])))


def _list_related_lemmas(lexicon: Lexicon, lemma: str) -> list[str]:
    bases = _list_spellings(lexicon, get_base(lemma))
    lemmas = (lexicon.lemmas[row] for base in bases for row in lexicon.base_rows[base])
    return [other for other in dict.fromkeys(lemmas) if other != lemma]


def _list_spellings(lexicon: Lexicon, word: str) -> list[str]:
    """Return the lexicon's bases that equal `word` without their diacritics."""
    bare = remove_diacritics(word)
    return [b for b in lexicon.base_rows if len(b) == len(bare) and remove_diacritics(b) == bare]


def _guess_lemmas(files: ModelFiles, lexicon: Lexicon, query: str) -> list[str]:
    """Return the lemmas that `query` is a form of, or that it spells without diacritics."""
    # It imports numpy, which a lemma or an ID does not need.
    from ..neural.runtime.inventory import read_lemma_rules

    form, separator, marker = query.partition("_")
    bases = _list_spellings(lexicon, form)
    if not bases and form and (rules := read_lemma_rules(files)):
        known = {*lexicon.base_rows, *(get_base(r.rpartition(".")[0]) for r in lexicon.propbank)}
        bases = [base for base, _ in rules.find_bases(form, known) if base in known]
    lemmas = []
    for base in bases:
        family = [lexicon.lemmas[row] for row in lexicon.base_rows.get(base, ())]
        # A verb such as "snažit se" has no lemma without its reflexive.
        is_reflexive_only = not marker and family and base not in family
        lemmas += family if is_reflexive_only else [base + separator + marker]
    return list(dict.fromkeys(lemmas))
