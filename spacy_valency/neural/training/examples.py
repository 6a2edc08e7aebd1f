"""Training sentences as flat arrays, which need only numpy."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ...corpus.sentence import ALL_NOUNS, ARGUMENTS, GOLD_ONLY, MODEL_LABELLED, Sentence
from ...doc.features import ABSENT, FEATURES, NEGATED, list_extra_features
from ...doc.formemes import split_formeme
from ...doc.predicate import MODALS, PHRASES, ROLES
from ...lang import get_conventions
from ...lexicon.frame import NOUN, VERB, get_marker
from ...lexicon.lexicon import Lexicon
from ...text.normalization import normalize_form
from ...text.segments import MAX_SEGMENT, learn_abbreviations
from ...text.word_lemmas import WordUse, learn_word_lemmas
from ...training.predicate_alignment import learn_rules
from ..runtime.inventory import Inventory
from ..runtime.senses import Senses, get_noun_key, list_senses
from .relation_targets import Links, encode_links

UNKNOWN = -1
_MIN_FUNCTION_WORDS = 3
TOKEN_COLUMNS = ("form", "is_verb", "frame", "tag", "functor")


@dataclass
class Examples:
    forms: list[str]
    # One value for each token, under each of `TOKEN_COLUMNS`, and under `formeme` and `is_noun`
    # if the network has those heads: an index, or UNKNOWN.
    tokens: dict[str, np.ndarray]
    # Where each sentence starts, and where the last one ends.
    starts: np.ndarray
    links: dict[str, Links]
    # The sentences from this one on are plain text.
    annotated: int
    # The probability of each roleset, by verb token.
    rolesets: dict[int, Mapping[str, float]]
    # For each sentence, whether its gold overrules a teacher.
    is_gold_only: np.ndarray
    is_model_labelled: np.ndarray
    # For each sentence, how often an epoch draws it on average. None draws each annotated one once.
    repeats: np.ndarray | None = None


def learn_inventory(sentences: Sequence[Sentence], lexicon: Lexicon) -> Inventory:
    markers = sorted({"", *map(get_marker, lexicon.lemmas)})
    extras = detect_optional_heads(sentences, lexicon)
    values = {item for sentence in sentences for v in sentence.verbs for item in v.features.items()}
    features = {
        name: [*FEATURES[name].values, *[ABSENT] * ((name, ABSENT) in values)]
        for name in list_extra_features()
        if any(name == other and value != ABSENT for other, value in values)
    }
    return Inventory(
        learn_rules(sentences, lexicon),
        markers,
        index_marker_words(markers, lexicon.lang),
        sorted({"", *collect_functors(sentences)}),
        learn_abbreviations(sentence.forms for sentence in sentences),
        list_senses(lexicon),
        sorted({"", *collect_implied_functors(sentences)}),
        extras,
        features,
        *learn_formemes(sentences if PHRASES in extras else ()),
        index_noun_forms(iter_noun_forms(sentences, lexicon)),
        learn_word_lemmas(count_word_uses(sentences)),
    )


def learn_formemes(sentences: Iterable[Sentence]) -> tuple[list[str], dict[str, str]]:
    """Return the fields `formemes` and `function_words` of an `Inventory`."""
    categories, counts = set(), Counter[tuple[str, str]]()
    for sentence in sentences:
        forms = sentence.forms
        for word in (word for word in sentence.words if word.formeme):
            category, function_words = split_formeme(word.formeme)
            categories.add(category)
            counts[" ".join(forms[i].lower() for i in word.function_words), function_words] += 1
    # The most frequent reading of a spelling comes last, and wins.
    readings = {s: r for (s, r), n in reversed(counts.most_common()) if n >= _MIN_FUNCTION_WORDS}
    return sorted(categories), {s: r for s, r in sorted(readings.items()) if s and s != r}


def count_word_uses(sentences: Iterable[Sentence]) -> Counter[WordUse]:
    """Count the words that have a lemma and a formeme, apart from verbs."""
    return Counter(
        (normalize_form(form), split_formeme(word.formeme)[0], word.lemma, index == 0)
        for sentence in sentences
        for index, (form, word) in enumerate(zip(sentence.forms, sentence.words))
        if word.lemma and word.formeme and not word.formeme.startswith("v:")
    )


def iter_noun_forms(sentences: Iterable[Sentence], lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Yield the form and the lemma of each gold noun that has a noun's frame."""
    for sentence in sentences:
        for noun in sentence.nouns:
            if (frame := lexicon.get(noun.frame)) and frame.pos == NOUN:
                yield sentence.forms[noun.token], frame.lemma


def index_noun_forms(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    lemmas = defaultdict(set)
    for form, lemma in pairs:
        lemmas[get_noun_key(normalize_form(form))].add(lemma)
    return {key: " ".join(sorted(lemmas[key])) for key in sorted(lemmas)}


def collect_implied_functors(sentences: Iterable[Sentence]) -> set[str]:
    return {f for sentence in sentences for verb in sentence.verbs for _, f in verb.implied or ()}


def detect_optional_heads(sentences: Sequence[Sentence], lexicon: Lexicon) -> list[str]:
    """Return the optional heads for which `sentences` have gold."""
    verbs = [verb for sentence in sentences for verb in sentence.verbs]
    has_args = bool(collect_functors(sentences))
    is_annotated = {
        PHRASES: has_args and any(word.phrase for s in sentences for word in s.words),
        MODALS: any(NEGATED.name in verb.features for verb in verbs),
        ROLES: has_args and lexicon.propbank and any(verb.roles for verb in verbs),
    }
    return [name for name, is_present in is_annotated.items() if is_present]


def index_marker_words(markers: list[str], lang: str) -> dict[str, int]:
    forms = {marker: marker for marker in markers} | dict(get_conventions(lang).marker_forms)
    return {word: markers.index(marker) for word, marker in forms.items() if marker in markers}


def collect_functors(sentences: Iterable[Sentence]) -> set[str]:
    complete = (sentence for sentence in sentences if ARGUMENTS in sentence.annotates)
    return {f for sentence in complete for verb in sentence.predicates for _, f in verb.args}


def encode_examples(
    sentences: Sequence[Sentence],
    senses: Senses,
    inventory: Inventory,
    unlabeled_text: Iterable[list[str]] = (),
) -> Examples:
    """Return `sentences` as arrays, followed by the tokenized `unlabeled_text` for a teacher to
    label.
    """
    form_ids: dict[str, int] = defaultdict(count().__next__)
    tag_ids: dict[str, int] = defaultdict(count().__next__, {"": UNKNOWN})
    functor_ids = {functor: i for i, functor in enumerate(inventory.functors)}
    short_tag = get_conventions(senses.lexicon.lang).simplify_tag
    columns = {name: array("i") for name in TOKEN_COLUMNS}
    if inventory.formemes:
        columns["formeme"] = array("i")
    if inventory.noun_forms:
        columns["is_noun"] = array("i")
    category_ids = {category: i for i, category in enumerate(inventory.formemes)}
    starts, rolesets = [0], {}
    sentences = [sentence for sentence in sentences if 0 < len(sentence.words) <= MAX_SEGMENT]
    for sentence in sentences:
        size, first = len(sentence.words), starts[-1]
        with_args = ARGUMENTS in sentence.annotates
        is_verb, frames = [0] * size, [UNKNOWN] * size
        for i in sentence.ignored_tokens:
            is_verb[i] = UNKNOWN
        for verb in sentence.predicates:
            is_verb[verb.token], frames[verb.token] = verb.pos == VERB, senses.find_row(verb.frame)
            if verb.rolesets:
                rolesets[first + verb.token] = verb.rolesets
        columns["form"].extend(form_ids[normalize_form(form)] for form in sentence.forms)
        columns["is_verb"].extend(is_verb)
        columns["frame"].extend(frames)
        columns["tag"].extend(tag_ids[short_tag(word.tag)] for word in sentence.words)
        columns["functor"].extend(
            functor_ids.get(word.functor, 0) if with_args else UNKNOWN for word in sentence.words
        )
        if inventory.formemes:
            categories = (split_formeme(word.formeme)[0] for word in sentence.words)
            columns["formeme"].extend(category_ids.get(name, UNKNOWN) for name in categories)
        if inventory.noun_forms:
            columns["is_noun"].extend(_encode_nouns(sentence))
        starts.append(first + size)
    for forms in unlabeled_text:
        columns["form"].extend(map(form_ids.__getitem__, forms))
        starts.append(starts[-1] + len(forms))
    tokens = {
        name: np.pad(
            np.array(values, "int32"), (0, starts[-1] - len(values)), constant_values=UNKNOWN
        )
        for name, values in columns.items()
    }

    def flag_sentences(layer: str) -> np.ndarray:
        flags = np.array([layer in sentence.annotates for sentence in sentences], bool)
        return np.pad(flags, (0, len(starts) - 1 - len(flags)))

    return Examples(
        list(form_ids),
        tokens,
        np.array(starts),
        encode_links(sentences, starts, inventory),
        len(sentences),
        rolesets,
        flag_sentences(GOLD_ONLY),
        flag_sentences(MODEL_LABELLED),
    )


def count_sense_uses(examples: Examples, senses: Senses) -> np.ndarray:
    """Return each sense's uses in the gold.

    Those of a frame or a roleset are shared by its rows.
    """
    frames = examples.tokens["frame"]
    by_frame = np.bincount(frames[frames >= 0], minlength=len(senses))[senses.first_rows[:-1]]
    rolesets = Counter(
        name for i, names in examples.rolesets.items() if frames[i] < 0 for name in names
    )
    row_counts = Counter(senses.rolesets)
    by_roleset = np.array([rolesets[name] / row_counts[name] for name in senses.rolesets])
    return by_frame / np.bincount(senses.first_rows)[senses.first_rows[:-1]] + by_roleset


def _encode_nouns(sentence: Sentence) -> list[int]:
    """Return whether each word is a noun predicate, which only some corpora tell."""
    is_noun = [0 if ALL_NOUNS in sentence.annotates else UNKNOWN] * len(sentence.words)
    for index in sentence.ignored_nouns:
        is_noun[index] = UNKNOWN
    for predicate in sentence.predicates:
        is_noun[predicate.token] = predicate.pos == NOUN
    return is_noun
