"""The scope of a negation over coordinated verbs.

The treebank attaches a shared `not` to the whole coordination, and the networks overgeneralise
that. In `didn't buy but rented`, grammar decides instead.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from ...doc.features import NEGATED
from ...doc.predicate import Predicate
from ...lang.conventions import Conventions
from ...lexicon.frame import NEGATING_FUNCTORS, get_base


@dataclass
class Segment:
    """One segment's words, and its verbs by word index. `verbs` is updated in place."""

    # Normalised and in lower case.
    forms: Sequence[str]
    offsets: Sequence[int]
    verbs: dict[int, Predicate]

    def find_word(self, verb_index: int, distance: int) -> int:
        """Return the index of the word that is `distance` characters from a verb."""
        return bisect_right(self.offsets, self.offsets[verb_index] + distance) - 1

    def has_argument(self, verb_index: int, word_index: int) -> bool:
        """Whether a word is among a verb's stated arguments."""
        distance = self.offsets[word_index] - self.offsets[verb_index]
        arguments = self.verbs[verb_index].arguments
        return any(a.distance == distance and not a.is_implied for a in arguments)

    def remove_argument(self, verb_index: int, word_index: int) -> None:
        verb, distance = self.verbs[verb_index], self.offsets[word_index] - self.offsets[verb_index]
        arguments = [a for a in verb.arguments if a.distance != distance or a.is_implied]
        self.verbs[verb_index] = verb._replace(arguments=arguments)

    def set_negated(self, verb_index: int, is_negated: bool) -> None:
        if (verb := self.verbs[verb_index]).features.get(NEGATED.name) != is_negated:
            self.verbs[verb_index] = verb.set_feature(NEGATED.name, is_negated)

    def find_modal(self, verb_index: int) -> int | None:
        modal = self.verbs[verb_index].modal
        return self.find_word(verb_index, modal[0]) if modal else None


class NegationScope:
    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        # The last word of `no longer` is the argument.
        self.trigger_words = conventions.negations | {
            phrase.split()[-1] for phrase in conventions.negative_adverbs
        }
        self.trigger_words |= conventions.negative_quantifiers
        if conventions.negative_prefix:
            self.trigger_words |= conventions.contrastive_conjunctions

    def resolve(self, segment: Segment) -> None:
        """Correct `negated`, and remove a negation from the verbs outside its scope."""
        if self._conventions.negative_prefix:
            self._resolve_negated_modals(segment)
        triggers = (i for i, form in enumerate(segment.forms) if form in self.trigger_words)
        cues = [index for index in triggers if self._is_cue(segment.forms, index)]
        for cue, next_cue in zip(cues, [*cues[1:], len(segment.forms)]):
            self._resolve_cue(segment, cue, next_cue)
        if not self._conventions.negative_quantifiers.isdisjoint(segment.forms):
            for index in [i for i in segment.verbs if self._has_negative_participant(segment, i)]:
                segment.set_negated(index, True)

    def _has_negative_participant(self, segment: Segment, index: int) -> bool:
        """Whether a stated participant is `nobody`, `no soldiers` or the like."""
        for argument in segment.verbs[index].arguments:
            head = segment.find_word(index, argument.distance)
            if (
                argument.functor not in NEGATING_FUNCTORS
                or argument.is_implied
                or head in segment.verbs
            ):
                continue
            first = segment.find_word(index, argument.phrase_start or argument.distance)
            first += first < head and segment.forms[first] in self._conventions.prepositions
            if re.match(self._conventions.negative_participant, " ".join(segment.forms[first:])):
                return True
        return False

    def _is_cue(self, forms: Sequence[str], index: int) -> bool:
        conventions = self._conventions
        if not conventions.negation_blockers.isdisjoint(forms[index + 1 : index + 2]):
            return False
        bigram = " ".join(forms[max(index - 1, 0) : index + 1])
        return forms[index] in conventions.negations or bigram in conventions.negative_adverbs

    def _resolve_cue(self, segment: Segment, cue: int, next_cue: int) -> None:
        verbs = segment.verbs
        claimants = [i for i in sorted(verbs) if segment.has_argument(i, cue)]
        if not claimants:
            return
        # A negation before `to sell` belongs to that infinitive, whichever verb claims it.
        has_marker = cue + 2 in verbs and segment.forms[cue + 1] in self._conventions.prepositions
        if has_marker and self._is_base_form(segment, cue + 2):
            claimants = sorted({*claimants, cue + 2})
        anchor = claimants[0]
        following = next((index for index in claimants if index > cue), None)
        # In `chose not to sell`, both verbs may claim the word, and it negates the later one.
        if following is not None and not self._find_coordinator(segment.forms[cue:following]):
            anchor = following
        for index in (index for index in claimants if index <= anchor):
            segment.set_negated(index, index == anchor)
        if anchor < cue:
            anchor = max(index for index in claimants if index < cue)
            segment.set_negated(anchor, True)
        conjuncts = [
            index
            for index in sorted(verbs)
            if max(anchor, cue) < index < next_cue
            and (
                index in claimants or self._is_unclaimed_conjunct(segment, anchor, index, next_cue)
            )
        ]
        self._resolve_conjuncts(segment, cue, anchor, conjuncts)

    def _is_unclaimed_conjunct(
        self, segment: Segment, anchor: int, index: int, next_cue: int
    ) -> bool:
        """Whether a verb is coordinated with `anchor`, though the cue is not its argument."""
        if next_cue < len(segment.forms) and segment.has_argument(index, next_cue):
            return False
        previous_word = segment.forms[index - 1]
        if previous_word in self._conventions.disjunctions:
            return not any(anchor < other < index for other in segment.verbs)
        is_negated = segment.verbs[index].features.get(NEGATED.name)
        return bool(is_negated and self._find_coordinator([previous_word]))

    def _resolve_conjuncts(
        self, segment: Segment, cue: int, anchor: int, conjuncts: list[int]
    ) -> None:
        coordinators = [
            self._find_coordinator(segment.forms[previous + 1 : index])
            for previous, index in zip([max(anchor, cue), *conjuncts], conjuncts)
        ]
        is_in_scope = True
        for position, index in enumerate(conjuncts):
            # In `bend, fold or staple`, a comma stands for the conjunction that ends the list.
            coordinator = next((word for word in coordinators[position:] if word != ","), ",")
            if coordinator:
                is_in_scope &= self._inherits_negation(segment, cue, anchor, index, coordinator)
            segment.set_negated(index, is_in_scope)
            if not is_in_scope:
                segment.remove_argument(index, cue)
                modal = segment.find_modal(index)
                if modal is not None and modal < cue and not self._is_base_form(segment, index):
                    segment.verbs[index] = segment.verbs[index]._replace(modal=None)

    def _find_coordinator(self, forms: Sequence[str]) -> str:
        """Return the word in `forms` that coordinates the verb after them, or an empty string."""
        conventions = self._conventions
        conjunctions = conventions.disjunctions | conventions.additive_conjunctions
        for candidates in (conventions.contrastive_conjunctions, conjunctions, {","}):
            for form in reversed(forms):
                if form in candidates:
                    return form
        return ""

    def _inherits_negation(
        self, segment: Segment, cue: int, anchor: int, index: int, coordinator: str
    ) -> bool:
        conventions = self._conventions
        is_base_form = self._is_base_form(segment, index)
        if coordinator in conventions.disjunctions:
            # In `didn't know or forgot`, the second verb is finite.
            needs_base_form = self._is_base_form(segment, anchor) and (
                segment.forms[anchor] not in conventions.invariant_verbs
            )
            return is_base_form or not needs_base_form
        if coordinator in conventions.additive_conjunctions:
            # Only a form that cannot be finite here shares the auxiliary: `didn't sit and wait`.
            is_present = cue > 1 and segment.forms[cue - 1] in conventions.plural_auxiliaries
            has_auxiliary = (
                segment.forms[cue] in conventions.negations - conventions.negative_adverbs
            )
            is_invariant = segment.forms[index] in conventions.invariant_verbs
            return is_base_form and has_auxiliary and not (is_present or is_invariant)
        return False

    def _is_base_form(self, segment: Segment, index: int) -> bool:
        return segment.forms[index] == get_base(segment.verbs[index].lemma)

    def _resolve_negated_modals(self, segment: Segment) -> None:
        """Limit a negated modal to the first verb, as in Czech `nechce prodávat, ale kupovat`."""
        conventions, forms = self._conventions, segment.forms
        for index in segment.verbs:
            modal = segment.find_modal(index)
            if modal is None or forms[index].startswith(conventions.negative_prefix):
                continue
            earlier = [other for other in segment.verbs if modal < other < index]
            between = forms[min(earlier, default=index) : index]
            if not conventions.contrastive_conjunctions.isdisjoint(between):
                segment.set_negated(index, False)
