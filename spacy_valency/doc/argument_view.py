"""The items of `Token._.frame_args`, which users know as `spacy_valency.Argument`."""

from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Span, Token

from .tokens import find_token_index


class _LazySpan:
    """A descriptor that accepts character offsets, and makes them a Span only when it is read."""

    def __get__(self, argument: Any, owner: type) -> Span | None:
        if argument is None:
            return None
        token, phrase = argument.token, argument.__dict__["_phrase"]
        if isinstance(phrase, Span):
            return phrase
        start, end = phrase or (token.idx, token.idx + 1)
        return token.doc[
            find_token_index(token.doc, start) : find_token_index(token.doc, end - 1) + 1
        ]

    def __set__(self, argument: Any, phrase: Span | tuple[int, int] | None) -> None:
        argument.__dict__["_phrase"] = phrase


@dataclass(unsafe_hash=True)
class Argument:
    functor: str
    token: Token
    # Whether the frame lists the functor, as opposed to its being a free adjunct.
    is_slot: bool = False
    # Whether the verb has it through control, raising or a participle.
    is_implied: bool = False
    # PropBank's numbered role, and the role in words.
    role: str | None = None
    description: str | None = None
    # Its phrase, and what it stands for. Both default to the token itself.
    span: Span = _LazySpan()  # type: ignore[assignment]
    referent: Token = None  # type: ignore[assignment]
    # Its surface form, as `n:na+4`, and its head's lemma. None where the model does not give them.
    formeme: str | None = field(default=None, compare=False)
    lemma: str | None = field(default=None, compare=False)
    # Whether it is the second member of an apposition. It is derived, and so never stored.
    is_apposition: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if self.referent is None:
            self.referent = self.token
