"""Learning the rules that lead from a verb form to its base."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from os.path import commonprefix

from ..text.lemmas import MAX_ENDING_LENGTH, LemmaRules

_MAX_PREFIX_LENGTH = 3
# A rule and a base clash if this many bases like it would be expected to take the rule.
_CLASH_EVIDENCE = 3.0
_MIN_BASE_FRACTION = 0.02

# Lower-case forms with their bases, or how often each such pair occurs.
Pairs = Iterable[tuple[str, str]] | Mapping[tuple[str, str], float]


def compute_base_probabilities(pairs: Pairs) -> dict[str, dict[str, float]]:
    """Return each form's bases, most frequent first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, base), count in Counter(pairs).items():
        if base and " " not in base and ">" not in form:
            counts[form][base] += count
    bases = {
        form: {
            b: n / seen.total()
            for b, n in seen.most_common()
            if n >= _MIN_BASE_FRACTION * seen.total()
        }
        for form, seen in sorted(counts.items())
    }
    return {form: probabilities for form, probabilities in bases.items() if probabilities}


def format_known_forms(bases: Mapping[str, Mapping[str, float]]) -> dict[str, str]:
    return {
        form: " ".join(f"{b} {p:.2f}" for b, p in probabilities.items())
        if len(probabilities) > 1
        else min(probabilities)
        for form, probabilities in bases.items()
    }


def learn_lemma_rules(pairs: Pairs) -> LemmaRules:
    bases = compute_base_probabilities(pairs)
    prefixes = _learn_prefixes(bases)
    rules_of: dict[str, set[str]] = defaultdict(set)
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    stems = {(_strip_prefix(form, b, prefixes), b) for form in bases for b in bases[form]}
    for form, base in sorted(stems):
        kept = len(commonprefix([form, base]))
        rule = f"{form[kept:]}>{base[kept:]}"
        rules_of[base].add(rule)
        for size in range(max(len(form) - kept, 1), min(len(form), MAX_ENDING_LENGTH) + 1):
            endings[form[-size:]][rule] += 1
    # An ending that only repeats the next shorter one adds size and no knowledge.
    telling = {
        ending: dict(rules)
        for ending, rules in endings.items()
        if rules.keys() != endings.get(ending[1:], {}).keys() or len(rules) > 1
    }
    return LemmaRules(format_known_forms(bases), telling, prefixes, _learn_clashes(rules_of))


def compact_rules(
    rules: LemmaRules, pairs: Pairs, common: Container[str], bases: Container[str]
) -> LemmaRules:
    """Return `rules` with only the `common` forms listed, and those that they would get wrong."""
    probabilities = compute_base_probabilities(pairs)
    known = format_known_forms(probabilities)
    rules = replace(rules, known={form: entry for form, entry in known.items() if form in common})
    # A prefixed form depends on its stem's entry, so the shorter ones come first.
    for form in sorted(known.keys() - rules.known.keys(), key=lambda form: (len(form), form)):
        if [base for base, _ in rules.find_bases(form, bases)] != list(probabilities[form]):
            rules.known[form] = known[form]
    return rules


def _learn_prefixes(bases: dict[str, dict[str, float]]) -> dict[str, float]:
    dropped = Counter(
        form[:size]
        for form, probabilities in bases.items()
        for size in range(1, _MAX_PREFIX_LENGTH + 1)
        if len(form) > size + 2 and probabilities.keys() & bases.get(form[size:], {}).keys()
    )
    prefixes = {}
    for prefix, count in dropped.items():
        forms = [form for form in bases if form.startswith(prefix)]
        if count >= 2 and count > 0.2 * len(forms):
            stripped = sum(not min(bases[form]).startswith(prefix) for form in forms)
            prefixes[prefix] = round((stripped + 1) / (len(forms) + 2), 3)
    return prefixes


def _strip_prefix(form: str, base: str, prefixes: Iterable[str]) -> str:
    for prefix in prefixes:
        if form.startswith(prefix) and (not base.startswith(prefix) or form.startswith(prefix * 2)):
            return form.removeprefix(prefix)
    return form


def _learn_clashes(rules_of: dict[str, set[str]]) -> dict[str, str]:
    """Return the bases that each rule must not yield.

    Two rules clash if no eligible base takes both.
    """
    takers: dict[str, set[str]] = defaultdict(set)
    for base, rules in rules_of.items():
        for rule in rules:
            takers[rule].add(base)
    common = {rule: bases for rule, bases in sorted(takers.items()) if len(bases) >= 5}
    clashes = {}
    for rule, rule_bases in common.items():
        ending = rule.partition(">")[2]
        eligible = {base for base in rules_of if base.endswith(ending)}
        fraction, excluded = len(rule_bases) / len(eligible), set()
        for others in common.values():
            if (
                others.isdisjoint(rule_bases)
                and len(others & eligible) * fraction >= _CLASH_EVIDENCE
            ):
                excluded |= others & eligible
        if excluded:
            clashes[rule] = f" {' '.join(sorted(excluded))} "
    return clashes
