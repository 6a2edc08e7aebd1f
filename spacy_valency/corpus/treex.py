"""Treex files, as the Prague Czech-English Dependency Treebank has them."""

from collections.abc import Iterator
from pathlib import Path

from ..util.errors import ValencyError
from ..util.xml_files import read_xml
from .nodes import PML, Node, list_members, list_surface_nodes, parse_reference, read_node
from .prague import build_sentence
from .sentence import Sentence


def read_treex(path: Path) -> Iterator[list[Sentence]]:
    """Yield each sentence with its translations."""
    root = read_xml(path, "treex_document")
    for number, bundle in enumerate(list_members(root.find(PML + "bundles")), 1):
        name = f"{path.name.split('.')[0]}-s{number}"
        zones = []
        for zone in bundle.iterfind(f"{PML}zones/{PML}zone"):
            surface, deep = (zone.find(f"{PML}trees/{PML}{layer}_tree") for layer in "at")
            if surface is None or deep is None:
                raise ValencyError(
                    f"{path}, sentence {number}: lacks its a_tree or t_tree. Frames are read "
                    "from files that have both layers."
                )
            nodes = list_surface_nodes(read_node(surface))
            zones.append(
                (build_sentence(name, zone.get("language"), nodes, read_node(deep)), nodes)
            )
        if len(zones) == 2:
            _add_alignment(*zones[0], *zones[1])
            _add_alignment(*zones[1], *zones[0])
        yield [sentence for sentence, _ in zones]


def _add_alignment(
    source: Sentence, nodes: list[Node], other: Sentence, other_nodes: list[Node]
) -> None:
    index = {node.id: j for j, node in enumerate(other_nodes)}
    for i, node in enumerate(nodes):
        for link in list_members(node.fields.get("alignment")):
            j = index.get(parse_reference(link.findtext(PML + "counterpart.rf")))
            if j is not None:
                is_symmetric = "int" in link.findtext(PML + "type", "").split(".")
                source.alignment.append((i, j, is_symmetric))
                other.alignment.append((j, i, is_symmetric))
