"""The lemma of any word, by rules for its ending that depend on its formeme's category."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from os.path import commonprefix
from typing import Any

# It marks the start of a word, so that an ending can be a whole word.
_START = "^"
_NAME = "name "

# A form, its formeme's category, its lemma, and whether it starts a sentence.
type WordUse = tuple[str, str, str, bool]


class WordLemmatizer:
    def __init__(self, data: Mapping[str, Any]) -> None:
        """Read what `learn_word_lemmas` returns. With no data, a word is its own lemma."""
        # By group and ending: how many letters to cut, and what to add, as `1a`.
        self._rules: Mapping[str, Mapping[str, str]] = data.get("rules", {})
        # The lemmas that are no names where any word has a capital, and those that never are.
        self._common = frozenset(data.get("common", "").split())
        self._never_names = frozenset(data.get("never_names", "").split())
        # Those that could pass for a common word in capitals, such as `US`.
        self._acronyms = frozenset(data.get("acronyms", "").split())
        # The lemmas that a user corrected, by form.
        self._forms: Mapping[str, str] = data.get("forms", {})

    def find_lemma(self, form: str, category: str, is_initial: bool) -> str:
        """Return the lemma. A capital makes a name, unless the training data says otherwise."""
        if form in self._forms:
            return self._forms[form]
        lemma = self._apply_rules(form.lower(), get_group(category))
        common = self._common if is_initial or form.isupper() else self._never_names
        if form.islower() or (lemma in common and form not in self._acronyms):
            return lemma
        return form if form.isupper() else self._apply_rules(form, _NAME + get_group(category))

    def _apply_rules(self, form: str, group: str) -> str:
        rules, word = self._rules.get(group, {}), _START + form.lower()
        for start in range(len(word) + 1):
            if rule := rules.get(word[start:]):
                return form[: len(form) - int(rule[0])] + rule[1:]
        return form


def get_group(category: str) -> str:
    """Return `n4` for `n:+4` or `n:4`, and otherwise the part of speech."""
    return category.partition(":")[0] + category[-1:] * category[-1:].isdigit()


def learn_word_lemmas(uses: Mapping[WordUse, int]) -> dict[str, Any]:
    """Return the data of a `WordLemmatizer`, given the weight of each use."""
    votes: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    # Each is the weight for a common word less that for a name, or the reverse for an acronym.
    common: dict[str, float] = defaultdict(float)
    never_names: dict[str, float] = defaultdict(float)
    acronyms: dict[str, float] = defaultdict(float)
    for (form, category, lemma, is_initial), weight in uses.items():
        if not (form.isalpha() and lemma.isalpha()):
            continue
        vote = weight if lemma.islower() else -weight
        common[lemma.lower()] += vote * (0.2 if is_initial else 1)
        if form.isupper():
            acronyms[form] += weight if lemma == form else -weight
        elif not form.islower() and not is_initial:
            never_names[lemma.lower()] += vote
        # A name keeps its own capitals. A lower-case form may gain one, as `me` does in `I`.
        is_name = not lemma.islower() and not form.islower()
        form, lemma = form.lower(), lemma.lower() if is_name else lemma
        if len(form) - (kept := len(commonprefix([form, lemma]))) < 10:
            rule = f"{len(form) - kept}{lemma[kept:]}"
            votes[_NAME * is_name + get_group(category)][_START + form][rule] += weight
    rules = {
        group: dict(_prune_endings({w: c.most_common(1)[0][0] for w, c in words.items()}, "", "0"))
        for group, words in sorted(votes.items())
    }
    lists = {"common": common, "never_names": never_names, "acronyms": acronyms}
    return {"rules": rules} | {
        name: " ".join(sorted(word for word in weights if weights[word] > 0))
        for name, weights in lists.items()
    }


def _prune_endings(rules: dict[str, str], ending: str, inherited: str) -> Iterator[tuple[str, str]]:
    """Yield the endings whose most frequent rule differs from that of the next shorter ending.

    `rules` has the rule of each word that has `ending`.
    """
    counts = Counter(rule for rule in rules.values() if int(rule[0]) <= len(ending))
    best = max(
        sorted(counts), key=lambda rule: (counts[rule], rule == inherited), default=inherited
    )
    if best != inherited:
        yield ending, best
    if counts[best] < len(rules):
        longer: dict[str, dict[str, str]] = defaultdict(dict)
        for word, rule in rules.items():
            longer[word[-len(ending) - 1 :]][word] = rule
        for key in sorted(longer.keys() - {ending}):
            yield from _prune_endings(longer[key], key, best)
