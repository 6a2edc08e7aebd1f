"""What the gold corrects: where it differs from what the starting model says."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.gold import extract_gold
from ..corpus.sentence import ALL_VERBS, ARGUMENTS, FRAMES, NO_VERB, GoldVerb, Sentence, Word
from ..doc.features import ABSENT
from ..lexicon.frame import format_with_gloss, get_base, normalize_lemma
from ..lexicon.lexicon import Lexicon, load_lexicon
from ..neural.runtime.inventory import Inventory
from ..pipeline.component import get_frame_component
from ..text.normalization import normalize_form
from ..util.errors import ValencyError
from ..util.storage import ModelFiles

_MIN_SIMILARITY = 0.85
SENSE_FIELDS = frozenset(["verb", "frame", "roleset", "lemma"])


@dataclass
class Prediction(GoldVerb):
    """A verb as a model gives it, with the phrases and referents of its sentence's words."""

    words: Sequence[Word] = ()


@dataclass
class AnnotatedPredicate:
    """A word that the gold marks, and what a model made of it."""

    sentence: Sentence
    gold: GoldVerb
    before: Prediction | None

    @property
    def form(self) -> str:
        word = self.sentence.words[self.gold.token]
        return self.sentence.text[word.start : word.end]

    @property
    def sense_name(self) -> str:
        """The name of the sense."""
        return self.gold.frame or next(iter(self.gold.rolesets or ()), self.gold.lemma)

    @property
    def is_correction(self) -> bool:
        return bool(self.find_mismatched_fields(self.before))

    def find_mismatched_fields(self, prediction: Prediction | None) -> list[str]:
        """Return the names of the fields in which `prediction` differs from the gold."""
        gold = self.gold
        if gold.frame == NO_VERB or prediction is None:
            return ["verb"] * ((gold.frame == NO_VERB) != (prediction is None))
        wrong = {
            "frame": gold.frame and gold.frame != prediction.frame,
            "roleset": not gold.frame and gold.rolesets and gold.rolesets != prediction.rolesets,
            "lemma": not gold.frame and gold.lemma != prediction.lemma,
            "arguments": gold.has_args and set(gold.args) != set(prediction.args),
        }
        for name in ("implied", "roles", "modal"):
            expected, predicted = getattr(gold, name), getattr(prediction, name)
            wrong[name] = None not in (expected, predicted) and _sort_if_list(
                expected
            ) != _sort_if_list(predicted)
        for name, value in gold.features.items():
            # A model with no feature but negation is not wrong about the others.
            missing = ABSENT if len(prediction.features) > 1 else value
            wrong[name] = prediction.features.get(name, missing) != value
        heads = [i for i, _ in (*gold.args, *(gold.implied or ()))]
        for name in ("phrase", "referents"):
            pairs = (
                [getattr(w[i], name) for w in (self.sentence.words, prediction.words)]
                for i in heads
            )
            wrong[name] = any(None not in pair and pair[0] != pair[1] for pair in pairs)
        for name in ("formeme", "lemma"):
            pairs = (
                [getattr(w[i], name) for w in (self.sentence.words, prediction.words)]
                for i in heads
            )
            wrong[f"argument {name}"] = any(all(pair) and pair[0] != pair[1] for pair in pairs)
        return [name for name, is_wrong in wrong.items() if is_wrong]

    @property
    def corrects_structure(self) -> bool:
        """Whether what was wrong lies in other words than the verb."""
        return not SENSE_FIELDS.issuperset(self.find_mismatched_fields(self.before))

    @property
    def corrects_sense(self) -> bool:
        return not SENSE_FIELDS.isdisjoint(self.find_mismatched_fields(self.before))


def _sort_if_list(value: object) -> object:
    return sorted(value) if isinstance(value, list) else value


def list_sentences(annotated: Sequence[AnnotatedPredicate]) -> list[Sentence]:
    return list({id(item.sentence): item.sentence for item in annotated}.values())


def tag_sentences(nlp: Language, sentences: Sequence[Sentence]) -> list[dict[int, Prediction]]:
    """Return the predictions of `nlp` for each sentence, by token index."""
    docs = [Doc(nlp.vocab, s.forms, _list_spaces(s)) for s in sentences]
    predictions = map(extract_gold, get_frame_component(nlp).pipe(docs))
    return [
        {v.token: _to_prediction(v, predicted.words) for v in predicted.verbs} if predicted else {}
        for predicted in predictions
    ]


def pair_with_predictions(
    nlp: Language, annotated: Sequence[AnnotatedPredicate]
) -> list[tuple[AnnotatedPredicate, Prediction | None]]:
    sentences = list_sentences(annotated)
    predictions = dict(zip(map(id, sentences), tag_sentences(nlp, sentences)))
    return [(item, predictions[id(item.sentence)].get(item.gold.token)) for item in annotated]


def _to_prediction(verb: GoldVerb, words: Sequence[Word]) -> Prediction:
    return Prediction(
        **{field.name: getattr(verb, field.name) for field in fields(verb)}, words=words
    )


def _list_spaces(sentence: Sentence) -> list[bool]:
    return [sentence.text[word.end : word.end + 1] == " " for word in sentence.words]


def normalize_corrections(sentences: Sequence[Sentence], nlp: Language) -> list[AnnotatedPredicate]:
    """Normalize each gold verb's frame, lemma and functors in place, and return it with its
    prediction.
    """
    files = get_frame_component(nlp).files
    lexicon, inventory = load_lexicon(files), Inventory.read(files)
    functors = {functor.upper(): functor for functor in inventory.functors}
    annotated = [
        AnnotatedPredicate(sentence, verb, predictions.get(verb.token))
        for sentence, predictions in zip(sentences, tag_sentences(nlp, sentences))
        for verb in sentence.verbs
    ]
    new_lemmas: dict[str, str] = {}
    for item in (item for item in annotated if item.gold.frame != NO_VERB):
        verb, before = item.gold, item.before
        verb.frame, verb.lemma = (
            lexicon.get_canonical_id(verb.frame),
            normalize_lemma(verb.lemma).lower(),
        )
        verb.args = [(i, functors.get(f.upper(), f)) for i, f in verb.args if i != verb.token]
        taken = {verb.token, *dict(verb.args)}
        verb.implied = verb.implied and [
            (i, functors.get(f.upper(), f)) for i, f in verb.implied if i not in taken
        ]
        _remove_unchanged_fields(item, lexicon)
        _normalize_roleset(item)
        if verb.frame in lexicon:
            _normalize_lemma(item, lexicon[verb.frame].lemma)
            continue
        guessed = inventory.rules.find_bases(normalize_form(item.form).lower(), lexicon.base_rows)[
            0
        ][0]
        verb.lemma = (
            verb.lemma or new_lemmas.get(verb.frame) or (before.lemma if before else guessed)
        )
        # A new frame is likely the very sense that the model knew only by its roleset.
        if verb.frame and before and not before.frame and before.lemma == verb.lemma:
            verb.rolesets = verb.rolesets or before.rolesets
        if verb.frame and new_lemmas.setdefault(verb.frame, verb.lemma) != verb.lemma:
            raise ValencyError(
                f"{item.sentence.id}: the new frame {verb.frame} has the lemma {verb.lemma!r} "
                f"here, and {new_lemmas[verb.frame]!r} earlier. Give it one lemma, or use two IDs."
            )
    return annotated


def _remove_unchanged_fields(item: AnnotatedPredicate, lexicon: Lexicon) -> None:
    """Clear a gloss or roles that equal the model's, which can be of the corrected sense."""
    verb, before = item.gold, item.before
    lemmas = {verb.lemma, before.lemma if before else ""}
    known_glosses = {frame.gloss for lemma in lemmas for frame in lexicon.frames(lemma)}
    rolesets = [*(verb.rolesets or ()), *(before and before.rolesets or ())]
    if verb.gloss in known_glosses.union(
        lexicon.get_meaning(None, name).gloss for name in rolesets
    ):
        verb.gloss = ""
    if before and sorted(verb.roles or ()) == sorted(before.roles or ()):
        verb.roles = None


def _normalize_roleset(item: AnnotatedPredicate) -> None:
    """Clear an unchanged roleset. If only the roleset was changed, clear the frame instead."""
    verb, before = item.gold, item.before
    if before and verb.rolesets == before.rolesets:
        verb.rolesets = None
    elif before and verb.rolesets and verb.frame == before.frame:
        verb.frame = ""


def _normalize_lemma(item: AnnotatedPredicate, listed: str) -> None:
    """Resolve a conflict between frame and lemma in favour of the one that the user changed."""
    verb, before = item.gold, item.before
    if before and verb.frame == before.frame and verb.lemma not in ("", listed, get_base(listed)):
        verb.frame = ""
    elif get_base(verb.lemma) in ("", get_base(listed)) or (before and verb.lemma == before.lemma):
        verb.lemma = listed
    else:
        raise ValencyError(
            f"{item.sentence.id}: {verb.frame} is a frame of {listed!r}, and not of "
            f"{verb.lemma!r}. Correct the lemma, or give a new ID to add a frame."
        )


def add_argument_lemmas(inventory: Inventory, annotated: Sequence[AnnotatedPredicate]) -> Inventory:
    """Return `inventory` with the corrected lemmas of arguments, each for its own form."""
    corrected = {
        normalize_form(item.sentence.forms[i]): lemma
        for item in annotated
        for i, _ in (item.before.args if item.before else ())
        if item.before
        and (lemma := item.sentence.words[i].lemma) not in ("", item.before.words[i].lemma)
    }
    if not corrected:
        return inventory
    forms = inventory.word_lemmas.get("forms", {}) | corrected
    return replace(inventory, word_lemmas=inventory.word_lemmas | {"forms": forms})


def describe_new_labels(
    annotated: Sequence[AnnotatedPredicate], files: ModelFiles
) -> Iterator[str]:
    """Yield a line for each frame and functor that the model lacks, with similar known names."""
    lexicon, functors = load_lexicon(files), Inventory.read(files).functors
    ids = {name.lower(): name for name in lexicon.rows}
    lemmas = {m.gold.frame: m.gold.lemma for m in annotated if m.gold.frame not in ("", NO_VERB)}
    for frame, lemma in lemmas.items():
        if frame not in lexicon:
            siblings = {sibling.id.lower(): sibling.id for sibling in lexicon.frames(lemma)}
            siblings |= {f.lower(): f for f in lemmas if lemmas[f] == lemma and f != frame}
            suggestion = _describe_similar(frame, siblings, lexicon) or _describe_similar(
                frame, ids, lexicon
            )
            yield f"New frame: {frame}, of {lemma}.{suggestion}"
    for functor in sorted(
        {f for item in annotated for _, f in item.gold.args}.difference(functors)
    ):
        suggestion = _describe_similar(functor, {f.lower(): f for f in functors}, lexicon, 0.6)
        yield f"New functor: {functor}.{suggestion}"


def _describe_similar(
    name: str, known: Mapping[str, str], lexicon: Lexicon, min_similarity: float = _MIN_SIMILARITY
) -> str:
    close = [
        known[key] for key in difflib.get_close_matches(name.lower(), known, 3, min_similarity)
    ]
    close = [
        format_with_gloss(label, frame.gloss if (frame := lexicon.get(label)) else None)
        for label in close
    ]
    return f" It is nearly {' or '.join(close)}: is it a slip?" if close else ""


def to_training_sentence(sentence: Sentence) -> Sentence:
    """Return `sentence` with unannotated words masked.

    Only a NO_VERB word is a negative example.
    """
    return replace(
        sentence,
        verbs=[verb for verb in sentence.verbs if verb.frame != NO_VERB],
        ignored_tokens=sorted(
            set(range(len(sentence.words))) - {verb.token for verb in sentence.verbs}
        ),
        annotates=[ALL_VERBS, FRAMES, ARGUMENTS],
    )
