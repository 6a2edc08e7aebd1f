"""What a Prague deep tree says of a sentence's tokens: frames, arguments and phrases."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from ..doc.features import ABSENT, DROPPED_SUBJECT, NEGATED
from ..doc.formemes import compute_formeme
from ..lang import get_conventions
from ..lexicon.frame import NEGATING_FUNCTORS, NOUN, PARTICIPANTS, get_base
from .agreement import infer_subject, is_finite_group
from .nodes import PML, Node, iter_descendants, list_members, parse_reference
from .sentence import (
    ALL_NOUNS,
    ALL_VERBS,
    ARGUMENTS,
    ELIDED,
    FRAMES,
    NOT_A_VERB,
    GoldVerb,
    Sentence,
)

_COORDINATIONS = {
    "CONJ", "DISJ", "ADVS", "APPS", "CSQ", "GRAD", "REAS", "CONFR", "CONTRA", "OPER",
}  # fmt: skip
_MODIFIES_CONJUNCTION = "CM"
_NEGATION, _PRONOUN, _FOREIGN_NAME = "#Neg", "#PersPron", "#Forn"
_ROLES = {"n:subj": "subject", "n:obj": "object"}
# Unicode calls these punctuation, but they are read out as words.
_SIGNS = "%#&@§"


class DeepTree:
    def __init__(self, sentence: Sentence, root: Node, index: Mapping[str, int]) -> None:
        """Index the tree. `index` maps each surface node's ID to its token."""
        self._sentence, self._index, self._rules = sentence, index, get_conventions(sentence.lang)
        self._forms = [form.lower() for form in sentence.forms]
        self._nodes = {node.id: node for node in iter_descendants(root)}
        self._anchors = {
            n: index.get(parse_reference(n.get_nested_text("a", "lex.rf")))
            for n in iter_descendants(root)
        }
        self._tokens = {
            node: token
            for node, token in self._anchors.items()
            if token is not None and node["is_generated"] != "1"
        }
        for name in (node for node in self._anchors if node["t_lemma"] == _FOREIGN_NAME):
            # It has no token, so its first word stands for it.
            if words := [c for c in name.children if c in self._tokens and c["functor"] == "FPHR"]:
                self._tokens[name] = self._tokens.pop(min(words, key=self._tokens.__getitem__))
        self._subtree = cache(self._find_subtree)
        # The tokens that break a phrase that they are no part of.
        self._content_tokens = {
            i for i in self._subtree(root) if not _is_punctuation(self._forms[i])
        }

    def annotate(self) -> None:
        sentence = self._sentence
        sentence.annotates = [ALL_VERBS, FRAMES, ARGUMENTS]
        for node, token in self._tokens.items():
            word = sentence.words[token]
            word.deep_lemma, word.functor = node["t_lemma"], _get_functor(node)
            word.phrase, word.referents = self._find_phrase(node), self._find_referents(node)
            self._set_formeme(node)
        for node, anchor in self._anchors.items():
            if not node.get_references("val_frame.rf"):
                continue
            # Czech tags are automatic, so the deep layer's word class counts too.
            tagged_verb = anchor is not None and sentence.words[anchor].tag.startswith("V")
            if not tagged_verb and node.get_nested_text("gram", "sempos") != "v":
                sentence.unplaced.append(NOT_A_VERB)
                if node in self._tokens and sentence.words[self._tokens[node]].tag.startswith("N"):
                    sentence.nouns.append(self._build_noun(node))
            elif node not in self._tokens:
                sentence.unplaced.append(ELIDED)
            else:
                sentence.verbs.append(self._build_verb(node))
        sentence.verbs.sort(key=lambda verb: verb.token)
        sentence.nouns.sort(key=lambda noun: noun.token)
        if endings := self._rules.annotated_noun_endings:
            sentence.annotates.append(ALL_NOUNS)
            sentence.ignored_nouns = [
                i
                for i, word in enumerate(sentence.words)
                if word.tag.startswith("N") and not word.lemma.endswith(endings)
            ]

    def _build_noun(self, node: Node) -> GoldVerb:
        noun = self._build_verb(node)
        return replace(noun, lemma=get_base(noun.lemma), modal=None, features={}, pos=NOUN)

    def _build_verb(self, node: Node) -> GoldVerb:
        dependents, tokens = list(_iter_dependents(node)), self._tokens
        token, classes = tokens[node], node.fields.get("syn_class")
        elided = [dependent for dependent in dependents if dependent not in tokens]
        implied = {
            i: _get_functor(dependent)
            for dependent in elided
            for i in self._find_referents(dependent)
            if i != token
        }
        modals = filter(self._is_modal, self._find_auxiliaries(node))
        is_negated = any(self._is_negation(n) or self._is_negative_phrase(n) for n in dependents)
        return GoldVerb(
            token,
            re.sub(r"\s+", "_", node["t_lemma"]),
            node.get_references("val_frame.rf")[0],
            sorted(
                {
                    tokens[dependent]: _get_functor(dependent)
                    for dependent in dependents
                    if dependent in tokens
                }.items()
            ),
            [] if classes is None else [c.text for c in classes.iter(PML + "class.rf")],
            elided=list(map(_get_functor, elided)),
            implied=sorted(implied.items()),
            features={NEGATED.name: is_negated, **self._find_dropped_subject(node, dependents)},
            modal=min(modals, key=lambda i: abs(i - token), default=token),
        )

    def _find_dropped_subject(self, node: Node, dependents: list[Node]) -> dict[str, str]:
        """Return the feature `dropped_subject`, or nothing in a language that has none."""
        if not (read_agreement := self._rules.read_agreement):
            return {}
        tokens = sorted([self._tokens[node], *self._find_auxiliaries(node)])
        group = [read_agreement(self._sentence.words[i].tag) for i in tokens]
        is_passive = any(word.get("Voice") == "Pass" for word in group)
        pronouns = {
            _get_functor(n)
            for n in dependents
            if n["t_lemma"] == _PRONOUN and n not in self._tokens
        }
        written = [self._sentence.words[self._tokens[n]] for n in dependents if n in self._tokens]
        has_general_actor = any(
            _get_functor(n) == "ACT" and n["t_lemma"] == "#Gen" for n in dependents
        )
        functors = ["ACT"]
        if is_passive or (has_general_actor and "se" in map(self._forms.__getitem__, tokens)):
            has_subject = any(w.formeme == "n:1" and w.functor in PARTICIPANTS for w in written)
            functors = [] if has_subject else ["PAT", "ADDR"]
        functor = next((functor for functor in functors if functor in pronouns), None)
        subject = infer_subject(functor, group) if functor and is_finite_group(group) else None
        return {DROPPED_SUBJECT.name: subject.encode() if subject else ABSENT}

    def _set_formeme(self, node: Node) -> None:
        words, token, read_tag = self._sentence.words, self._tokens[node], self._rules.read_tag
        if not read_tag or _is_punctuation(self._forms[token]):
            return
        word, auxiliaries = words[token], sorted(self._find_auxiliaries(node))
        links = [i for i in auxiliaries if words[i].tag.startswith(self._rules.function_word_tags)]
        pos, morph = read_tag(word.tag)
        verbs = [
            i for i in sorted([token, *auxiliaries]) if "VerbForm" in read_tag(words[i].tag)[1]
        ]
        if pos == "VERB":
            morph = read_tag(words[verbs[0]].tag)[1]
            # The `to` of `has to sell` belongs to the modal.
            links = [i for i in links if i < verbs[0] or words[i].tag.startswith("J")]
        elif links and "Case" in (governed := read_tag(words[links[0]].tag)[1]):
            morph = governed
        is_possessor = any(
            words[i].tag.startswith(self._rules.possessive_tags) for i in [token, *auxiliaries]
        )
        parent = node.parent
        while parent and _get_functor(parent) in _COORDINATIONS:
            parent = parent.parent
        parent_tag = words[self._tokens[parent]].tag if parent in self._tokens else "V"
        word.function_words = tuple(links)
        word.formeme = compute_formeme(
            pos,
            f"{morph}|Case=X",
            [words[i].lemma.lower() for i in links[:1]] + [self._forms[i] for i in links[1:]],
            "possessor" if is_possessor else _ROLES.get(node["formeme"].rstrip("12")),
            is_finite=any("VerbForm=Fin" in read_tag(words[i].tag)[1] for i in verbs),
            modifies_noun=not parent_tag.startswith("V"),
            has_cases=self._rules.has_cases,
        )

    def _is_negative_phrase(self, node: Node) -> bool:
        """Whether `node` is a participant that negates its verb, as `nobody` or `no soldiers`."""
        pattern, words = self._rules.negative_participant, self._sentence.words
        if not pattern or node not in self._tokens or _get_functor(node) not in NEGATING_FUNCTORS:
            return False
        word = words[self._tokens[node]]
        first, last = word.phrase or (0, 0)
        first += first in word.function_words
        phrase = self._sentence.text[words[min(first, last)].start : words[last].end]
        return not word.formeme.startswith("v:") and bool(re.match(pattern, phrase, re.IGNORECASE))

    def _find_auxiliaries(self, node: Node) -> list[int]:
        links = node.fields.get("a")
        ids = (
            []
            if links is None
            else [parse_reference(m.text) for m in list_members(links.find(PML + "aux.rf"))]
        )
        return [self._index[id] for id in ids if id in self._index]

    def _find_subtree(self, node: Node) -> set[int]:
        tokens = {self._anchors.get(node), *self._find_auxiliaries(node)}
        return {i for i in tokens if i is not None}.union(*map(self._subtree, node.children))

    def _find_phrase(self, node: Node) -> tuple[int, int]:
        """Return the unbroken run of the node's subtree around its token."""
        token, subtree = self._tokens[node], self._subtree(node)
        others = self._content_tokens - subtree
        before = max((i for i in others if i < token), default=-1)
        after = min((i for i in others if i > token), default=len(self._forms))
        run = [token, *(i for i in subtree & self._content_tokens if before < i < after)]
        return min(run), max(run)

    def _find_referents(self, node: Node) -> tuple[int, ...]:
        """Return the tokens where the node's grammatical coreference ends."""
        chain = [node]
        while (links := chain[-1].get_references("coref_gram.rf")) and links[0] in self._nodes:
            if self._nodes[links[0]] in chain:
                break
            chain.append(self._nodes[links[0]])
        ends = _iter_conjuncts(chain[-1]) if len(chain) > 1 else ()
        return tuple(sorted(self._tokens[end] for end in ends if end in self._tokens))

    def _is_modal(self, token: int) -> bool:
        word, rules = self._sentence.words[token], self._rules
        lemma = word.lemma.lower()
        with_next = " ".join([lemma, *self._forms[token + 1 : token + 2]])
        return word.tag.startswith(rules.modal_tags) or not {lemma, with_next}.isdisjoint(
            rules.modals | rules.semi_modals
        )

    def _is_negation(self, node: Node) -> bool:
        if (token := self._tokens.get(node)) is None:
            return node["t_lemma"] == _NEGATION
        forms = ["", *self._forms, ""][token : token + 3]
        if node["t_lemma"] == _NEGATION:
            return forms[2] not in self._rules.negation_blockers
        return not self._rules.negative_adverbs.isdisjoint([forms[1], " ".join(forms[:2])])


def _is_punctuation(form: str) -> bool:
    return all(unicodedata.category(sign)[0] == "P" and sign not in _SIGNS for sign in form)


def _get_functor(node: Node) -> str:
    return next(iter(node.get_references("functor")), "")


def _iter_conjuncts(node: Node) -> Iterator[Node]:
    if _get_functor(node) not in _COORDINATIONS:
        yield node
        return
    for child in node.children:
        if child["is_member"] == "1":
            yield from _iter_conjuncts(child)


def _iter_dependents(verb: Node) -> Iterator[Node]:
    """Yield the verb's dependents, including those that it shares with other conjuncts."""
    children, node = list(verb.children), verb
    while node["is_member"] == "1" and node.parent and _get_functor(node.parent) in _COORDINATIONS:
        node = node.parent
        children += [child for child in node.children if child["is_member"] != "1"]
    for child in children:
        yield from (c for c in _iter_conjuncts(child) if _get_functor(c) != _MODIFIES_CONJUNCTION)
