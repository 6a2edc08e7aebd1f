"""An annotated sentence, as every reader yields it and every trainer takes it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat

from ..doc.predicate import Features
from ..lexicon.frame import VERB

# What a corpus annotates. Training learns, and evaluation scores, only that.
ALL_VERBS = "verbs"  # a word that is neither a gold verb nor unsure is no verb
FRAMES = "frames"
ARGUMENTS = "arguments"
ALL_NOUNS = "nouns"  # likewise for noun predicates and `ignored_nouns`
GOLD_ONLY = "sure"  # no teacher's output is mixed into this sentence's gold
MODEL_LABELLED = "model-labelled"  # its labels are the vote of other pipelines

# The frame of a word that a user says is no verb, and the ways of typing that.
NO_VERB = "-"
NULL_VALUES = frozenset([NO_VERB, "_", "none"])


@dataclass(slots=True)
class Word:
    start: int
    end: int
    lemma: str = ""
    tag: str = ""
    head: int = -1
    dep: str = ""
    pos: str = ""
    morph: str = ""
    deep_lemma: str = ""
    functor: str = ""
    # The first and last token of the phrase that it heads. None is unknown, here and below.
    phrase: tuple[int, int] | None = None
    # What a relative or reflexive pronoun stands for: several tokens, if they are coordinated.
    referents: tuple[int, ...] | None = None
    # Empty if it is unknown. `function_words` are the tokens of the prepositions that it names.
    formeme: str = ""
    function_words: tuple[int, ...] = ()


@dataclass(slots=True)
class GoldVerb:
    token: int
    lemma: str
    frame: str = ""
    # Token and functor of each deep dependent.
    args: list[tuple[int, str]] = field(default_factory=list)
    # SynSemClass classes.
    classes: list[str] = field(default_factory=list)
    # Set where the corpus says only that the verb is one of these tokens.
    within: list[int] = field(default_factory=list)
    # Functors of the deep dependents that have no token.
    elided: list[str] = field(default_factory=list)
    # False where `args` may be incomplete, although the sentence annotates ARGUMENTS.
    has_args: bool = True
    gloss: str = ""
    # The probability of each PropBank roleset.
    rolesets: Mapping[str, float] | None = None
    # Token and functor of each argument that is reached through control. None is unknown.
    implied: list[tuple[int, str]] | None = None
    # The token of its modal verb, or its own if it has none.
    modal: int | None = None
    # Each numbered role, with the first and last token of what fills it.
    roles: list[tuple[str, int, int]] | None = None
    # As in `Predicate`.
    features: Features = field(default_factory=dict)
    pos: str = VERB


@dataclass(slots=True)
class Sentence:
    id: str
    lang: str
    text: str
    words: list[Word]
    verbs: list[GoldVerb] = field(default_factory=list)
    annotates: list[str] = field(default_factory=list)
    # Tokens that may or may not bear a frame.
    ignored_tokens: list[int] = field(default_factory=list)
    # Why each frame that has no token here has none.
    unplaced: list[str] = field(default_factory=list)
    # Own token, the token in the sentence of the same ID in the other language, and whether
    # both directions of the corpus's aligner agreed.
    alignment: list[tuple[int, int, bool]] = field(default_factory=list)
    # The noun predicates, and the nouns of a type that the corpus does not annotate.
    nouns: list[GoldVerb] = field(default_factory=list)
    ignored_nouns: list[int] = field(default_factory=list)

    @property
    def predicates(self) -> list[GoldVerb]:
        return sorted([*self.verbs, *self.nouns], key=lambda predicate: predicate.token)

    @property
    def forms(self) -> list[str]:
        return [self.text[word.start : word.end] for word in self.words]


ELIDED = "elided verb"
NOT_A_VERB = "on a noun or adjective"
SHARED_TOKEN = "shares a token with another verb"


def join_words(forms: Iterable[tuple[str, bool]]) -> tuple[str, list[Word]]:
    """Return the text and the words for pairs of a form and whether a space follows it."""
    text, words = "", []
    for form, space in forms:
        words.append(Word(len(text), len(text) + len(form)))
        text += form + " " * space
    return text[: words[-1].end] if words else "", words


def make_sentence(forms: Sequence[str], lang: str, verbs: Sequence[GoldVerb] = ()) -> Sentence:
    return Sentence("", lang, *join_words(zip(forms, repeat(True))), list(verbs))


def match_translations(
    sentences: Iterable[Sentence], others: Iterable[Sentence]
) -> list[Sentence | None]:
    """Return each sentence's counterpart of the same ID. IDs that recur are paired in order."""
    by_id: dict[str, deque[Sentence]] = defaultdict(deque)
    for other in others:
        by_id[other.id].append(other)
    return [by_id[sentence.id].popleft() if by_id[sentence.id] else None for sentence in sentences]
