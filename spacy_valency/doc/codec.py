"""How a Doc stores its predicates. Everything reads and writes them through here.

Each predicate is one tuple of plain values in `doc.user_data`, under the kind of key that spaCy
moves with its token in `as_doc` and `from_docs`.
"""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from ..lexicon.frame import NOUN
from ..util.errors import ValencyError
from .earlier_formats import decode_earlier_format
from .predicate import (
    Alignment,
    Argument,
    Predicate,
    Predicates,
    Referent,
)
from .tokens import contains_word, find_token_index

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


KEY = "valency_1"
# `Doc.to_json` looks for an attribute's values in `user_data`, and never calls its getter.
_COPIED_ATTRIBUTES = ("frame", "frame_lemma", "frame_score", "frame_roleset")
# A stored tuple is padded to this length. That of an earlier format is shorter, so an earlier
# release refuses this one.
_STORED_LENGTH = 24
_PADDING = (None,) * (_STORED_LENGTH - len(Predicate._fields))
_POS_INDEX = Predicate._fields.index("pos")


def encode_predicate(predicate: Predicate) -> tuple[Any, ...]:
    """Return the fields of `predicate` as nested plain tuples, which msgpack can store."""
    arguments, modal, marker, features, pos, alignment, capabilities = predicate[7:14]
    return (
        *predicate[:7],
        tuple([_encode_pronoun(item) if item.referent else item[:] for item in arguments]),
        modal,
        marker,
        _intern_features(tuple(features.items())),
        pos,
        alignment and tuple(alignment),
        _join_capabilities(capabilities),
        *predicate[14:],
        *_PADDING,
    )


@lru_cache(10_000)
def _intern_features(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return one shared copy of `items`, which leaves the garbage collector fewer objects."""
    return items


def _encode_pronoun(argument: Argument) -> tuple[Any, ...]:
    """Return an argument that has a referent as nested plain tuples."""
    return (*argument[:7], tuple(argument.referent or ()), *argument[8:])


def decode_predicate(value: Any) -> Predicate:
    """Return the predicate in a tuple that this or an earlier release stored."""
    if len(value) < _STORED_LENGTH:
        return decode_earlier_format(value)
    if len(value) > _STORED_LENGTH:
        raise ValencyError("The Doc was tagged by a newer spacy-valency. Upgrade the package.")
    rows, modal, marker, features, pos, alignment, capabilities = value[7:14]
    return Predicate._make(
        (
            *value[:7],
            list(map(_decode_argument, rows)),
            modal,
            marker,
            dict(features),
            pos,
            alignment and Alignment(*alignment),
            _split_capabilities(capabilities),
            *value[14 : len(Predicate._fields)],
        )
    )


def _decode_argument(row: Any) -> Argument:
    argument = Argument(*row)
    return (
        argument._replace(referent=Referent(*argument.referent)) if argument.referent else argument
    )


@cache
def _join_capabilities(capabilities: frozenset[str]) -> str:
    return " ".join(sorted(capabilities))


@cache
def _split_capabilities(capabilities: str) -> frozenset[str]:
    return frozenset(capabilities.split())


def store_predicates(doc: Doc, predicates: Predicates) -> None:
    """Replace all the predicates of `doc`."""
    data: dict[Any, Any] = doc.user_data
    for key in [key for key in data if _get_token_attribute(key) in (KEY, *_COPIED_ATTRIBUTES)]:
        del data[key]
    # With no value at all, `to_json` would take the attribute for an unknown one.
    if not predicates:
        remove_predicate(doc, 0)
    add_predicates(doc, predicates)


def add_predicates(doc: Doc, predicates: Predicates) -> None:
    data: dict[Any, Any] = doc.user_data
    for offset, predicate in predicates.items():
        data["._.", KEY, offset, None] = encode_predicate(predicate)
        data["._.", "frame", offset, None] = predicate.frame
        data["._.", "frame_lemma", offset, None] = predicate.lemma
        data["._.", "frame_score", offset, None] = predicate.score
        data["._.", "frame_roleset", offset, None] = predicate.roleset


def remove_predicate(doc: Doc, offset: int) -> None:
    data: dict[Any, Any] = doc.user_data
    data.pop(("._.", KEY, offset, None), None)
    data.update({("._.", name, offset, None): None for name in _COPIED_ATTRIBUTES})


def _get_token_attribute(key: Any) -> str | None:
    """Return the name in a `user_data` key of a token's attribute, or None for another key."""
    is_token_key = type(key) is tuple and len(key) == 4 and key[2] is not None and key[3] is None
    return key[1] if is_token_key else None


def _list_stored_values(doc: Doc) -> list[tuple[int, Any]]:
    data: dict[Any, Any] = doc.user_data
    items = data.items()
    return sorted(
        [(key[2], value) for key, value in items if type(key) is tuple and KEY in key and value]
    )


def load_predicates(doc: Doc, text: str | None = None) -> Predicates:
    """Return the predicates of `doc` in text order. Passing its `text` saves rebuilding that."""
    text = doc.text if text is None else text
    # `as_doc` also copies the predicates that lie outside the span.
    return {
        offset: decode_predicate(value)
        for offset, value in _list_stored_values(doc)
        if offset >= 0 and text.startswith(value[0], offset)
    }


def find_predicate(token: Token) -> tuple[int, Predicate] | None:
    """Return the offset and the record of the first predicate that starts in `token`, or None."""
    data: dict[Any, Any] = token.doc.user_data
    start, text = token.idx, token.orth_
    # No predicate starts inside a word of letters.
    for position in range(1 if text.isalpha() else len(text)):
        value = data.get(("._.", KEY, start + position, None))
        if value and (value[0] == text or contains_word(text, position, value[0])):
            return start + position, decode_predicate(value)
    return None


def find_predicate_tokens(doc: Doc, with_nouns: bool = True) -> list[Token]:
    """Return the tokens that have a predicate, in text order."""
    tokens: list[Token] = []
    previous_index, token_count = -1, len(doc)
    for offset, value in _list_stored_values(doc) if token_count else ():
        if not with_nouns and len(value) == _STORED_LENGTH and value[_POS_INDEX] == NOUN:
            continue
        index = find_token_index(doc, offset, previous_index + 1, token_count)
        if index > previous_index and contains_word(
            (token := doc[index]).orth_, offset - token.idx, value[0]
        ):
            tokens.append(token)
            previous_index = index
    return tokens
