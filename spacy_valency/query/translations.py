"""How each sense is translated in a tagged parallel corpus."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from ..io.fillers import extract_filler, list_arguments
from ..io.records import Record
from ..io.rows import Row, RowOutput
from ..lexicon.frame import PARTICIPANTS, VERB, format_with_gloss
from ..parallel.alignment_model import open_table
from ..parallel.arguments import ArgumentMatcher, Filler
from ..util.errors import ValencyError
from .counterparts import find_translation
from .groups import Grouping
from .hits import Hit, Query, require_translation
from .result_writers import make_excerpt, make_translation_excerpt
from .senses import Sense, format_counts

NO_VERB = Sense("(no verb)", None, None, None)
_NO_FUNCTOR = "---"


@dataclass
class Pairing:
    """The uses in which one sense is translated by another."""

    count: int = 0
    # VERB, NOUN or MODAL, of the translation.
    pos: str | None = None
    # How often each functor becomes each other one.
    arguments: Counter[tuple[str, str]] = field(default_factory=Counter)
    # What stands there, where it is no verb.
    words: Counter[str] = field(default_factory=Counter)
    # The shortest ones, which are the easiest to read, each after its length.
    examples: list[tuple[int, str, str]] = field(default_factory=list)


@cache
def _open_matcher(table: Path | None, *langs: str) -> ArgumentMatcher:
    return ArgumentMatcher(open_table([*langs], table), langs[0])


class Translations:
    def __init__(self, table: Path | None, examples: int, by_lemma: bool = False) -> None:
        """With `by_lemma`, all the senses of a lemma count as one."""
        self._examples, self._by_lemma = examples, by_lemma
        self._matcher = partial(_open_matcher, table)
        self._pairings: dict[tuple[str, Sense], dict[Sense, Pairing]] = defaultdict(
            lambda: defaultdict(Pairing)
        )

    def add(self, hit: Hit) -> None:
        record, verb, other = hit.record, hit.verb, require_translation(hit)
        # An empty side says nothing of how the verb is translated, and nouns are not aligned.
        if not other["text"].strip() or verb["pos"] != VERB:
            return
        counterpart = find_translation(record, verb, other)
        pairings = self._pairings[record["lang"], self._get_sense(verb)]
        pairing = pairings[self._get_sense(counterpart) if counterpart else NO_VERB]
        pairing.count += 1
        pairing.pos = counterpart["pos"] if counterpart else None
        if self._by_lemma:
            return
        if not counterpart:
            pairing.words.update(filter(None, [(verb.get("aligned_text") or "").lower()]))
        elif verb["args"] and counterpart["args"] is not None:
            fillers = _list_fillers(record, verb), _list_fillers(other, counterpart)
            matched = self._matcher(record["lang"], other["lang"]).match(*fillers)
            pairing.arguments.update(
                {(a.functor, b.functor if b else _NO_FUNCTOR) for a, b in matched if a.is_core}
            )
        example = make_excerpt(record, verb), make_translation_excerpt(hit)
        ranked = sum(map(len, example)), *example
        if ranked not in pairing.examples:
            insort(pairing.examples, ranked)
            del pairing.examples[self._examples :]

    def _get_sense(self, verb: Record) -> Sense:
        return Sense(verb["lemma"], None, None, None) if self._by_lemma else Sense.from_record(verb)

    def iter_summary_rows(self) -> Iterator[Row]:
        """Yield a row for each lemma, with its most frequent translations."""
        for (lang, lemma), group in groupby(self.iter_rows(), itemgetter("lang", "lemma")):
            counts = Counter({row["other_lemma"]: row["count"] for row in group})
            total, untranslated = counts.total(), counts.pop(NO_VERB.lemma, 0)
            yield {
                "lang": lang,
                "lemma": lemma,
                "count": total,
                "translations": format_counts(counts),
                "distinct": len(counts),
                "untranslated": untranslated,
            }

    def iter_rows(self) -> Iterator[Row]:
        """Yield the rows by descending frequency of the lemma, the sense and the translation."""
        totals = {
            key: sum(p.count for p in pairings.values()) for key, pairings in self._pairings.items()
        }
        lemmas: Counter[tuple[str, str]] = Counter()
        for (lang, sense), total in totals.items():
            lemmas[lang, sense.lemma] += total
        order = sorted(
            totals, key=lambda k: (-lemmas[k[0], k[1].lemma], k[0], k[1].lemma, -totals[k])
        )
        for lang, sense in order:
            pairings, total = self._pairings[lang, sense], totals[lang, sense]
            for other in sorted(
                pairings, key=lambda other: (other is NO_VERB, -pairings[other].count)
            ):
                pairing = pairings[other]
                mapped = sorted(
                    pairing.arguments.items(), key=lambda item: (item[0][0], -item[1], item)
                )
                yield {
                    "lang": lang,
                    **sense._asdict(),
                    **{f"other_{name}": value for name, value in other._asdict().items()},
                    "other_pos": pairing.pos,
                    "count": pairing.count,
                    "total": total,
                    "share": 100 * pairing.count / total,
                    "arguments": ", ".join(f"{a}→{b} {n}" for (a, b), n in mapped),
                    "words": format_counts(pairing.words),
                    "examples": " | ".join(f"{a} ↔ {b}" for _, a, b in pairing.examples),
                }


def _list_fillers(record: Record, verb: Record) -> list[Filler]:
    return [
        Filler(
            argument["functor"],
            (argument["referent"] or argument)["text"],
            extract_filler(record, verb, argument),
            argument["is_slot"] or argument["functor"] in PARTICIPANTS,
        )
        for argument in list_arguments(verb)
    ]


def write_translations(
    query: Query,
    inputs: Sequence[Path],
    table: Path | None,
    examples: int,
    limit: int | None,
    output: RowOutput,
    by: Sequence[str],
    is_summary: bool,
) -> None:
    grouping = Grouping(by)
    groups = defaultdict[str, Translations](lambda: Translations(table, examples, is_summary))
    for corpus, paths in grouping.split_corpora(inputs).items():
        for record, hits in query.search_texts(paths):
            group = grouping.get_group(record, corpus)
            for hit in hits:
                groups[", ".join(grouping.add_properties(group, record, hit.verb))].add(hit)
    grouping.check()
    query.check_names()
    if grouping.is_by_class:
        raise ValencyError("--by class: translations are by sense. Use `stats --by class`.")

    def iter_rows(translations: Translations) -> Iterator[Row]:
        if is_summary:
            return translations.iter_summary_rows()
        rows = (
            row
            | query.names.format_example_cells(row["frame"])
            | query.names.format_example_cells(row["other_frame"], "other_")
            for row in translations.iter_rows()
        )
        return _shorten_rows(rows) if output.format == "table" else rows

    rows = (
        ({"group": name} if by else {}) | row
        for name in sorted(groups)
        for row in iter_rows(groups[name])
    )
    output.write(islice(rows, limit))
    query.print_summary()


def _shorten_rows(rows: Iterator[Row]) -> Iterator[Row]:
    """Yield `rows` for a terminal, with each sense named once."""
    last = None
    for row in rows:
        source, other = (
            f"{row[f'{prefix}lemma']} "
            + format_with_gloss(
                row[f"{prefix}frame"] or row[f"{prefix}roleset"], row[f"{prefix}gloss"]
            )
            for prefix in ("", "other_")
        )
        yield {
            "sense": source if source != last else "",
            "translation": other.strip()
            + (f" ({pos.lower()})" if (pos := row["other_pos"]) not in (None, VERB) else ""),
            **{name: row[name] for name in ("count", "share")},
            "arguments": row["arguments"] or row["words"],
            "examples": row["examples"],
            "lexicon_examples": row.get("lexicon_examples") if source != last else "",
        }
        last = source
