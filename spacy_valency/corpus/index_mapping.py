"""Moving annotation to other token numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from .sentence import GoldVerb, Sentence, Word


@dataclass
class IndexMapping:
    """What names a token that has no new number is dropped."""

    main: Mapping[int, int]
    # The new tokens of each old one that was split.
    pieces: Mapping[int, range]

    def map_verb(self, verb: GoldVerb) -> GoldVerb:
        token, roles = self.main[verb.token], verb.roles
        return replace(
            verb,
            token=token,
            args=self._map_dependents(verb.args, token),
            implied=verb.implied and self._map_dependents(verb.implied, token),
            modal=None if verb.modal is None else self.main.get(verb.modal, token),
            roles=roles and [(r, *span) for r, *ends in roles if (span := self._map_span(*ends))],
        )

    def map_word(self, word: Word) -> Word:
        referents = word.referents and tuple(self.main[i] for i in word.referents if i in self.main)
        return replace(
            word,
            phrase=word.phrase and self._map_span(*word.phrase),
            referents=referents,
            function_words=tuple(self.main[i] for i in word.function_words if i in self.main),
        )

    def map_nouns(self, sentence: Sentence) -> dict[str, Any]:
        """Return the fields `nouns` and `ignored_nouns` of the sentence on the new tokens."""
        verb_tokens = {self.main.get(verb.token) for verb in sentence.verbs if not verb.within}
        nouns = {self.main.get(noun.token): noun for noun in sentence.nouns}
        return {
            "nouns": [self.map_verb(n) for i, n in nouns.items() if i not in {None, *verb_tokens}],
            "ignored_nouns": [self.main[i] for i in sentence.ignored_nouns if i in self.main],
        }

    def _map_dependents(
        self, dependents: Iterable[tuple[int, str]], verb: int
    ) -> list[tuple[int, str]]:
        return sorted(
            {self.main[i]: f for i, f in dependents if self.main.get(i, verb) != verb}.items()
        )

    def _map_span(self, first: int, last: int) -> tuple[int, int] | None:
        if first not in self.main or last not in self.main:
            return None
        start, end = (self.pieces.get(i) or [self.main[i]] for i in (first, last))
        return start[0], end[-1]
