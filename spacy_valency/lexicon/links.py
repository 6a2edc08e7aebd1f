"""Linking a lexicon's frames to SynSemClass, FrameNet, VerbNet and CzEngVallex."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from . import czengvallex
from .frame import PARTICIPANTS, Counterpart, Frame, SynSemClass
from .lexicon import Lexicon
from .sources import find_matching_files
from .synsemclass import CLASSES_PATTERN, LANGUAGE_CODES, Member, read_classes, read_members
from .tables import read_class_roles

# A class passes on the links that at least this fraction of its linked members have.
_MIN_LINK_FRACTION = 1 / 3


def load_members(directory: Path, lang: str) -> list[Member]:
    """Return the SynSemClass members of `lang` in `directory`, from its XML and from its table."""
    members: list[Member] = []
    if lang in LANGUAGE_CODES:
        for file in find_matching_files(directory, f"synsemclass*{LANGUAGE_CODES[lang]}_cms*.xml"):
            members += read_members(file, lang)
    for file in find_matching_files(directory, f"synsemclass-{lang}-roles.tsv"):
        members += (Member(*row) for row in read_class_roles(file))
    return members


def add_links(lexicon: Lexicon, directory: Path, others: Iterable[Lexicon]) -> Lexicon:
    """Return `lexicon` with the links in `directory`.

    `others` are the other languages' lexicons.
    """
    lexicon = _add_classes(lexicon, directory)
    for other in others:
        if {lexicon.lang, other.lang} == {"en", "cs"}:
            lexicon = _add_counterparts(lexicon, other, directory)
    return lexicon


def _add_classes(lexicon: Lexicon, directory: Path) -> Lexicon:
    """Return `lexicon` with each frame's class, class roles, FrameNet and VerbNet links."""
    class_files = find_matching_files(directory, CLASSES_PATTERN)
    if not class_files:
        return lexicon
    classes = read_classes(class_files[0])
    english_members: dict[str, list[Member]] = defaultdict(list)
    for member in load_members(directory, "en"):
        english_members[member.class_id].append(member)
    memberships: dict[str, list[Member]] = defaultdict(list)
    last_id = max(classes, default="")
    for member in load_members(directory, lexicon.lang):
        if member.class_id > last_id:
            # A later edition added the class, so it has no definition here.
            classes.setdefault(member.class_id, SynSemClass(member.class_id))
        if member.class_id in classes:
            memberships[lexicon.get_canonical_id(member.frame_id)].append(member)

    def link_frame(frame: Frame) -> Frame:
        member = _select_membership(frame, memberships[frame.id])
        group = classes[member.class_id] if member else frame.synsemclass
        if group is None:
            return frame
        peers = english_members[group.id]
        name = peers[0].class_name if peers else None
        group = SynSemClass(group.id, group.definition, name, member.roles if member else ())
        # Only English members have links, so the other frames take those of their class.
        if lexicon.lang == "en":
            ranked = sorted(memberships[frame.id], key=lambda other: other is not member)
            framenet = next((other.framenet for other in ranked if other.framenet), ())
            verbnet = next((other.verbnet for other in ranked if other.verbnet), ())
        else:
            framenet = _select_common_links(peer.framenet for peer in peers)
            verbnet = _select_common_links(peer.verbnet for peer in peers)
        return replace(frame, synsemclass=group, framenet=framenet, verbnet=verbnet)

    return lexicon.replace_frames(map(link_frame, lexicon))


def _select_membership(frame: Frame, members: Sequence[Member]) -> Member | None:
    """Return the membership in the frame's main class.

    That is its most frequent class in the treebank, or else the one that is named after it, or else
    the first certain one.
    """
    treebank_class = frame.synsemclass and frame.synsemclass.id
    names = {name.replace("_", " ") for name in (frame.lemma, *(frame.translations or ())[:1])}
    return max(
        members,
        key=lambda m: (m.class_id == treebank_class, m.class_name in names, m.is_certain),
        default=None,
    )


def _select_common_links(links_of_members: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """Return the most frequent link, and the others that many members share."""
    linked = [links for links in links_of_members if links]
    ranked = Counter(link for links in linked for link in links).most_common()
    min_count = _MIN_LINK_FRACTION * len(linked)
    return tuple(link for n, (link, count) in enumerate(ranked) if n == 0 or count >= min_count)


def _add_counterparts(lexicon: Lexicon, other: Lexicon, directory: Path) -> Lexicon:
    """Return `lexicon` with the frames of `other` that CzEngVallex links to each frame."""
    if not find_matching_files(directory, czengvallex.FILE_PATTERN):
        return lexicon
    counterparts: dict[str, dict[str, Counterpart]] = defaultdict(dict)
    for pair in czengvallex.read_frame_pairs(directory):
        if linked := other.get(pair.ids[other.lang]):
            slots = {(link[lexicon.lang], link[other.lang]) for link in pair.slots}
            counterparts[lexicon.get_canonical_id(pair.ids[lexicon.lang])].setdefault(
                linked.id,
                Counterpart(linked.id, linked.lemma, tuple(sorted(slots, key=_rank_link))),
            )

    def link_frame(frame: Frame) -> Frame:
        translations = frame.translations or ()
        ranked = sorted(
            counterparts[frame.id].values(),
            key=lambda c: ([*translations, c.lemma].index(c.lemma), -other[c.id].frequency),
        )
        return replace(frame, counterparts=tuple(ranked))

    return lexicon.replace_frames(map(link_frame, lexicon))


def _rank_link(link: tuple[str | None, str | None]) -> tuple[int, str]:
    """Return a sort key that puts the participants first, in their usual order."""
    return [*PARTICIPANTS, link[0]].index(link[0]), str(link)
