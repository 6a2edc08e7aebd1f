"""The features of a verb's node, in groups by where in the tree they come from."""

from collections.abc import Iterator
from functools import cache

from ..lang import get_conventions
from .formemes import compute_formeme
from .nodes import Node

GROUPS = ("self", "parent", "child", "sibling", "left", "right")
ALIGNED = "aligned"
_WINDOW = (-1, 1, 2)

Features = dict[str, list[str]]


def extract_verb_features(nodes: list[Node], lang: str) -> Iterator[tuple[Node, Features]]:
    """Yield each verbal node with its features. `nodes` are in text order."""
    rules = get_conventions(lang)
    shape = cache(lambda node: compute_formeme(node, rules.has_cases))

    @cache
    def describe_node(node: Node) -> list[str]:
        names = [f"w={node.form}", f"p={node.pos}", f"t={node.tag}", f"f={shape(node)}"]
        names.append(f"d={node.label}")
        if node.morph not in ("", "_"):
            names += node.morph.split("|")
        for helper in (*node.helpers, *node.links):
            names += [f"aw={helper.form}", f"at={helper.tag}"]
        return names

    for index, node in enumerate(nodes):
        if not node.is_verb or node.tag in rules.modal_tags:
            continue
        parent = node.parent
        siblings = [other for other in parent.children if other is not node] if parent else []
        related = [node], [parent] if parent else [], node.children, siblings
        neighbours = nodes[max(index - 1, 0) : index], nodes[index + 1 : index + 2]
        features = {
            group: [name for member in members for name in describe_node(member)]
            for group, members in zip(GROUPS, (*related, *neighbours))
        }
        # What follows is not in the papers. It makes up for a weaker parser than theirs.
        passive = node.tag.startswith(rules.passive_tags) and not any(
            helper.lemma == rules.perfect_auxiliary for helper in node.helpers
        )
        after = sorted({shape(child) for child in node.children if child.token > node.token})
        features["child"] += [f"all={passive}/{'/'.join(after)}", f"passive={passive}"]
        for child in node.children:
            features["child"] += [
                f"l={child.lemma}",
                f"fl={shape(child)}/{child.lemma}",
                f"o={passive}/{child.token > node.token}/{shape(child)}",
            ]
        for step in _WINDOW:
            if 0 <= node.token + step < len(node.surface):
                word = node.surface[node.token + step]
                features["self"] += [f"w{step}={word.form}", f"t{step}={word.tag}"]
        yield node, {group: list(dict.fromkeys(names)) for group, names in features.items()}
