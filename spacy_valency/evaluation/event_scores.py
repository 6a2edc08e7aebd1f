"""Counts for a verb's arguments, their phrases, referents and roles, its features and its modal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from ..corpus.sentence import ARGUMENTS, GoldVerb, Sentence
from ..doc.features import ABSENT, FEATURES
from ..doc.predicate import PHRASES, Predicate
from ..doc.references import LocatedArgument, TextTokens
from ..text.offsets import map_offsets
from .grammar_scores import count_noun_arguments, count_verb_group


class EventScorer:
    def __init__(self, gold: Sentence, tokens: TextTokens, text: str) -> None:
        """Map the words of `gold` to the `tokens` of the tagged Doc, whose text is `text`."""
        self._gold, self._tokens = gold, tokens
        starts, ends = [w.start for w in gold.words], [w.end - 1 for w in gold.words]
        # The first and last token of each gold word.
        self.first_tokens, self._last_tokens = (
            list(map(tokens.find_index, map_offsets(offsets, gold.text, text)))
            for offsets in (starts, ends)
        )
        # What a verb that is not in the gold is judged against.
        self._no_verb = GoldVerb(0, "")
        if any(verb.implied is not None for verb in gold.verbs):
            self._no_verb.implied, self._no_verb.modal = [], 0
        items = (item for verb in gold.verbs for item in verb.features.items())
        self._no_verb.features = {name: False for name, value in items if isinstance(value, bool)}

    def count_matches(
        self, gold: GoldVerb | None, offset: int, verb: Predicate | None, is_correct: bool
    ) -> Counter[str]:
        counts: Counter[str] = Counter()

        def count_overlap(field: str, expected: set[Any], predicted: set[Any]) -> None:
            sizes = {"gold": expected, "predicted": predicted, "right": expected & predicted}
            counts.update({f"{name} {field}": len(items) for name, items in sizes.items()})

        located = self._tokens.locate_arguments(offset, verb) if verb else []
        reference, token_of = gold or self._no_verb, self.first_tokens
        if ARGUMENTS in self._gold.annotates and reference.has_args:
            expected = {(token_of[i], functor) for i, functor in reference.args}
            stated = {(head.token, a.functor) for a, head, _ in located if not a.is_implied}
            count_overlap("arguments", expected, stated)
            slots = verb.slots.split() if verb else []
            counts["gold with arguments"] += gold is not None
            counts["right with slots"] += is_correct and all(
                f not in slots for _, f in expected ^ stated
            )
        if reference.implied is not None:
            implied = {(head.token, a.functor) for a, head, _ in located if a.is_implied}
            count_overlap(
                "implied", {(token_of[i], functor) for i, functor in reference.implied}, implied
            )
        for name in reference.features.keys() & FEATURES.keys():
            predicted = verb.features.get(name) if verb else None
            count_overlap(
                f"feature {name}",
                {reference.features[name]} - {False, ABSENT},
                {predicted} - {False, None},
            )
        if reference.modal is not None:
            modal = self._tokens.resolve_reference(offset, verb.modal) if verb else None
            modals = {token_of[reference.modal]} if reference.modal != reference.token else set()
            count_overlap("modals", modals, {modal[0]} if modal else set())
        if reference.roles is not None:
            counts.update(self._count_roles(reference.roles, located))
        if gold and verb:
            counts.update(count_verb_group(self._gold, gold, verb))
            counts.update(count_noun_arguments(self._gold, gold, located, token_of))
        if verb and PHRASES in verb.capabilities:
            counts.update(self._count_phrases(reference, located))
        return counts

    def _count_phrases(self, gold: GoldVerb, located: Sequence[LocatedArgument]) -> Counter[str]:
        """Count the correct phrases and referents of the detected stated arguments, under any
        functor.
        """
        counts: Counter[str] = Counter()
        words = {self.first_tokens[i]: self._gold.words[i] for i, _ in gold.args}
        for _, head, referent in located:
            if (word := words.get(head.token)) and word.phrase:
                start, end = head.phrase_start, head.phrase_end
                expected = self.first_tokens[word.phrase[0]], self._last_tokens[word.phrase[1]]
                is_correct = (
                    self._tokens.find_index(start),
                    self._tokens.find_index(end - 1),
                ) == expected
                counts.update({"phrases": 1, "right phrases": is_correct})
            if word and word.referents:
                antecedent = [self.first_tokens[i] for i in word.referents]
                is_correct = referent is not None and referent.token in antecedent
                counts.update({"referents": 1, "right referents": is_correct})
        return counts

    def _count_roles(
        self, gold: Sequence[tuple[str, int, int]], located: Sequence[LocatedArgument]
    ) -> Counter[str]:
        """Count the numbered roles. Coordinated arguments have one functor, and count once."""
        expected: dict[str, set[int]] = defaultdict(set)
        for role, first, last in gold:
            expected[role].update(range(self.first_tokens[first], self._last_tokens[last] + 1))
        predicted: dict[tuple[str, str], set[int]] = defaultdict(set)
        for argument, head, referent in located:
            if argument.role:
                predicted[argument.role, argument.functor] |= {head.token, (referent or head).token}
        correct = {
            role for (role, _), tokens in predicted.items() if tokens & expected.get(role, set())
        }
        return Counter(
            {
                "gold roles": len(expected),
                "predicted roles": len(predicted),
                "right roles": len(correct),
            }
        )
