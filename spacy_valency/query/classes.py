"""Grouping verbs and counts by their SynSemClass class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ..io.events import collect_fillers
from ..io.fillers import list_fillers
from ..io.rows import Row
from .hits import Hit
from .name_resolution import NameResolver
from .properties import NO_VALUE
from .senses import Sense, SenseCounts, format_counts

# Every class counts as a sense of this lemma, so that its share is of all the verbs.
_ALL_VERBS = "all verbs"
_SENSE_COLUMNS = ("lemma", "frame", "gloss", "roleset", "sense")


def sort_by_class(hits: Iterable[Hit], names: NameResolver) -> Iterator[Hit]:
    """Yield the hits of the most frequent class first, and those with no class last."""
    groups = defaultdict(list)
    for hit in hits:
        group = names.find_class(hit.verb["frame"])
        groups[group and group.id].append(hit)
    for class_id in sorted(groups, key=lambda key: (key is None, -len(groups[key]))):
        yield from groups[class_id]


def format_class_cells(hit: Hit, names: NameResolver) -> Row:
    group = names.find_class(hit.verb["frame"])
    return {"class": group and group.name, "class_id": group and group.id}


def format_role_cells(hit: Hit, names: NameResolver) -> Row:
    """Return the filler of each class role, in a column such as `Buyer`."""
    group, cells = names.find_class(hit.verb["frame"]), defaultdict(list)
    fillers = collect_fillers(list_fillers(hit.record, hit.verb))
    for role in group.roles if group else ():
        if role.label in fillers:
            cells[role.description.capitalize().replace(" ", "_")].append(fillers[role.label])
    return {name: "; ".join(phrases) for name, phrases in cells.items()}


class ClassCounter:
    """Turns counts of senses into counts of classes, and remembers each class's lemmas."""

    def __init__(self, names: NameResolver) -> None:
        self._names = names
        self._lemmas: dict[str | None, Counter[str]] = defaultdict(Counter)
        self._definitions: dict[str | None, str | None] = {}

    def merge_senses(self, counts: SenseCounts) -> SenseCounts:
        merged = SenseCounts(counts.functors, words=counts.words)
        for sense, count in counts.senses.items():
            group = self._names.find_class(sense.frame)
            key = Sense(_ALL_VERBS, None, None, NO_VALUE)
            if group:
                key = Sense(_ALL_VERBS, group.id, None, group.name)
                self._definitions[group.id] = group.definition
            merged.senses[key] += count
            merged.lemmas[_ALL_VERBS] += count
            self._lemmas[key.frame][sense.lemma] += count
            for functor in counts.functors:
                merged.fillers[functor, key].update(counts.fillers[functor, sense])
        return merged

    def rename_columns(self, row: Row) -> Row:
        """Return a row of merged counts with the class's columns in place of the sense's."""
        class_id = row["frame"]
        return {
            "class": row["gloss"],
            "class_id": class_id,
            **{name: cell for name, cell in row.items() if name not in _SENSE_COLUMNS},
            "lemmas": format_counts(self._lemmas[class_id]),
            "definition": self._definitions.get(class_id),
        }
