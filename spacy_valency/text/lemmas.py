"""Learned rules that lead from a verb form to its base lemma, seen before or not."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from .normalization import remove_diacritics

MAX_ENDING_LENGTH = 7
# How many forms' worth of trust an ending puts in the ending one letter shorter.
_SMOOTHING = 3.0
_OUTSIDE_LEXICON = 0.01
_MIN_RELATIVE_SCORE = 0.2
_ACCENTS_LEFT_OFF = 0.3
_COMMON_RULE = 4
_MIN_VOTE = 0.0005


@dataclass
class LemmaRules:
    """A rule such as `ied>y` swaps a form's ending. All fields are plain JSON."""

    # The bases of each training form, as `find 0.9 found 0.1`, or `give` if there is one.
    known: dict[str, str]
    # How many forms with each ending take each rule.
    endings: dict[str, dict[str, int]]
    # Inflectional prefixes, such as Czech `ne`, and how often a form that starts so drops it.
    prefixes: dict[str, float]
    # The bases that a rule must not yield: `win` has `winning`, so `wined` is not its form.
    clashes: dict[str, str]
    # The bases that each spelling without accents stands for, where people leave accents off.
    accented: dict[str, list[str]] = field(default_factory=dict)

    def find_bases(
        self, form: str, lexicon: Container[str], input_lemma: str | None = None
    ) -> list[tuple[str, float]]:
        """Return the likely bases of a lower-case form, best first, with their probabilities.

        Either all of them are in the lexicon, or there is one, which is not. A `given` lemma wins,
        unless the lexicon lacks it and spells a known form's lemma in nearly that way.
        """
        if input_lemma and (input_lemma in lexicon or not self._is_variant(form, input_lemma)):
            return [(input_lemma, 1.0)]
        if form in self.known:
            if " " not in self.known[form]:
                return [(self.known[form], 1.0)]
            candidates = self._parse_known(form)
        else:
            candidates = self._guess_bases(form, lexicon)
            if (
                self.accented
                and candidates[0][0] not in lexicon
                and (bare := remove_diacritics(form)) != form
            ):
                others = self.find_bases(bare, lexicon)
                candidates = others if others[0][0] in lexicon else candidates
        if candidates[0][0] not in lexicon:
            return [(candidates[0][0], 1.0)]
        candidates = [item for item in candidates if item[0] in lexicon]
        total = sum(score for _, score in candidates)
        return [(base, score / total) for base, score in candidates]

    def _guess_bases(self, form: str, lexicon: Container[str]) -> list[tuple[str, float]]:
        scores: dict[str, float] = defaultdict(float)
        for base, score in self._apply_rules(form):
            scores[base] += score if base in lexicon else score * _OUTSIDE_LEXICON
            for other in self.accented.get(base, ()) if form.isascii() else ():
                scores[other] += score * _ACCENTS_LEFT_OFF
        ranked = sorted(scores.items(), key=lambda item: -item[1]) or [(form, 1.0)]
        return [item for item in ranked if item[1] >= _MIN_RELATIVE_SCORE * ranked[0][1]]

    def add_forms(self, pairs: Iterable[tuple[str, str]], lexicon: Container[str]) -> LemmaRules:
        """Return rules under which each form has this base too, beside those that it had."""
        rules = replace(self, known=dict(self.known))
        for form, base in pairs:
            bases = [candidate for candidate, _ in rules.find_bases(form, lexicon)]
            if base not in bases and base and " " not in base:
                bases = [
                    candidate for candidate in bases if candidate in lexicon and base in lexicon
                ]
                rules.known[form] = " ".join(f"{candidate} 0.5" for candidate in [base, *bases])
        return rules

    def generate_forms(self, base: str, lexicon: Container[str]) -> list[str]:
        """Return the likely forms of a base: those that common rules lead from, and the listed
        ones.
        """
        counts: Counter[str] = Counter()
        for rule in sorted({rule for rules in self.endings.values() for rule in rules}):
            old, _, new = rule.partition(">")
            if base.endswith(new) and len(base) > len(new) + 1:
                form = base[: len(base) - len(new)] + old
                endings = (self.endings.get(form[-n:]) for n in range(MAX_ENDING_LENGTH, 0, -1))
                counts[form] = next(filter(None, endings), {}).get(rule, 0)
        listed = [
            f for f, entry in self.known.items() if base in entry and base in entry.split(" ")
        ]
        guessed = [form for form, count in counts.most_common(60) if count >= _COMMON_RULE]
        return [
            f for f in dict.fromkeys(listed + guessed) if self.find_bases(f, lexicon)[0][0] == base
        ]

    def _is_variant(self, form: str, input_lemma: str) -> bool:
        """Whether a known form's given lemma is a variant, as `myslet`, or no word, as `'s`."""
        known_base = self._parse_known(form)[0][0] if form in self.known else ""
        return bool(known_base) and (
            not input_lemma.isalpha()
            or SequenceMatcher(None, known_base, input_lemma).ratio() > 0.7
        )

    def _parse_known(self, form: str) -> list[tuple[str, float]]:
        items = self.known[form].split(" ")
        return list(zip(items[::2], map(float, items[1::2] or ["1"])))

    def _apply_rules(self, form: str) -> Iterator[tuple[str, float]]:
        rest = 1.0
        for prefix, probability in self.prefixes.items():
            stem = form.removeprefix(prefix)
            if stem != form and len(stem) > 1:
                rest = 1 - probability
                candidates = (
                    self._parse_known(stem)
                    if stem in self.known
                    else self._apply_ending_rules(stem)
                )
                yield from ((base, score * probability) for base, score in candidates)
                break
        yield from ((base, score * rest) for base, score in self._apply_ending_rules(form))

    def _apply_ending_rules(self, form: str) -> Iterator[tuple[str, float]]:
        """Yield the base and score of each rule. Each ending backs off to the next shorter one."""
        votes: dict[str, float] = defaultdict(float)
        left, clashes = 1.0, self.clashes
        for size in range(min(len(form), MAX_ENDING_LENGTH), 0, -1):
            if counts := self.endings.get(form[-size:]):
                left /= sum(counts.values()) + _SMOOTHING
                for rule, count in counts.items():
                    votes[rule] += left * count
                left *= _SMOOTHING
        # A form with an ending never seen may still be a base itself.
        votes[">"] += max(left, 0.02)
        for rule, vote in votes.items():
            if vote > _MIN_VOTE:
                old, _, new = rule.partition(">")
                base = form[: len(form) - len(old)] + new
                if len(base) > 1 and not (rule in clashes and f" {base} " in clashes[rule]):
                    yield base, vote
