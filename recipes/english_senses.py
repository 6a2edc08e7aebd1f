"""The English senses: each frame with its rolesets, and the rolesets that have no frame."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_valency import Frame, Lexicon
from spacy_valency.corpus.propbank import join_rolesets, read_pointers
from spacy_valency.corpus.sentence import Sentence
from spacy_valency.lexicon.frame import IDIOM_FUNCTORS, NOUN, Roleset, get_base, get_marker
from spacy_valency.lexicon.labels import split_label
from spacy_valency.lexicon.links import load_members
from spacy_valency.lexicon.propbank import load_rolesets
from spacy_valency.lexicon.sources import read_xml_entries
from spacy_valency.neural.runtime.senses import Sense, sort_senses
from spacy_valency.util.files import read_lines

from .english_forms import find_variant_forms, get_noun_lemma, list_aliases

AUXILIARIES = frozenset(["be.03", "have.01", "do.01", "get.24"])
# A frame stands for a further roleset if that has this many of its uses, and such a fraction.
_MIN_USES, _MIN_FRACTION = 3, 0.1


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, read_lines(path)))


def link_rolesets(
    lexicon: Lexicon, treebank: Sequence[Sentence], data: Path
) -> tuple[Lexicon, list[Sense]]:
    """Return `lexicon` with its frames' rolesets, and the senses of verbs and nouns."""
    rolesets = {roleset.id: roleset for roleset in load_rolesets([data / "propbank"])}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for verb, name in join_rolesets(treebank, read_pointers(data / "propbank/wsj-02-21.tar.xz")):
        counts[lexicon.get_canonical_id(verb.frame)][name] += 1
    links = {
        frame.id: [
            name
            for rank, (name, count) in enumerate(counts[frame.id].most_common())
            if not rank
            or name not in AUXILIARIES
            and count >= max(_MIN_USES, _MIN_FRACTION * counts[frame.id].total())
        ]
        for frame in lexicon
    }
    aliases = _list_alias_senses(lexicon, read_jsonl(data / "propbank/rolesets.jsonl.xz"))
    aliases += sorted(_list_treebank_nouns(data) - set(aliases))
    by_lemma = defaultdict(list)
    for sense in (sense for sense in aliases if sense.pos != NOUN):
        by_lemma[sense.lemma].append(rolesets[sense.roleset])
    _add_official_links(links, lexicon, by_lemma, data / "lexicon")
    senses = [Sense(f.lemma, f.id, name) for f in lexicon for name in links[f.id] or [""]]
    covered = {(get_base(sense.lemma), sense.roleset) for sense in senses}
    senses += [s for s in aliases if s.pos == NOUN or (get_base(s.lemma), s.roleset) not in covered]
    frames = [
        replace(frame, propbank=names[0], rolesets=names if names[1:] else None) if names else frame
        for frame in lexicon
        for names in [tuple(links[frame.id])]
    ]
    used = sorted({sense.roleset for sense in senses} & rolesets.keys())
    return Lexicon.from_frames("en", frames, map(rolesets.__getitem__, used)), sort_senses(senses)


def _list_alias_senses(lexicon: Lexicon, rolesets: Sequence[dict[str, Any]]) -> list[Sense]:
    """Return a frameless sense for each verb and noun that PropBank lists under a roleset."""
    variants = find_variant_forms(rolesets, lexicon.base_rows)
    markers = set(map(get_marker, lexicon.lemmas)) - {""}
    senses: dict[tuple[str, ...], Sense] = {}
    for roleset in (roleset for roleset in rolesets if roleset["id"] not in AUXILIARIES):
        name = roleset["id"]
        # Where `get` and `get_up` are both aliases, the roleset's own lemma comes first.
        for alias in sorted(list_aliases(roleset, "v"), key=lambda a: a != roleset["lemma"]):
            base, marker = get_base(alias), get_marker(alias)
            if base and base not in variants:
                lemma = f"{base}_{marker}" if marker in markers else base
                senses.setdefault((base, name), Sense(lemma, "", name))
        for alias in filter(str.isalpha, list_aliases(roleset, "n")):
            senses[alias, name, NOUN] = Sense(alias, "", name, NOUN)
    return list(senses.values())


def _list_treebank_nouns(data: Path) -> set[Sense]:
    """Return the senses of EWT's nouns, of which PropBank's aliases lack some."""
    return {
        Sense(get_noun_lemma(form), "", predicate["roleset"], NOUN)
        for row in read_jsonl(data / "propbank/ewt-train.jsonl.xz")
        for predicate in row["preds"]
        if row["tags"][predicate["i"]] in ("NN", "NNS")
        and (form := row["words"][predicate["i"]].lower()).isalpha()
        and form[:3] == predicate["roleset"][:3]
    }


def _add_official_links(
    links: dict[str, list[str]], lexicon: Lexicon, rolesets: dict[str, list[Roleset]], source: Path
) -> None:
    """Extend `links` where a frame has no roleset, or a roleset has no frame.

    Rolesets match by number, since PropBank has renamed `take.05` to `take_off.05`.
    """
    official = [(entry.id, entry.rolesets) for entry in read_xml_entries(source, "en")]
    numbers: dict[str, set[str]] = defaultdict(set)
    for frame_id, names in official + [
        (m.frame_id, m.rolesets) for m in load_members(source, "en")
    ]:
        numbers[lexicon.get_canonical_id(frame_id)] |= {name.rpartition(".")[2] for name in names}
    criteria: list[Callable[[Frame, Roleset], object]] = [
        lambda frame, roleset: roleset.id.rpartition(".")[2] in numbers[frame.id],
        lambda frame, roleset: split_label(frame.gloss or "?") & split_label(roleset.name),
        lambda frame, _: len(rolesets[frame.lemma]) == 1 and not _is_idiom(frame),
    ]
    for lemma in lexicon.lemma_rows:
        frames = sorted(lexicon.frames(lemma), key=lambda frame: -frame.frequency)
        for criterion in criteria:
            unlinked = [frame for frame in frames if not links[frame.id]]
            for roleset in rolesets[lemma]:
                matches = [frame for frame in frames if criterion(frame, roleset)]
                has_frame = any(roleset.id in links[frame.id] for frame in frames)
                for frame in [f for f in matches if f in unlinked] or matches[: not has_frame]:
                    links[frame.id].append(roleset.id)
        # A frame that the treebank uses is worth a guess, since roles need a roleset.
        for frame in (frame for frame in frames if frame.frequency and not links[frame.id]):
            siblings = [name for other in frames for name in links[other.id]]
            links[frame.id] = [*siblings, *(roleset.id for roleset in rolesets[lemma])][:1]


def _is_idiom(frame: Frame) -> bool:
    return any(slot.functor in IDIOM_FUNCTORS for slot in frame.slots or ())
