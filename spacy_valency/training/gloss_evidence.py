"""Typical words and editors' notes, for telling apart frames that share a label and a pattern."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..corpus.sentence import ARGUMENTS, GoldVerb, Sentence
from ..lang import get_conventions
from ..lexicon.entry import Entry
from ..lexicon.frame import IDIOM_FUNCTORS, Frame, Roleset, Slot
from ..lexicon.labels import shorten_label
from ..lexicon.lexicon import Lexicon

_MAX_WORDS, _CONTEXT_WINDOW, _STEM_CHARS = 2, 3, 3
# A rarer word is no better as a hint, since it is probably there by chance.
_MIN_WORD_COUNT = 30
# A pattern omits an optional slot that is filled in less than this fraction of enough uses.
_MIN_FILLED_FRACTION, _MIN_USES = 0.15, 10
_CONTENT_WORD = re.compile(r"[^\W\d_]{4,}")


class GlossEvidence:
    def __init__(
        self,
        lexicon: Lexicon,
        sentences: Iterable[Sentence],
        entries: Sequence[Entry],
        rolesets: Iterable[Roleset],
    ) -> None:
        self._lexicon = lexicon
        # The lemmas that fill each frame's functor, and the words near each frame's verb.
        self._fillers: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._contexts: dict[str, Counter[str]] = defaultdict(Counter)
        self._word_counts: Counter[str] = Counter()
        # Each frame's uses with annotated arguments, and the forms of each of its functors.
        self._use_counts: Counter[str] = Counter()
        self._forms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._find_form = get_conventions(lexicon.lang).find_form
        for sentence in sentences:
            self._count_words(sentence)
        for entry in entries:
            words = (entry.examples or [""])[0].split()
            self._contexts[lexicon.get_canonical_id(entry.id)].update(words)
        self._total_count = self._word_counts.total()
        self.notes = _select_english_notes(lexicon, entries, rolesets)

    def _count_words(self, sentence: Sentence) -> None:
        forms = sentence.forms
        self._word_counts.update(forms)
        for verb in sentence.predicates:
            frame_id = self._lexicon.get_canonical_id(verb.frame)
            start, end = max(verb.token - _CONTEXT_WINDOW, 0), verb.token + _CONTEXT_WINDOW + 1
            self._contexts[frame_id].update(forms[start : verb.token] + forms[verb.token + 1 : end])
            if ARGUMENTS not in sentence.annotates:
                continue
            self._use_counts[frame_id] += bool(verb.args)
            for index, functor in verb.args:
                self._forms[frame_id, functor][self._get_form(sentence, verb, index)] += 1
                word = sentence.words[index]
                is_noun = word.tag.startswith("N") or word.pos == "NOUN"
                is_common_word = word.lemma.isalpha() and word.lemma.islower()
                if is_common_word and (is_noun or functor in IDIOM_FUNCTORS):
                    self._fillers[frame_id, functor][word.lemma] += 1

    def _get_form(self, sentence: Sentence, verb: GoldVerb, head: int) -> str:
        """Return the form of the argument `head`, or "" if it is unknown or precedes its verb."""
        span = sentence.words[head].phrase
        if not self._find_form or not span or head < verb.token:
            return ""
        words = sentence.words[span[0] : span[1] + 1]
        phrase = [(sentence.text[word.start : word.end], word.tag) for word in words]
        return self._find_form(phrase, head - span[0])

    def complete_slots(self, frame: Frame, with_rare: bool) -> tuple[Slot, ...] | None:
        """Return the frame's slots, with the rarely filled optional ones only if `with_rare`.

        A participant with no form in the lexicon gets its most frequent one.
        """
        if frame.slots is None:
            return None
        slots, use_count = [], self._use_counts[frame.id]
        for slot in frame.slots:
            forms = self._forms[frame.id, slot.functor]
            is_rare = use_count >= _MIN_USES and forms.total() < _MIN_FILLED_FRACTION * use_count
            if slot.obligatory is False and is_rare and not with_rare:
                continue
            ranked = [form for form, _ in forms.most_common() if form]
            needs_form = slot.functor in ("PAT", "ADDR", "ORIG", "EFF") and not slot.forms
            slots.append(replace(slot, forms=(ranked[0],)) if needs_form and ranked else slot)
        return tuple(slots)

    def list_fillers(self, frame: Frame, *functors: str) -> list[str]:
        """Return the most frequent lemmas that fill any of `functors`."""
        counts = sum((self._fillers[frame.id, functor] for functor in functors), Counter[str]())
        return [lemma for lemma, _ in counts.most_common(_MAX_WORDS)]

    def list_context_words(self, frame: Frame) -> list[str]:
        """Return the words near the frame's verb or in its first example, by descending TF-IDF."""
        scores = {
            word: count
            * math.log(2 + self._total_count / (self._word_counts[word] + _MIN_WORD_COUNT))
            for word, count in self._contexts[frame.id].items()
            if _CONTENT_WORD.fullmatch(word)
            and word.islower()
            and not word.startswith(frame.lemma[:_STEM_CHARS])
        }
        return sorted(scores, key=lambda word: -scores[word])[:_MAX_WORDS]


def _select_english_notes(
    lexicon: Lexicon, entries: Iterable[Entry], rolesets: Iterable[Roleset]
) -> dict[str, str]:
    """Return the start of each editor's note that has only words of PropBank or of the labels.

    Other notes are in Czech, quote a sentence, or discuss the annotation.
    """
    texts = [f"{frame.lemma} {frame.gloss or ''}".replace("_", " ") for frame in lexicon]
    texts += [text for r in rolesets for text in (r.name, *(role.description for role in r.roles))]
    vocabulary = set(re.findall(r"\w+", " ".join(texts).lower()))
    notes = {}
    for entry in entries:
        start = re.split(r"[;(?!]|\.\s|\.\.", (entry.note or "").replace("_", " "))[0]
        note = shorten_label(start.rpartition(":")[2].strip())
        if note and "Example" not in start and vocabulary.issuperset(re.findall(r"\w+", note)):
            notes[lexicon.get_canonical_id(entry.id)] = note
    return notes
