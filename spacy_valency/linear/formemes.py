"""The formeme of a node that was derived from a parse."""

from ..doc import formemes
from .nodes import Node


def compute_formeme(node: Node, has_cases: bool) -> str:
    return formemes.compute_formeme(
        node.pos,
        node.morph,
        [link.lemma for link in node.links],
        node.role,
        is_finite=node.is_finite,
        modifies_noun=node.parent is not None and not node.parent.is_verb,
        has_cases=has_cases,
    )
