"""Parsing XML without entities, network access or unbounded nesting."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from .errors import ValencyError
from .files import open_bytes, read_bytes

Element = Any
# libxml2 refuses nesting past 256 levels while `huge_tree` is off.
_PARSER_OPTIONS = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "huge_tree": False,
}


def get_local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def read_xml(path: Path, root_name: str) -> Element:
    """Return the root element, which must have this name."""
    parser = etree.XMLParser(remove_comments=True, remove_blank_text=True, **_PARSER_OPTIONS)
    try:
        root = etree.fromstring(read_bytes(path), parser)
    except etree.XMLSyntaxError as error:
        failure = _make_syntax_error(path, error)
    else:
        _check_root(root, root_name, path)
        return root
    # Not chained: lxml's error cannot be pickled, and ours may have to leave a worker process.
    raise failure


def stream_xml(path: Path, root_name: str, name: str) -> Iterator[Element]:
    """Yield each element with this name, in a file of any size."""
    with open_bytes(path) as stream:
        try:
            elements = etree.iterparse(stream, tag=f"{{*}}{name}", **_PARSER_OPTIONS)
            for number, (_, element) in enumerate(elements):
                if number == 0:
                    _check_root(element.getroottree().getroot(), root_name, path)
                yield element
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise _make_syntax_error(path, error) from error
        _check_root(elements.root, root_name, path)


def _make_syntax_error(path: Path, error: Exception) -> ValencyError:
    return ValencyError(
        f"{path}: not XML, truncated, or nested past the limit of 256 levels ({error}). "
        "Copy or export it again."
    )


def _check_root(root: Element, root_name: str, path: Path) -> None:
    if get_local_name(root) != root_name:
        raise ValencyError(
            f"{path}: its root element is <{get_local_name(root)}>, not <{root_name}>, so it is in "
            "another format. Leave it out, or give it the right suffix."
        )
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise ValencyError(
            f"{path}: declares XML entities, which are never expanded. Write their text out."
        )
