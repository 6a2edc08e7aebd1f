"""A verb as CoNLL-U's MISC column has it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import quote, unquote

from ..doc.features import ABSENT, DROPPED_SUBJECT, FEATURES, NEGATED
from ..doc.formemes import FORMEME_PATTERN, split_formeme
from ..lexicon.frame import NOUN, NUMBERED_ROLES
from .sentence import NO_VERB, NULL_VALUES, GoldVerb, Sentence, Word

FRAME, LEMMA, SCORE, ARGS = "Frame", "FrameLemma", "FrameScore", "FrameArgs"
GLOSS, ROLESET, IMPLIED, SPANS = "FrameGloss", "FrameRoleset", "FrameImplied", "FrameSpans"
REFERENTS, ROLES, DESCRIPTIONS = "FrameReferents", "FrameRoles", "FrameDescriptions"
MODAL, MARKER, LINK = "FrameModal", "FrameMarker", "FrameAligned"
FORMEMES, HEAD_LEMMAS, GOVERNOR = "FrameFormemes", "FrameArgLemmas", "FrameGovernor"
POS, VERB_LEMMA = "FramePos", "FrameVerbLemma"
KEYS = (
    FRAME, LEMMA, SCORE, ARGS, ROLESET, GLOSS, IMPLIED, SPANS, REFERENTS, ROLES, DESCRIPTIONS,
    MODAL, MARKER, LINK, FORMEMES, HEAD_LEMMAS, GOVERNOR, POS, VERB_LEMMA,
)  # fmt: skip
ADVICE = (
    f"They read like {ARGS}=ACT:1,PAT:4, {SPANS}=4:3-5, {ROLES}=ARG0:1, {REFERENTS}=3:2, {MODAL}=2 "
    f"and {NEGATED.misc_key}=Yes."
)
_UNSAFE = re.compile(r"[%|=,:\s]")


@lru_cache(50_000)
def escape_value(value: str) -> str:
    return value if value.isalnum() else _UNSAFE.sub(lambda match: quote(match[0], safe=""), value)


@lru_cache(5000)
def escape_formeme(formeme: str) -> str:
    return escape_value(formeme).replace("%3A", ":")


def parse_verb(
    token: int, misc: Mapping[str, str], index: Mapping[str, int], sentence: Sentence
) -> GoldVerb | None:
    """Return the verb in a MISC cell or None, and set its arguments' phrases, referents, formemes
    and lemmas in `sentence`.

    `index` has the token of each word's ID. A wrong value raises a KeyError or a ValueError.
    """
    if not misc.keys() & {FRAME, LEMMA, ARGS, ROLESET}:
        return None
    words = sentence.words

    def parse_pairs(key: str) -> list[tuple[str, str]]:
        listed = [] if misc.get(key, "").lower() in NULL_VALUES else misc.get(key, "").split(",")
        pairs = [item.strip().rpartition(":")[::2] for item in listed if item.strip()]
        if not all(first for first, _ in pairs):
            raise ValueError(misc[key])
        return pairs

    def parse_labelled_tokens(key: str) -> list[tuple[int, str]]:
        return [(index[word_id], unquote(label)) for label, word_id in parse_pairs(key)]

    frame, lemma, gloss = (unquote(misc.get(key, "")) for key in (FRAME, LEMMA, GLOSS))
    frame = NO_VERB if {frame.lower(), lemma.lower()} & NULL_VALUES else frame
    verb = GoldVerb(
        token, lemma, frame, parse_labelled_tokens(ARGS), has_args=ARGS in misc, gloss=gloss
    )
    verb.rolesets = {unquote(misc[ROLESET]): 1.0} if misc.get(ROLESET) else None
    verb.features = {
        name: feature.parse_value(unquote(misc[feature.misc_key]))
        for name, feature in FEATURES.items()
        if feature.misc_key in misc
    }
    # Tagging always writes the negation, and leaves out a modal or implied arguments that it lacks.
    if NEGATED.name in verb.features:
        verb.modal, verb.implied = token, []
    if MODAL in misc:
        verb.modal = token if misc[MODAL].lower() in NULL_VALUES else index[misc[MODAL]]
    if IMPLIED in misc:
        verb.implied = parse_labelled_tokens(IMPLIED)
    if ROLES in misc:
        verb.roles = [(parse_numbered_role(role), i, i) for i, role in parse_labelled_tokens(ROLES)]
    for head, ends in parse_pairs(SPANS):
        first, _, last = ends.partition("-")
        set_phrase(words, index[head], index[first], index[last or first])
    for pronoun, referent in parse_pairs(REFERENTS):
        words[index[pronoun]].referents = (index[referent],)
    for item in filter(None, misc.get(FORMEMES, "").split(",")):
        head, _, formeme = item.strip().partition(":")
        set_formeme(words, index[head], unquote(formeme), sentence.text)
    for head, lemma in parse_pairs(HEAD_LEMMAS):
        words[index[head]].lemma = unquote(lemma)
    if misc.get(POS, "").upper() == NOUN:
        verb.pos = NOUN
    elif "verb_form" in verb.features:
        verb.features = {DROPPED_SUBJECT.name: ABSENT, **verb.features}
    return verb


def set_formeme(words: list[Word], head: int, formeme: str, text: str) -> None:
    """Set the formeme of `words[head]`, with the nearest earlier word like its preposition."""
    if not FORMEME_PATTERN.fullmatch(formeme):
        raise ValueError(f"{formeme!r} is no formeme, such as n:na+4")
    preposition = split_formeme(formeme)[1].partition("_")[0]
    earlier = range(head - 1, -1, -1) if preposition else ()
    forms = ((i, text[words[i].start : words[i].end].lower()) for i in earlier)
    # Czech `ve` is a form of `v`, and `abych` of `aby`.
    matches = [
        i
        for i, form in forms
        if re.fullmatch(f"{re.escape(preposition)}(e|u|ch|s|chom|ste)?", form)
    ]
    words[head].formeme, words[head].function_words = formeme, tuple(matches[:1])


def parse_numbered_role(label: str) -> str:
    if label.strip().upper() not in NUMBERED_ROLES:
        raise ValueError(f"{label!r} is none of ARG0 to ARG5")
    return label.strip().upper()


def set_phrase(words: list[Word], head: int, first: int, last: int) -> None:
    """Set the phrase of `words[head]`. If it has no referent, it is known to have none."""
    if not first <= head <= last:
        raise ValueError("a phrase leaves out its own head")
    words[head].phrase, words[head].referents = (first, last), words[head].referents or ()
