"""The nodes of Prague trees, which Treex and PML files spell alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..util.xml_files import Element, get_local_name

PML = "{http://ufal.mff.cuni.cz/pdt/pml/}"


@dataclass(eq=False)
class Node:
    id: str
    fields: dict[str, Element]
    parent: Node | None
    children: list[Node] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        element = self.fields.get(name)
        return "" if element is None else (element.text or "").strip()

    def get_references(self, name: str) -> list[str]:
        return [parse_reference(member.text) for member in list_members(self.fields.get(name))]

    def get_nested_text(self, name: str, part: str) -> str:
        element = self.fields.get(name)
        return "" if element is None else element.findtext(PML + part, "").strip()


def parse_reference(reference: str | None) -> str:
    """Return an ID without the prefix that names its file, as in `en-v#`."""
    return (reference or "").strip().rpartition("#")[2]


def list_members(element: Element) -> list[Element]:
    """Return the members of a PML list. A single member is written without its wrapper."""
    if element is None:
        return []
    wrapped = [child for child in element if child.tag in (PML + "LM", PML + "AM")]
    return wrapped or ([element] if len(element) or (element.text or "").strip() else [])


def read_node(element: Element, parent: Node | None = None) -> Node:
    node = Node(element.get("id", ""), {get_local_name(child): child for child in element}, parent)
    node.children = [read_node(child, node) for child in list_members(node.fields.get("children"))]
    return node


def iter_descendants(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield child
        yield from iter_descendants(child)


def list_surface_nodes(root: Node) -> list[Node]:
    return sorted(iter_descendants(root), key=lambda node: int(node["ord"]))
