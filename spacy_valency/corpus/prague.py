"""A gold sentence from its Prague surface tree and deep tree."""

from ..lang import get_conventions
from .nodes import Node, list_members
from .sentence import Sentence, join_words
from .tectogrammatical import DeepTree

MEMBER = "_M"


def build_sentence(name: str, lang: str, surface: list[Node], deep_root: Node | None) -> Sentence:
    rules = get_conventions(lang)
    text, words = join_words(
        (_to_surface_form(node["form"], lang), node["no_space_after"] != "1") for node in surface
    )
    index = {node.id: i for i, node in enumerate(surface)}
    for word, node in zip(words, surface):
        lemma, word.tag = _read_morphology(node)
        word.lemma = _to_surface_form(rules.normalize_lemma(lemma), lang)
        word.head = index.get(node.parent.id, -1) if node.parent else -1
        word.dep = (node["afun"] or "NR") + MEMBER * (node["is_member"] == "1")
    sentence = Sentence(name, lang, text, words)
    if deep_root is not None:
        DeepTree(sentence, deep_root, index).annotate()
    return sentence


def _read_morphology(node: Node) -> tuple[str, str]:
    """Return a word's lemma and tag. PDT-C has alternative tags, each with a `lemma` attribute."""
    alternatives = [tag for tag in list_members(node.fields.get("tag")) if tag.get("lemma")]
    if not alternatives:
        return node["lemma"], node["tag"]
    tag = max(
        alternatives, key=lambda tag: (tag.get("selected") == "1", tag.get("recommended") == "1")
    )
    return tag.get("lemma"), (tag.text or "").strip()


def _to_surface_form(form: str, lang: str) -> str:
    for spelling, surface_form in get_conventions(lang).surface_forms.items():
        form = form.replace(spelling, surface_form)
    return form
