"""How senses are distributed in a corpus, and how corpora or groups of texts differ."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..io.rows import Row
from .groups import Grouping
from .hits import Query
from .senses import Sense, SenseCounts, count_words

# A log-likelihood above this differs from chance at the 95% level.
_SIGNIFICANT = 3.84
_FIGURES = ("count", "words", "per_million", "share", "log_ratio", "log_likelihood")
_BY_GROUP = ("lemma", "frame", "gloss", "roleset", *_FIGURES, "typical")
# Hits and total, in one sample and in another.
_Samples = tuple[int, int, int, int]


@dataclass
class Statistics:
    query: Query
    functors: Sequence[str] = ()
    merges_nouns: bool = False

    def __post_init__(self) -> None:
        self.functors = list(dict.fromkeys(map(self.query.names.resolve_functor, self.functors)))

    def count(self, inputs: Sequence[Path]) -> SenseCounts:
        counts = self._create_counts()
        for text in self.query.search_texts(inputs):
            counts.add(*text)
        return counts

    def count_groups(self, inputs: Sequence[Path], grouping: Grouping) -> dict[str, SenseCounts]:
        groups = defaultdict[tuple[str, ...], SenseCounts](self._create_counts)
        word_counts, text_groups = Counter[tuple[str, ...]](), {}
        for name, paths in grouping.split_corpora(inputs).items():
            for record, hits in self.query.search_texts(paths):
                group = grouping.get_group(record, name)
                if not grouping.properties:
                    groups[group].add(record, hits)
                    continue
                word_counts[group] += count_words(record)
                for hit in hits:
                    values = grouping.add_properties(group, record, hit.verb)
                    groups[values].add_hits([hit])
                    text_groups[values] = group
        # A rate is of all the words in the group's texts, whatever their verbs are.
        for values, group in text_groups.items():
            groups[values].words = word_counts[group]
        grouping.check()
        return {grouping.format_group(values): groups[values] for values in sorted(groups)}

    def _create_counts(self) -> SenseCounts:
        return SenseCounts(self.functors, self.query.phrasal, self.merges_nouns)

    def list_distribution(self, counts: SenseCounts) -> list[Row]:
        """Return a row for each sense. `share` is its percentage of the lemma's occurrences."""
        return [
            {
                "lemma": sense.lemma,
                "frame": sense.frame,
                "count": counts.senses[sense],
                "share": counts.compute_percent(sense),
                **counts.format_filler_cells(sense),
                **self._describe_sense(sense, [counts]),
                "per_million": counts.compute_per_million(sense),
            }
            for sense in counts.rank_senses()
        ]

    def compare_corpora(self, a: SenseCounts, b: SenseCounts) -> list[Row]:
        """Return a row for each sense, by descending log-likelihood of a difference between `a` and
        `b`.
        """
        rows: list[Row] = []
        for sense in a.senses | b.senses:
            samples = a.senses[sense], a.get_total(sense), b.senses[sense], b.get_total(sense)
            row: Row = {"lemma": sense.lemma, "frame": sense.frame}
            row |= {"count": a.senses[sense], "share": a.compute_percent(sense)}
            rows.append(
                row
                | {"other_count": b.senses[sense], "other_share": b.compute_percent(sense)}
                | {"log_likelihood": _compute_log_likelihood(samples)}
                | a.format_filler_cells(sense)
                | b.format_filler_cells(sense, "other_")
                | self._describe_sense(sense, [a, b])
                | {"log_ratio": _compute_log_ratio(samples)}
            )
        return sorted(rows, key=lambda row: -row["log_likelihood"])

    def compare_groups(self, groups: Mapping[str, SenseCounts], title: str) -> list[Row]:
        """Return a row for each sense and each group with its lemma, compared with all other
        groups.
        """
        overall = merge_counts(groups.values())
        groups_by_lemma = defaultdict(list)
        for name, counts in groups.items():
            for lemma in counts.lemmas:
                groups_by_lemma[lemma].append((name, counts))
        rows = []
        for sense in overall.rank_senses():
            rolesets = _join_rolesets(overall.rolesets[sense])
            for name, group in groups_by_lemma[overall.get_family(sense)]:
                count, total = group.senses[sense], group.get_total(sense)
                samples = (
                    count,
                    total,
                    overall.senses[sense] - count,
                    overall.get_total(sense) - total,
                )
                ratio, likelihood = _compute_log_ratio(samples), _compute_log_likelihood(samples)
                is_more = count * samples[3] > samples[2] * total
                direction = "more" if is_more else "less"
                row: Row = {"lemma": sense.lemma, "frame": sense.frame, "gloss": sense.gloss}
                row |= {"roleset": rolesets}
                row |= {title if title not in _BY_GROUP else f"meta.{title}": name}
                figures = (
                    count,
                    group.words,
                    group.compute_per_million(sense),
                    group.compute_percent(sense),
                    ratio,
                    likelihood,
                )
                row |= dict(zip(_FIGURES, figures))
                row |= {"typical": direction if likelihood > _SIGNIFICANT else None}
                rows.append(row | group.format_filler_cells(sense))
        return rows

    def _describe_sense(self, sense: Sense, counts: Iterable[SenseCounts]) -> Row:
        frame = self.query.names.find_frame(sense.frame)
        slots = " ".join(slot.functor for slot in frame.slots or ()) if frame else ""
        translations = ", ".join((frame.translations or ())[:3]) if frame else ""
        return {
            "sense": "; ".join(dict.fromkeys(filter(None, [sense.gloss, slots, translations]))),
            "roleset": _join_rolesets(sum((count.rolesets[sense] for count in counts), Counter())),
            "gloss": sense.gloss,
        }


def merge_counts(groups: Iterable[SenseCounts]) -> SenseCounts:
    total = SenseCounts()
    for group in groups:
        total.phrasal = group.phrasal
        total.senses.update(group.senses)
        total.lemmas.update(group.lemmas)
        for sense, rolesets in group.rolesets.items():
            total.rolesets[sense].update(rolesets)
    return total


def _join_rolesets(rolesets: Counter[str]) -> str:
    return ", ".join(name for name, _ in rolesets.most_common())


def _compute_log_ratio(samples: _Samples) -> float | None:
    """Return the binary logarithm of the ratio of two proportions, each smoothed towards their
    mean.

    That keeps a count of zero finite, and never changes the sign.
    """
    hits, total, others, other_total = samples
    if not (total and other_total):
        return None
    mean = (hits + others) / (total + other_total)
    return math.log2((hits + mean) / (total + 1) / ((others + mean) / (other_total + 1)))


def _compute_log_likelihood(samples: _Samples) -> float:
    """Return Dunning's G²."""
    pairs = [samples[:2], samples[2:]]
    pooled_rate = sum(hits for hits, _ in pairs) / sum(total for _, total in pairs)
    cells = [
        cell for k, n in pairs for cell in ((k, n * pooled_rate), (n - k, n * (1 - pooled_rate)))
    ]
    return max(2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen), 0.0)
