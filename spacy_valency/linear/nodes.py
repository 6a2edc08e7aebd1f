"""Deep nodes from a parse: one for each content word, with its function words folded in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from ..lang import get_conventions
from ..text.normalization import normalize_form
from ..util.errors import ValencyError
from .schemes import Scheme

_FOLDED = ("auxiliary", "marker", "preposition")
_PARTICIPLE_REACH = 4
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
# Dependents of a predicate that belong to its copula's clause.
_CLAUSAL = ("mark", "advcl", "obl", "expl", "parataxis")


@dataclass(eq=False, slots=True)
class Node:
    """A token of the parse. Those that `build_deep_nodes` returns stand for content words."""

    token: int
    form: str
    lemma: str
    pos: str
    tag: str
    morph: str
    label: str
    role: str | None
    # All the tokens of its Doc.
    surface: list[Node] = field(repr=False)
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    # Auxiliaries, modals, particles and reflexives.
    helpers: tuple[Node, ...] = ()
    # Prepositions and subordinating conjunctions.
    links: tuple[Node, ...] = ()
    is_finite: bool = False

    @property
    def is_verb(self) -> bool:
        return self.pos in ("VERB", "AUX")


def build_deep_nodes(doc: Doc, scheme: Scheme, forms: Sequence[str] = ()) -> list[Node]:
    """Return the content words in text order.

    Conjuncts share their parent and their shared dependents. `forms` are the tokens' plain forms,
    if they are at hand.
    """
    if len(doc) and not doc.has_annotation("DEP"):
        raise ValencyError(
            "The Doc has no dependency parse, which this model needs. Use the whole pipeline that "
            "it was saved in, add that pipeline's parser before it, or use the fast model."
        )
    strings: Any = doc.vocab.strings
    tokens: list[Node] = []
    forms = forms or [normalize_form(token.text) for token in doc]
    for i, row in enumerate(doc.to_array(["LEMMA", "POS", "TAG", "MORPH", "DEP"]).tolist()):
        lemma, pos, tag, morph, label = map(strings.__getitem__, row)
        form = forms[i].lower()
        tokens.append(
            Node(
                i,
                form,
                lemma.lower() or form,
                pos,
                tag,
                morph,
                label,
                scheme.get_role(label),
                tokens,
            )
        )
    scheme.check({token.label for token in tokens if token.label})
    roots: list[Node] = []
    for token, step in zip(tokens, doc.to_array("HEAD").astype("int64").tolist()):
        token.is_finite = "VerbForm=Fin" in token.morph
        (tokens[token.token + step].children if step else roots).append(token)
    builder = _Builder(scheme, doc.lang_)
    # Dependents come before their heads here, however deep the tree is.
    order = list(roots)
    for token in order:
        order += token.children
        if token.pos in _NOMINAL and not any(child.role == "copula" for child in token.children):
            for child in token.children:
                # A noun has no auxiliary, so the parser has mislabelled a copula.
                child.role = (
                    "content" if child.is_verb and child.role == "auxiliary" else child.role
                )
    for token in reversed(order):
        builder.resolve(token)
    return sorted(builder.nodes, key=lambda node: node.token)


class _Builder:
    def __init__(self, scheme: Scheme, lang: str) -> None:
        self._suffix, self._rules = scheme.member_suffix, get_conventions(lang)
        # The nodes that stand where a token stood: several for a coordination.
        self._resolved: dict[Node, list[Node]] = {}
        self.nodes: set[Node] = set()

    def resolve(self, token: Node) -> None:
        below, token.children = token.children, []
        if self._is_function_word(token, below):
            heads = self._promote_children(token, below)
        else:
            heads = self._make_node(token, below)
        self._resolved[token] = heads

    def _is_function_word(self, token: Node, below: list[Node]) -> bool:
        if token.is_verb:
            # Only some verbs are ever auxiliaries, whatever the parser says.
            listed = self._rules.auxiliaries
            return token.role == "auxiliary" and (
                not listed or token.lemma in listed or token.tag in self._rules.modal_tags
            )
        if token.role == "link":
            return any(self._resolved[child] for child in below)
        return token.role in (*_FOLDED, "coordinator", "ignored") or not token.form.strip()

    def _promote_children(self, token: Node, below: list[Node]) -> list[Node]:
        """Return the content nodes that replace the function word `token` in the tree."""
        members = [c for c in below if self._suffix and c.label.endswith(self._suffix)]
        if token.role == "coordinator" and any(self._resolved[member] for member in members):
            heads = [node for member in members for node in self._resolved[member]]
            self._attach_children(heads, [child for child in below if child not in members])
            return heads
        heads = [node for child in below for node in self._resolved[child]]
        if token.role == "link":
            for head in heads:
                head.links = (token, *head.links)
        return heads

    def _make_node(self, token: Node, below: list[Node]) -> list[Node]:
        conjuncts = [child for child in below if child.role == "conjunct"]
        dependents = [child for child in below if child.role != "conjunct"]
        heads = self._find_governed_verbs(token, dependents)
        if heads:
            dependents = [c for c in dependents if self._resolved[c] is not heads]
            for head in heads:
                head.helpers, head.links = (token, *head.helpers), ()
                head.label, head.role, head.is_finite = token.label, token.role, token.is_finite
        else:
            heads = [token]
            self.nodes.add(token)
        copula = next((child for child in dependents if child.role == "copula"), None)
        if copula and copula in self.nodes:
            dependents.remove(copula)
            clausal = [
                c for c in dependents if c.role in ("subject", "auxiliary") or c.label in _CLAUSAL
            ]
            self._attach_children(heads, [child for child in dependents if child not in clausal])
            copula.label, copula.role, token.label, token.role = (
                token.label,
                token.role,
                "pred",
                "content",
            )
            copula.children, token.parent = [*copula.children, *heads], copula
            heads, dependents = [copula], clausal
        self._attach_children(heads, dependents)
        first, heads = heads[0], list(heads)
        for conjunct in (node for child in conjuncts for node in self._resolved[child]):
            conjunct.label, conjunct.role = first.label, first.role
            conjunct.links = conjunct.links or first.links
            if not conjunct.helpers and "VerbForm=Fin" not in conjunct.morph:
                conjunct.is_finite = first.is_finite
            if conjunct.is_verb and not any(c.role == "subject" for c in conjunct.children):
                conjunct.children += [c for c in first.children if c.role == "subject"]
            heads.append(conjunct)
        return heads

    def _find_governed_verbs(self, token: Node, dependents: list[Node]) -> list[Node]:
        """Return the verbs that this word is a modal or an auxiliary of, though it heads them."""
        if not token.is_verb:
            return []
        rules = self._rules
        for child in dependents:
            verbs = self._resolved[child]
            if not verbs or not verbs[0].is_verb or child.role == "subject":
                continue
            verb = verbs[0]
            words = (*verb.links, *(word for word in verb.helpers if word.role != "marker"))
            lead = min(words, key=lambda word: word.token).form if words else ""
            # `být nucen` is an infinitive too, by its auxiliary.
            first = next((word for word in verb.helpers if word.is_verb), verb)
            lead = "" if first.form == lead else lead
            infinitive = "VerbForm=Inf" in first.morph
            participle = not words and verb.tag.startswith(
                rules.governs_participle.get(token.lemma, ())
            )
            if (
                token.tag in rules.modal_tags
                or (infinitive and f"{token.lemma} {lead}".strip() in rules.governs_infinitive)
                or (participle and 0 < verb.token - token.token <= _PARTICIPLE_REACH)
            ):
                return verbs
        return []

    def _attach_children(self, heads: list[Node], below: list[Node]) -> None:
        for child in below:
            dependents = self._resolved[child]
            folded = child not in self.nodes and child.role in _FOLDED
            for head in heads:
                head.children += dependents
                if folded and child.role == "preposition":
                    head.links += (child,)
                elif folded:
                    head.helpers += (child,)
                    head.is_finite |= child.is_finite
            for dependent in dependents:
                dependent.parent = heads[0]
