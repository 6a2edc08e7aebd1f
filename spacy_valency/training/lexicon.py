"""Building a lexicon from lexicon files and training sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..corpus.propbank import join_rolesets, read_pointers
from ..corpus.sentence import ARGUMENTS, GoldVerb, Sentence
from ..lang import get_conventions
from ..lexicon.editions import load_edition_ids
from ..lexicon.entry import Entry
from ..lexicon.frame import VERB, Frame
from ..lexicon.labels import clean_label
from ..lexicon.lexicon import Lexicon
from ..lexicon.propbank import load_rolesets
from ..lexicon.sources import find_matching_files, read_entries
from ..lexicon.synsemclass import CLASSES_PATTERN, read_classes
from . import frame_statistics


def build_lexicon(
    lang: str,
    sentences: Sequence[Sentence],
    pairs: Sequence[tuple[Sentence, Sentence]] = (),
    source: Path | None = None,
    propbank: Path | None = None,
) -> Lexicon:
    """Return the lexicon of `sentences` and the files in `source`.

    `pairs` have their translations.
    """
    entries = list(read_entries(source, lang)) if source else []
    if not any(sentence.nouns for sentence in sentences):
        entries = [entry for entry in entries if entry.pos == VERB]
    class_files = find_matching_files(source, CLASSES_PATTERN) if source else []
    classes = read_classes(class_files[0]) if class_files else {}
    entries += _link_editions(lang, entries, sentences)
    group_of = _merge_names(entries)
    listed: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        listed[group_of[entry.id]].append(entry)

    seen: dict[str, list[GoldVerb]] = defaultdict(list)
    with_args: dict[str, list[GoldVerb]] = defaultdict(list)
    for sentence in sentences:
        for verb in sentence.predicates:
            if verb.frame:
                group = group_of.setdefault(verb.frame, verb.frame)
                seen[group].append(verb)
                if ARGUMENTS in sentence.annotates:
                    with_args[group].append(verb)
    symmetric, aligned = (
        _count_by_group(
            frame_statistics.iter_verb_translations(pairs, only_symmetric=only), group_of
        )
        for only in (True, False)
    )
    joined = join_rolesets(sentences, read_pointers(propbank)) if propbank else ()
    named = (
        (verb, roleset)
        for sentence in sentences
        for verb in sentence.verbs
        for roleset, probability in (verb.rolesets or {}).items()
        if verb.roles or probability == 1
    )
    rolesets = _count_by_group(
        ((verb.frame, roleset) for verb, roleset in chain(joined, named)), group_of
    )

    frames = []
    unlisted = sorted(seen.keys() - listed.keys(), key=lambda group: (-len(seen[group]), group))
    for group in [*listed, *unlisted]:
        group_entries, verbs = listed[group], seen[group]
        lemma = _get_first_value(group_entries, "lemma") or _find_most_frequent(
            verb.lemma for verb in verbs
        )
        if not lemma or (not verbs and _is_withdrawn(group_entries)):
            continue
        frame_id = _select_id(group_entries, verbs)
        names = dict.fromkeys(
            name for entry in group_entries for name in (entry.id, *entry.same_as)
        )
        current_first = sorted(group_entries, key=lambda entry: entry.substituted)
        label = clean_label(_get_first_value(current_first, "gloss") or "", lemma)
        frames.append(
            Frame(
                frame_id,
                lemma,
                slots=_get_first_value(current_first, "slots")
                or frame_statistics.infer_slots(with_args[group]),
                aliases=tuple(name for name in names if name != frame_id),
                translations=frame_statistics.select_translations(symmetric[group], aligned[group]),
                propbank=_find_most_frequent(rolesets[group].elements()),
                synsemclass=frame_statistics.select_class(verbs, classes),
                frequency=len(verbs),
                gloss=label or _find_most_frequent(v.gloss for v in verbs if v.gloss),
                examples=_get_first_value(current_first, "examples"),
                url=_format_url(lang, lemma, frame_id) if source else None,
                pos=next((e.pos for e in group_entries if e.lemma), None) or verbs[0].pos,
            )
        )
    # A network learns roles only of the rolesets that its lexicon has.
    has_roles = any(verb.roles for sentence in sentences for verb in sentence.verbs)
    listed_rolesets = load_rolesets([source, propbank]) if has_roles else []
    ids = {roleset.id for roleset in listed_rolesets}
    frames = [replace(f, propbank=f.id) if f.id in ids else f for f in frames]
    return Lexicon.from_frames(lang, frames, listed_rolesets)


def extend_lexicon(lexicon: Lexicon, gold: Sequence[Sentence]) -> Lexicon:
    """Return `lexicon` with the frames and glosses that `gold` adds, or else unchanged."""
    uses: dict[str, list[GoldVerb]] = defaultdict(list)
    for verb in (verb for sentence in gold for verb in sentence.verbs if verb.frame):
        uses[lexicon.get_canonical_id(verb.frame)].append(verb)
    changed = {}
    for name, verbs in uses.items():
        gloss = _find_most_frequent(verb.gloss for verb in verbs if verb.gloss)
        if name not in lexicon:
            slots = frame_statistics.infer_slots(
                [verb for verb in verbs if verb.has_args and verb.args]
            )
            lemma = _find_most_frequent(verb.lemma for verb in verbs) or ""
            roleset = _find_most_frequent(
                roleset for verb in verbs for roleset in verb.rolesets or ()
            )
            changed[name] = Frame(
                name,
                lemma,
                slots,
                propbank=roleset,
                frequency=len(verbs),
                gloss=gloss,
                pos=verbs[0].pos,
            )
        elif gloss and gloss != lexicon[name].gloss:
            changed[name] = replace(lexicon[name], gloss=gloss, gloss_source=None)
    if not changed:
        return lexicon
    frames = {frame.id: frame for frame in lexicon} | changed
    return lexicon.replace_frames(frames.values())


def _link_editions(
    lang: str, entries: Sequence[Entry], sentences: Sequence[Sentence]
) -> list[Entry]:
    """Return links between the IDs of one frame, where the inputs use several editions."""
    names = {entry.id for entry in entries} | {v.frame for s in sentences for v in s.verbs}
    renamed = load_edition_ids(lang)
    return [
        Entry(name, same_as=(other,))
        for name in sorted(names)
        for other in renamed.get(name, ())
        if other in names
    ]


def _merge_names(entries: Sequence[Entry]) -> dict[str, str]:
    """Return one representative for all the names of each frame."""
    parent: dict[str, str] = {}

    def find_root(name: str) -> str:
        while parent.setdefault(name, name) != name:
            name = parent[name]
        return name

    for entry in entries:
        for name in (entry.id, *entry.same_as):
            parent[find_root(name)] = find_root(entry.id)
    return {name: find_root(name) for name in parent}


def _is_withdrawn(entries: Sequence[Entry]) -> bool:
    return all(entry.is_withdrawn for entry in entries if entry.lemma)


def _format_url(lang: str, lemma: str, frame_id: str) -> str | None:
    conventions = get_conventions(lang)
    lemma, page = lemma.replace("_", conventions.url_lemma_separator), conventions.frame_url
    return page and page.format(lemma=quote(lemma), id=quote(frame_id))


def _select_id(entries: Sequence[Entry], verbs: Sequence[GoldVerb]) -> str:
    """Return the ID that the corpus uses, or else the one that was never substituted."""
    ids = [entry for entry in entries if entry.lemma]
    if not ids:
        return verbs[0].frame
    known = {entry.id for entry in ids}
    used = _find_most_frequent(verb.frame for verb in verbs if verb.frame in known)
    return used or min(ids, key=lambda entry: entry.substituted).id


def _count_by_group(
    items: Iterable[tuple[str, str]], group_of: dict[str, str]
) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for frame, value in items:
        counts[group_of.get(frame, frame)][value] += 1
    return counts


def _get_first_value(entries: Iterable[Entry], field: str) -> Any:
    return next((value for entry in entries if (value := getattr(entry, field))), None)


def _find_most_frequent(values: Iterable[str]) -> str | None:
    return next((value for value, _ in Counter(values).most_common(1)), None)
