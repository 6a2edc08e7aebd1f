"""What a Universal Dependencies tree says of verb groups, formemes and dropped subjects."""

from collections import defaultdict
from collections.abc import Container, Mapping

from ..doc.features import ABSENT, DROPPED_SUBJECT, GRAMMATICAL_FEATURES
from ..doc.formemes import FUNCTION_WORD, compute_formeme
from ..lang import get_conventions
from .agreement import infer_subject, is_finite_group, is_past_tense
from .sentence import Sentence

_CONTENT_WORDS = ("NOUN", "PROPN", "PRON", "DET", "NUM", "SYM", "ADJ", "ADV", "PART", "VERB")
_FUNCTION_RELATIONS = ("case", "mark", "fixed", "aux", "cc", "det", "compound:prt", "goeswith")
_INDIRECT_RELATIONS = ("conj", "appos", "parataxis", "cop", "cc", "orphan")
_LINKS = ("case", "mark")
_PRESENT_PARTICIPLE = {"VerbForm": "Part", "Tense": "Pres"}.items()
_ROLES = {
    "nsubj": "subject", "expl": "subject", "obj": "object", "iobj": "object", "xcomp": "object",
    "nmod:poss": "possessor",
}  # fmt: skip


class UniversalTree:
    """A sentence's tree, seen as a deep tree is: a copula heads its clause."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._words = sentence, sentence.words
        self._conventions = get_conventions(sentence.lang)
        self._morphs = [
            dict(item.split("=") for item in word.morph.split("|") if item)
            for word in sentence.words
        ]
        self._children: dict[int, list[int]] = defaultdict(list)
        for index, word in enumerate(sentence.words):
            self._children[word.head].append(index)

    def annotate(self, pronoun_heads: Container[int | None] | None) -> None:
        """Set the words' formemes, and the features that the verbs lack.

        `pronoun_heads` are the words whose subject is an empty pronoun, or None if that is unknown.
        """
        for index, word in enumerate(self._words):
            is_content = word.pos in _CONTENT_WORDS and word.dep not in _FUNCTION_RELATIONS
            if not word.formeme and (is_content or word.dep == "cop" or self._is_possessor(index)):
                self._set_formeme(index)
            word.formeme = word.formeme or FUNCTION_WORD
        for verb in self._sentence.verbs:
            features = self._derive_features(verb.token)
            if self._conventions.subject_pronouns and features:
                features |= self._derive_dropped_subject(verb.token, pronoun_heads)
            verb.features = features | dict(verb.features)

    def add_partial_arguments(self, functors: Mapping[int, tuple[int, str]]) -> None:
        """Give the verbs their vocatives, and the `functors`, which have each word's head too."""
        verbs = {self._list_clause_heads(verb.token)[-1]: verb for verb in self._sentence.verbs}
        lexical = {v.token: v for v in self._sentence.verbs if self._words[v.token].dep != "cop"}
        for index, word in enumerate(self._words):
            head, functor = functors.get(index, (-1, ""))
            # These have the functor of another node.
            is_indirect = word.dep in _INDIRECT_RELATIONS or self._find_children(index, "cop")
            if word.dep == "vocative" and word.head in verbs:
                verbs[word.head].args.append((index, "VOCAT"))
            elif head in lexical and not is_indirect and word.pos not in ("PUNCT", "CCONJ"):
                lexical[head].args.append((index, functor))

    def _find_children(self, index: int, *relations: str) -> list[int]:
        return [i for i in self._children[index] if self._words[i].dep.startswith(relations)]

    def _list_clause_heads(self, index: int) -> list[int]:
        """Return the words that hold a verb's subject and auxiliaries, from the verb upwards."""
        heads = [self._words[index].head if self._words[index].dep == "cop" else index]
        modals = self._conventions.governs_infinitive if self._conventions.subject_pronouns else ()
        while (word := self._words[heads[-1]]).dep == "xcomp":
            if self._words[word.head].lemma not in modals:
                break
            heads.append(word.head)
        return heads

    def _find_group(self, index: int) -> list[int]:
        """Return a verb with its auxiliaries and modals, those of its first conjunct included."""
        heads = self._list_clause_heads(index)
        auxiliaries = [i for head in heads for i in self._find_children(head, "aux")]
        last, first_conjunct = heads[-1], self._words[heads[-1]].head
        if self._words[last].dep == "conj" and not auxiliaries:
            forms = {self._morphs[i].get("VerbForm") for i in (last, first_conjunct)}
            is_shared = forms in ({"Part"}, {"Inf"}, {"Ger"})
            if is_shared and not self._find_children(last, "nsubj", "csubj"):
                auxiliaries = [i for i in self._find_group(first_conjunct) if i != first_conjunct]
        return sorted({index, *heads[1:], *auxiliaries})

    def _derive_features(self, index: int) -> dict[str, str | bool]:
        conventions, group = self._conventions, self._find_group(index)
        morphs = [self._morphs[i] for i in group]
        if "VerbForm" not in self._morphs[index]:
            return {}
        lemmas = {self._words[i].lemma for i in group if i != index}
        moods = {morph.get("Mood") for morph in morphs}
        mood, tense, verb_form = "Ind", ABSENT, "Fin"
        if not is_finite_group(morphs):
            mood, verb_form = ABSENT, morphs[0].get("VerbForm", "")
        elif "Cnd" in moods or lemmas & conventions.conditional_auxiliaries:
            mood = "Cnd"
        elif "Imp" in moods:
            mood = "Imp"
        elif lemmas & conventions.future_auxiliaries:
            tense = "Fut"
        elif any(map(is_past_tense, morphs)):
            tense = "Past"
        else:
            tense = next(m.get("Tense", ABSENT) for m in morphs if m.get("VerbForm") == "Fin")
        values = {
            "mood": mood,
            "tense": tense,
            "voice": self._derive_voice(index, group),
            "aspect": self._derive_aspect(index, group),
            "verb_form": verb_form,
        }
        return {
            feature.name: value
            for feature in GRAMMATICAL_FEATURES
            if (value := values[feature.name]) in (ABSENT, *feature.values)
        }

    def _derive_voice(self, index: int, group: list[int]) -> str:
        if any(self._find_children(head, "expl:pass") for head in self._list_clause_heads(index)):
            return "RflPass"
        has_auxiliary = any(self._words[i].dep == "aux:pass" for i in group)
        return "Pass" if has_auxiliary or self._morphs[index].get("Voice") == "Pass" else "Act"

    def _derive_aspect(self, index: int, group: list[int]) -> str:
        """Return the lexical aspect, which is `?` if unknown, or that of the auxiliaries."""
        perfect = self._conventions.perfect_auxiliary
        if not perfect:
            return self._morphs[index].get("Aspect", "?")
        is_perfect = any(self._words[i].lemma == perfect for i in group if i != index)
        is_progressive = any(
            morph.get("VerbForm") == "Ger" or morph.items() >= _PRESENT_PARTICIPLE
            for morph in map(self._morphs.__getitem__, group[1:])
        )
        return ",".join(["Perf"] * is_perfect + ["Prog"] * is_progressive)

    def _derive_dropped_subject(
        self, index: int, pronoun_heads: Container[int | None] | None
    ) -> dict[str, str | bool]:
        """Return the feature, or nothing where the subject may be dropped or impersonal."""
        heads, group = self._list_clause_heads(index), self._find_group(index)
        morphs = [self._morphs[i] for i in group]
        functor = "ACT" if self._derive_voice(index, group) == "Act" else "PAT"
        subject = infer_subject(functor, morphs) if is_finite_group(morphs) else None
        if subject and self._words[heads[-1]].dep == "conj":
            first_conjunct = self._words[heads[-1]].head
            other = infer_subject("", [self._morphs[i] for i in self._find_group(first_conjunct)])
            if self._find_children(first_conjunct, "nsubj", "csubj") and (
                subject.person == 3 or (other and other.person == subject.person)
            ):
                # It may share that subject, or have another that is dropped.
                return {}
        if not subject or any(self._find_children(head, "nsubj", "csubj") for head in heads):
            return {DROPPED_SUBJECT.name: ABSENT}
        if subject.person < 3 or any(head in (pronoun_heads or ()) for head in heads):
            return {DROPPED_SUBJECT.name: subject.encode()}
        is_unknown = pronoun_heads is None or self._words[heads[-1]].dep == "conj"
        return {} if is_unknown else {DROPPED_SUBJECT.name: ABSENT}

    def _is_possessor(self, index: int) -> bool:
        return self._morphs[index].get("Poss") == "Yes" or self._words[index].dep == "nmod:poss"

    def _set_formeme(self, index: int) -> None:
        word, conventions = self._words[index], self._conventions
        is_verb = word.pos in ("VERB", "AUX") or bool(self._find_children(index, "aux:pass"))
        head = self._list_clause_heads(index)[-1] if is_verb else index
        is_predicative = not is_verb and bool(self._find_children(index, "cop"))
        function_words = self._find_function_words(head, is_verb, is_predicative)
        while self._words[head].dep in ("conj", "appos") and not is_predicative:
            head = self._words[head].head
            function_words = function_words or self._find_function_words(head, is_verb, False)
        relation = "obj" if is_predicative else self._words[head].dep
        group = self._find_group(index) if is_verb else [index]
        # A numeral that governs the genitive has the case of the whole phrase.
        inflected = [*self._find_children(index, "nummod:gov", "det:numgov"), *group][0]
        morph = self._words[inflected].morph
        lemmas = [self._words[i].lemma.lower() for i in function_words[:1]]
        word.function_words = tuple(function_words)
        word.formeme = compute_formeme(
            "VERB" if is_verb else word.pos,
            f"{morph}|Case=X",
            lemmas + [self._sentence.forms[i].lower() for i in function_words[1:]],
            "possessor" if self._is_possessor(index) else _ROLES.get(relation.partition(":")[0]),
            is_finite=is_finite_group([self._morphs[i] for i in group]),
            modifies_noun=relation.startswith(
                ("nmod", "amod", "acl", "compound", "nummod", "flat")
            ),
            has_cases=conventions.has_cases,
        )

    def _find_function_words(self, head: int, is_verb: bool, is_predicative: bool) -> list[int]:
        """Return a verb's subordinators, or another word's prepositions, with their fixed parts."""
        has_copula = bool(self._find_children(head, "cop"))
        if is_verb:
            relations = ("mark",) if has_copula or self._words[head].pos == "ADJ" else _LINKS
        else:
            relations = ("case",) if is_predicative or has_copula else _LINKS
        links = [i for i in self._find_children(head, *relations) if self._words[i].tag != "POS"]
        return sorted([*links, *(j for i in links for j in self._find_children(i, "fixed"))])
