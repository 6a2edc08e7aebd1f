"""The `._` attributes. Each is computed from the stored predicate when it is read."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from spacy.tokens import Doc, Token

from ..lexicon.frame import VERB
from ..util.errors import ValencyError
from . import argument_view
from .codec import KEY, add_predicates, find_predicate, find_predicate_tokens, remove_predicate
from .dropped_subject import DroppedSubject
from .features import ABSENT, DROPPED_SUBJECT, FEATURES, GRAMMATICAL_FEATURES, Feature
from .lexicons import find_frame, find_lexicon, find_meaning
from .predicate import (
    ARGUMENTS,
    IMPLIED,
    MODALS,
    PHRASES,
    Alignment,
    Argument,
    Predicate,
    Referent,
)
from .references import DocTokens, find_aligned_token
from .relations import find_appositions, is_complement

# No model links words that are further apart, since that is more than a segment.
_MAX_GOVERNOR_TOKENS = 128


class _Attribute(NamedTuple):
    # Both take the token, the predicate's offset and the predicate. The setter also takes the
    # value, and returns the changed predicate.
    getter: Callable[[Token, int, Predicate], Any]
    setter: Callable[[Token, int, Predicate, Any], Predicate] | None = None


def _get_arguments(token: Token, offset: int, predicate: Predicate) -> list[argument_view.Argument]:
    if ARGUMENTS not in predicate.capabilities:
        raise ValencyError(
            "This model finds no arguments. Use the bundled model, or train fast or accurate on "
            "a corpus that annotates them."
        )
    doc, slots = token.doc, predicate.slots.split()
    descriptions = find_meaning(predicate, predicate.frame, doc.lang_).roles
    views = [
        argument_view.Argument(
            argument.functor,
            doc[phrase.token],
            argument.functor in slots,
            argument.is_implied,
            argument.role,
            descriptions.get(argument.role or argument.functor),
            (phrase.phrase_start, phrase.phrase_end),  # type: ignore[arg-type]
            doc[(referent or phrase).token],
            argument.formeme,
            argument.lemma,
        )
        for argument, phrase, referent in DocTokens(doc).locate_arguments(offset, predicate)
    ]
    if len({view.functor for view in views}) < len(views):
        _mark_appositions(views)
    return views


def _mark_appositions(views: list[argument_view.Argument]) -> None:
    def get_gap(first: int, second: int) -> str:
        return views[first].token.doc[views[first].span.end : views[second].span.start].text

    def is_clause(view: argument_view.Argument) -> bool:
        located = find_predicate(view.token)
        return located is not None and located[1].pos == VERB

    functors = [None if view.is_implied or is_clause(view) else view.functor for view in views]
    for index in find_appositions(functors, get_gap):
        views[index].is_apposition = True


def _get_governor(token: Token, offset: int, predicate: Predicate) -> Token | None:
    """Return the nearest predicate that has this one as a complement."""
    doc = token.doc
    indices = range(
        max(token.i - _MAX_GOVERNOR_TOKENS, 0), min(token.i + _MAX_GOVERNOR_TOKENS, len(doc))
    )
    for index in sorted(indices, key=lambda index: abs(index - token.i)):
        if located := find_predicate(doc[index]):
            start, other = located
            slots = other.slots.split()
            if any(
                start + a.distance == offset
                and is_complement(a.functor, a.functor in slots, a.is_implied)
                for a in other.arguments
            ):
                return doc[index]
    return None


def _set_arguments(
    token: Token, offset: int, predicate: Predicate, views: Iterable[argument_view.Argument]
) -> Predicate:
    """Return the predicate with new arguments. A referent that stays keeps its phrase."""
    referents = {a.referent.distance: a.referent for a in predicate.arguments if a.referent}
    arguments = []
    for view in sorted(views, key=lambda view: view.token.i):
        start, form = view.referent.idx - offset, view.referent.text
        referent = referents.get(start) or Referent(start, form, start, start + len(form))
        arguments.append(
            Argument(
                view.functor,
                view.token.idx - offset,
                view.token.text,
                view.is_implied,
                view.role,
                view.span.start_char - offset,
                view.span.end_char - offset,
                None if view.referent == view.token else referent,
                view.formeme,
                view.lemma,
            )
        )
    capabilities = predicate.capabilities | {ARGUMENTS, IMPLIED, PHRASES}
    return predicate._replace(arguments=arguments, capabilities=capabilities)


def _get_word(field: str, token: Token, offset: int, predicate: Predicate) -> Token | None:
    word = DocTokens(token.doc).resolve_reference(offset, getattr(predicate, field))
    return token.doc[word[0]] if word and word[0] != token.i else None


def _set_word(field: str, token: Token, offset: int, predicate: Predicate, word: Any) -> Predicate:
    if word is not None and not isinstance(word, Token):
        raise ValencyError(f"Token._.frame_{field} takes a Token or None, and not {word!r}.")
    changes: dict[str, Any] = {field: None if word is None else (word.idx - offset, word.text)}
    if field == "modal":
        changes["capabilities"] = predicate.capabilities | {MODALS}
    return predicate._replace(**changes)


def _get_roleset(token: Token, offset: int, predicate: Predicate) -> str | None:
    """Return the roleset, which for a predicate of format 1 is its frame's."""
    frame = None if predicate.roleset else find_frame(predicate, token.doc.lang_)
    return frame.propbank if frame else predicate.roleset


def _set_frame(token: Token, offset: int, predicate: Predicate, frame_id: str | None) -> Predicate:
    """Return the predicate with a certain frame, and with that frame's lemma, slots and roleset."""
    if frame_id is not None and not isinstance(frame_id, str):
        raise ValencyError(f"Token._.frame takes a frame's ID, and not {frame_id!r}.")
    lexicon = find_lexicon(predicate, token.doc.lang_)
    row = lexicon.rows.get(frame_id or "") if lexicon else None
    if lexicon and row is not None and lexicon.ids[row] == predicate.frame:
        return predicate
    # A role's number has a meaning only in its roleset.
    arguments = [argument._replace(role=None) for argument in predicate.arguments]
    predicate = predicate._replace(roleset=None, is_frameless=False, slots="", arguments=arguments)
    if frame_id is None:
        return predicate._replace(frames=(), probabilities=())
    if not lexicon or row is None:
        return predicate._replace(frames=(frame_id,), probabilities=(1.0,))
    return predicate._replace(
        frames=(lexicon.ids[row],),
        probabilities=(1.0,),
        lemma=lexicon.lemmas[row],
        slots=lexicon.functors[row],
        pos=lexicon.parts_of_speech[row],
        roleset=lexicon.rolesets[row],
    )


def _set_score(token: Token, offset: int, predicate: Predicate, score: float | None) -> Predicate:
    if predicate.frame is None:
        return predicate
    if score is None:
        return _set_frame(token, offset, predicate, None)
    return predicate._replace(frames=(predicate.frame,), probabilities=(score,))


def _set_aligned(token: Token, offset: int, predicate: Predicate, index: int | None) -> Predicate:
    return predicate._replace(alignment=None if index is None else Alignment(index))


def _set_feature(
    feature: Feature, token: Token, offset: int, predicate: Predicate, value: Any
) -> Predicate:
    try:
        parsed = ABSENT if value is None else feature.parse_value(value)
    except ValueError as error:
        raise ValencyError(f"Token._.frame_{error}.") from error
    return predicate.set_feature(feature.name, None if parsed == ABSENT else parsed)


def _make_feature_attribute(feature: Feature) -> _Attribute:
    return _Attribute(
        lambda _, __, predicate: predicate.features.get(feature.name),
        partial(_set_feature, feature),
    )


def _get_features(token: Token, offset: int, predicate: Predicate) -> dict[str, str | bool]:
    values = predicate.features
    return {f.universal_name: values[f.name] for f in GRAMMATICAL_FEATURES if f.name in values}


def _set_features(token: Token, offset: int, predicate: Predicate, values: Any) -> Predicate:
    names = {feature.universal_name: feature for feature in GRAMMATICAL_FEATURES}
    if not isinstance(values, dict) or values.keys() - names.keys():
        raise ValencyError(
            f"Token._.frame_features takes a dict with keys among {', '.join(names)}, and not "
            f"{values!r}."
        )
    for name, feature in names.items():
        predicate = _set_feature(feature, token, offset, predicate, values.get(name))
    return predicate


def _get_dropped_subject(token: Token, offset: int, predicate: Predicate) -> DroppedSubject | None:
    value = predicate.features.get(DROPPED_SUBJECT.name)
    return DroppedSubject.decode(str(value), token.doc.lang_ or "cs") if value else None


def _set_dropped_subject(token: Token, offset: int, predicate: Predicate, value: Any) -> Predicate:
    value = value.encode() if isinstance(value, DroppedSubject) else value
    return _set_feature(DROPPED_SUBJECT, token, offset, predicate, value)


_ATTRIBUTES = {
    "frame": _Attribute(lambda _, __, predicate: predicate.frame, _set_frame),
    "frame_lemma": _Attribute(
        lambda _, __, predicate: predicate.lemma,
        lambda _, __, predicate, lemma: predicate._replace(lemma=lemma),
    ),
    "frame_score": _Attribute(lambda _, __, predicate: predicate.score, _set_score),
    "frame_roleset": _Attribute(
        _get_roleset, lambda _, __, predicate, roleset: predicate._replace(roleset=roleset)
    ),
    "frame_candidates": _Attribute(lambda _, __, predicate: predicate.candidates),
    "frame_args": _Attribute(_get_arguments, _set_arguments),
    "frame_info": _Attribute(lambda token, _, predicate: find_frame(predicate, token.doc.lang_)),
    "frame_aligned": _Attribute(
        lambda token, offset, predicate: find_aligned_token(token.doc, offset, predicate),
        _set_aligned,
    ),
    "frame_gloss": _Attribute(
        lambda token, _, predicate: find_meaning(predicate, predicate.frame, token.doc.lang_).gloss
    ),
    "frame_pos": _Attribute(lambda _, __, predicate: predicate.pos),
    "frame_verb_lemma": _Attribute(lambda _, __, p: p.lemma if p.pos == VERB else p.verb_lemma),
    "frame_features": _Attribute(_get_features, _set_features),
    "frame_dropped_subject": _Attribute(_get_dropped_subject, _set_dropped_subject),
    "frame_governor": _Attribute(_get_governor),
    "frame_modal": _Attribute(partial(_get_word, "modal"), partial(_set_word, "modal")),
    "frame_marker": _Attribute(partial(_get_word, "marker"), partial(_set_word, "marker")),
}
_LIST_ATTRIBUTES = ("frame_candidates", "frame_args")


def list_attribute_names() -> list[str]:
    return list(_ATTRIBUTES | {feature.extension: None for feature in FEATURES.values()})


def _get_attribute(name: str) -> _Attribute:
    return _ATTRIBUTES.get(name) or _make_feature_attribute(FEATURES[name.removeprefix("frame_")])


def _read_attribute(name: str, token: Token) -> Any:
    if located := find_predicate(token):
        return _get_attribute(name).getter(token, *located)
    return [] if name in _LIST_ATTRIBUTES else {} if name == "frame_features" else None


def _write_attribute(name: str, token: Token, value: Any) -> None:
    """Set the attribute `name`. Assigning its current value changes nothing."""
    getter, setter = _get_attribute(name)
    if setter is None:
        source = "its governor's frame_args" if name == "frame_governor" else "Token._.frame"
        raise ValencyError(f"Token._.{name} follows {source}. Set that instead.")
    located = find_predicate(token)
    if not located and (value is None or isinstance(value, list | dict) and not value):
        return
    offset, predicate = located or (token.idx, _create_predicate(token))
    if located and (name != "frame_args" or ARGUMENTS in predicate.capabilities):
        current = getter(token, offset, predicate)
        if type(value) is type(current) and value == current:
            return
    if name == "frame_lemma" and value is None:
        remove_predicate(token.doc, offset)
    else:
        add_predicates(token.doc, {offset: setter(token, offset, predicate, value)})


def _create_predicate(token: Token) -> Predicate:
    """Return a predicate for `token`, with the lexicon of the Doc's other predicates."""
    key = next((other.lexicon_key for _, other in filter(None, map(find_predicate, token.doc))), 0)
    lemma = token.lemma_ or token.lower_
    return Predicate(token.text, lemma, capabilities=frozenset([ARGUMENTS]), lexicon_key=key)


def register_extensions() -> list[str]:
    """Make `Token._.frame` and the others readable, as on Docs that were stored.

    Register the names that are free, and return those that another program has taken.
    """
    Token.set_extension(KEY, default=None, force=True)
    for name, with_nouns in (("frame_verbs", False), ("frame_predicates", True)):
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=partial(find_predicate_tokens, with_nouns=with_nouns))
    taken = []
    for name in list_attribute_names():
        if not Token.has_extension(name):
            getter, setter = partial(_read_attribute, name), partial(_write_attribute, name)
            Token.set_extension(name, getter=getter, setter=setter)
        elif getattr(Token.get_extension(name)[2], "func", None) is not _read_attribute:
            taken.append(name)
    return taken


def require_extensions() -> None:
    """Register the names, and raise an error if another program has taken one."""
    if taken := register_extensions():
        raise ValencyError(
            f"Another program has registered Token._.{taken[0]}, which valency_frame needs. Rename "
            f"that one, or call Token.remove_extension({taken[0]!r}) first."
        )
