"""The text that adapting makes up, since the model's own corpus is not at hand.

General sentences, which the starting model labels, keep what it knew. Variants of a corrected
sentence carry the correction over. Contrasts, with other objects, keep the verb's old senses.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
from spacy.language import Language

from ..corpus.sentence import NO_VERB, GoldVerb, Sentence, make_sentence
from ..corpus.tokenizing import get_blank_pipeline
from ..lexicon.frame import PARTICIPANTS, get_base, get_marker
from ..neural.network import Network
from ..util.files import read_lines
from ..util.storage import BUNDLED
from .corrections import AnnotatedPredicate, tag_sentences, to_training_sentence
from .neighbours import Neighbours

_SEEDS = BUNDLED / "rehearsal"
# A variant's object is one of this many nearest words. A contrast's is not in this fraction of
# them.
_NEAR, _TOO_NEAR = 15, 0.1
_FILLERS, _FORMS = 3000, 10


def load_seed_sentences(lang: str) -> list[Sentence]:
    file = _SEEDS / f"{lang}.txt"
    docs = get_blank_pipeline(lang).pipe(read_lines(file)) if file.exists() else ()
    return [make_sentence([token.text for token in doc], lang) for doc in docs]


class Rehearsal:
    def __init__(
        self, network: Network, nlp: Language, gold: Sequence[Sentence], rng: random.Random
    ) -> None:
        self._network, self._rng, self._lang = network, rng, gold[0].lang
        # A language with no sentences of ours makes do with the user's.
        self._seeds = load_seed_sentences(self._lang) or list(gold)
        words = (form for sentence in (*self._seeds, *gold) for form in sentence.forms)
        self._words = Neighbours(network, words, rng)
        self._uses = [
            (seed.forms, verb)
            for seed, predictions in zip(self._seeds, tag_sentences(nlp, self._seeds))
            for verb in predictions.values()
        ]
        objects = [
            forms[i] for forms, verb in self._uses for i, f in verb.args if f in ("ACT", "PAT")
        ]
        verbs = {forms[verb.token] for forms, verb in self._uses}
        objects = [word for word in objects if word not in verbs] or ["x"]
        self._fillers = [
            self._words.sample_neighbour(word) for word in rng.choices(objects, k=_FILLERS)
        ]
        self._fillers += map(self._words.sample_neighbour, self._fillers[: _FILLERS // 2])
        self._filler_vectors = self._words.embed_words(self._fillers)
        # The starts of sentences that lead up to a plain verb, with nothing but its subject.
        self._openings = [
            (forms[: verb.token], forms[verb.token])
            for forms, verb in self._uses
            if verb.token < 9
            and not get_marker(verb.lemma)
            and "PAT" in {functor for i, functor in verb.args if i > verb.token}
        ]
        self._vocabulary = set(network.encoder.vocabulary)
        self.get_forms = cache(self._find_forms)

    def _find_forms(self, base: str) -> list[str]:
        """Return the forms of `base`, in-vocabulary ones first, since the rules also yield
        misspellings.
        """
        forms = self._network.inventory.rules.generate_forms(base, self._network.senses.base_rows)
        familiar = [form for form in forms if form in self._vocabulary]
        return list(dict.fromkeys([*familiar, *forms]))[: max(len(familiar), _FORMS)]

    def generate_general(self, count: int) -> list[list[str]]:
        texts = []
        for seed in self._rng.choices(self._seeds, k=count):
            forms = seed.forms
            # Each round leads further from the seed.
            for _ in range(self._rng.randrange(4)):
                forms = self._words.substitute_words(forms, 0.7)
            texts.append(forms)
        return texts

    def generate_variants(
        self, corrections: Sequence[AnnotatedPredicate], count: int
    ) -> list[Sentence]:
        generated, cues = [], self._group_cues_by_sense(corrections)
        # A centroid needs several distinct objects.
        related = {
            f: self._words.find_centroid(words)[1]
            for f, words in cues.items()
            if len(set(words)) > 2
        }
        for item in self._rng.choices(corrections, k=count) if corrections else ():
            near = partial(
                self._sample_similar_cue, cues[item.sense_name], related.get(item.sense_name, [])
            )
            forms, verb = self._rewrite_sentence(item, near)
            generated.append(to_training_sentence(make_sentence(forms, self._lang, [verb])))
            for word, model in zip(
                generated[-1].words, item.sentence.words if verb is item.gold else ()
            ):
                word.phrase, word.referents = model.phrase, model.referents
        return generated

    def _sample_similar_cue(self, cues: list[str], related: list[str], word: str) -> str:
        word, probability = self._rng.choice([word, self._rng.choice(cues)]), self._rng.random()
        if related and probability > 0.3:
            word = (
                self._words.sample_neighbour(word, _NEAR)
                if probability < 0.6
                else self._rng.choice(related)
            )
        return self._words.sample_inflection(word)

    def generate_contrasts(
        self, corrections: Sequence[AnnotatedPredicate], count: int
    ) -> list[list[str]]:
        far = {}
        for sense, cues in self._group_cues_by_sense(corrections).items():
            if cues:
                similarity = np.column_stack(
                    [
                        (self._filler_vectors @ self._words.embed_words(cues).T).max(1),
                        self._filler_vectors @ self._words.find_centroid(cues)[0],
                    ]
                )
                kept = np.flatnonzero(
                    (similarity <= np.quantile(similarity, 1 - _TOO_NEAR, 0)).all(1)
                )
                far[sense] = [self._fillers[i] for i in kept]
        usable = [item for item in corrections if self._find_cues(item)]
        return [
            self._rewrite_sentence(item, partial(self._sample_distant_cue, far[item.sense_name]))[0]
            if self._rng.random() < 0.6
            else self._insert_into_seed(item)
            for item in (self._rng.choices(usable, k=count) if usable else ())
        ]

    def _sample_distant_cue(self, words: list[str], _: str) -> str:
        return self._rng.choice(words)

    def _find_cues(self, item: AnnotatedPredicate) -> list[int]:
        """Return the indices of the content words that indicate the sense: objects, or else the
        subject.
        """
        known = item.gold if item.gold.has_args or not item.before else item.before
        forms = item.sentence.forms
        args = [(i, functor) for i, functor in known.args if self._words.is_content(forms[i])]
        objects = [i for i, functor in args if functor in PARTICIPANTS and functor != "ACT"]
        return (
            objects
            or [i for i, f in args if f[:3] in ("DIR", "LOC")]
            or [i for i, f in args if f == "ACT"]
        )

    def _group_cues_by_sense(
        self, corrections: Sequence[AnnotatedPredicate]
    ) -> dict[str, list[str]]:
        cues: dict[str, list[str]] = defaultdict(list)
        for item in corrections:
            cues[item.sense_name] += [item.sentence.forms[i].lower() for i in self._find_cues(item)]
        return cues

    def _rewrite_sentence(
        self, item: AnnotatedPredicate, new_cue: Callable[[str], str]
    ) -> tuple[list[str], GoldVerb]:
        """Return the forms with new cues, context, subject or tense, and its gold verb."""
        verb, cues, rng = item.gold, self._find_cues(item), self._rng
        forms = self._words.substitute_words(item.sentence.forms, 0.4, {verb.token, *cues})
        for i in cues:
            forms[i] = new_cue(forms[i])
        if verb.frame == NO_VERB:
            return forms, verb
        before = {form.lower() for form in forms[: verb.token]}
        can_reopen = (
            self._openings
            and not item.corrects_structure
            and min(cues, default=verb.token) >= verb.token
            and get_marker(verb.lemma) not in before
        )
        if can_reopen and rng.random() < 0.6:
            opening, model = rng.choice(self._openings)
            opening = self._words.substitute_words(opening, 0.4)
            forms = [*opening, self._match_inflection(item, model), *forms[verb.token + 1 :]]
            return forms, GoldVerb(
                len(opening), verb.lemma, verb.frame, has_args=False, rolesets=verb.rolesets
            )
        if rng.random() < 0.5:
            forms[verb.token] = rng.choice([item.form, *self.get_forms(get_base(verb.lemma))])
        return forms, verb

    def _insert_into_seed(self, item: AnnotatedPredicate) -> list[str]:
        forms, verb = self._rng.choice(self._uses)
        forms = self._words.substitute_words(forms, 0.4)
        forms[verb.token] = self._match_inflection(item, forms[verb.token])
        return forms

    def _match_inflection(self, item: AnnotatedPredicate, model: str) -> str:
        """Return the form of the item's verb that is inflected most like `model`."""
        forms = [item.form.lower(), *self.get_forms(get_base(item.gold.lemma))]
        vectors = self._words.embed_words([model, *forms])
        form = forms[(vectors[1:] @ vectors[0]).argmax()]
        return form.capitalize() if model.istitle() else form
