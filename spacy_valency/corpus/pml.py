"""The Prague Dependency Treebank's four linked layers: words, morphology, surface and deep."""

from collections.abc import Iterator
from pathlib import Path

from ..util.errors import ValencyError
from ..util.files import COMPRESSIONS, get_uncompressed_name
from ..util.xml_files import Element, read_xml
from .nodes import PML, list_members, list_surface_nodes, parse_reference, read_node
from .prague import build_sentence
from .sentence import Sentence


def read_pml(path: Path) -> Iterator[list[Sentence]]:
    """Yield the sentences of a `.t` file, with the layers below it found through its references."""
    deep = read_xml(path, "tdata")
    surface = _read_lower_layer(deep, "adata", path)
    morphology = _read_lower_layer(surface, "mdata", path)
    words = _read_lower_layer(morphology, "wdata", path)
    lang = morphology.findtext(f"{PML}meta/{PML}lang", "cs")
    units = {unit.get("id"): read_node(unit) for unit in morphology.iter(PML + "m")}
    tokens = {token.get("id"): read_node(token) for token in words.iter(PML + "w")}
    trees = {tree.get("id"): read_node(tree) for tree in list_members(surface.find(PML + "trees"))}
    for tree in map(read_node, list_members(deep.find(PML + "trees"))):
        nodes = list_surface_nodes(trees[parse_reference(tree["atree.rf"])])
        for node in nodes:
            unit = units[parse_reference(node["m.rf"])]
            for token in unit.get_references("w.rf")[-1:]:
                node.fields.update(tokens[token].fields)
            node.fields.update(unit.fields)
        yield [build_sentence(tree.id, lang, nodes, tree)]


def _read_lower_layer(root: Element, name: str, path: Path) -> Element:
    reference = root.find(f"{PML}head/{PML}references/{PML}reffile[@name='{name}']")
    if reference is None:
        raise ValencyError(f"{path}: its layers name no {name} file. Use the treebank's own files.")
    # Packing or unpacking the treebank renames its files but not the references to them.
    base_name = get_uncompressed_name(Path(reference.get("href")))
    for layer in (path.with_name(base_name + suffix) for suffix in ("", *COMPRESSIONS)):
        if layer.exists():
            return read_xml(layer, name)
    raise ValencyError(f"{path}: its layer {base_name} is missing. Put it in the same directory.")
