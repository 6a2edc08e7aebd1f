"""SynSemClass: classes of synonymous frames, with their definitions and members."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..util.xml_files import Element, read_xml
from .frame import Role, SynSemClass

CLASSES_PATTERN = "synsemclass*main*.xml"
# The three-letter code in the name and the root element of each language's file of members.
LANGUAGE_CODES = {"en": "eng", "cs": "ces"}
_FUNCTOR = re.compile(r"vecarg(?:eng|pdt)([A-Z]+\d?)")


class Member(NamedTuple):
    """A frame's membership in one class."""

    frame_id: str
    class_id: str
    roles: tuple[Role, ...]
    class_name: str | None = None
    # True if the member's `status` is `yes`, and not `rather_yes`.
    is_certain: bool = False
    framenet: tuple[str, ...] = ()
    verbnet: tuple[str, ...] = ()
    rolesets: tuple[str, ...] = ()


def read_classes(path: Path) -> dict[str, SynSemClass]:
    """Return the class for each ID. A merged class resolves to its final target."""
    elements = {e.get("id"): e for e in read_xml(path, "SynSemClass_main").iter("veclass")}
    classes = {}
    for class_id, element in elements.items():
        passed = {class_id}
        while (target := element.get("merged_with")) in elements and target not in passed:
            passed.add(target)
            element = elements[target]
        if element.get("status") != "deleted":
            definition = " ".join(element.findtext("class_definition", "").split())
            classes[class_id] = SynSemClass(element.get("id"), definition or None)
    return classes


def read_members(path: Path, lang: str) -> Iterator[Member]:
    """Yield the accepted members in the language's file, in the file's order."""
    for group in read_xml(path, f"SynSemClass_{LANGUAGE_CODES[lang].upper()}").iter("veclass"):
        # The attribute also has the ID of the frame, as in `buy (ev-w410f1)`.
        name = group.get("lemma", "").partition(" (")[0].replace("_", " ")
        for member in group.iter("classmember"):
            if member.get("status") in ("yes", "rather_yes"):
                yield _parse_member(member, group.get("id"), name)


def _parse_member(member: Element, class_id: str, class_name: str) -> Member:
    def list_links(lexicon: str, *attributes: str) -> tuple[str, ...]:
        links = member.iterfind(f"extlex[@idref='{lexicon}']/links/link")
        names = (".".join(link.get(name, "") for name in attributes) for link in links)
        return tuple(dict.fromkeys(filter(None, names)))

    return Member(
        member.get("idref", "").partition("-ID-")[2],
        class_id,
        tuple(dict.fromkeys(_parse_roles(member))),
        class_name,
        is_certain=member.get("status") == "yes",
        framenet=list_links("fn", "framename"),
        verbnet=list_links("vn", "class"),
        rolesets=list_links("pb", "predicate", "rolesetid"),
    )


def _parse_roles(member: Element) -> Iterator[Role]:
    """Yield the role of each functor. A role that the frame does not express is skipped."""
    for pair in member.iterfind("maparg/argpair[argfrom][argto]"):
        source = pair.find("argfrom")
        # `#alt` lists alternative functors in its `spec`.
        is_alternative = source.get("idref") == "#alt"
        functors = (
            re.findall(r"\b[A-Z]{3,}\d?", source.findtext("spec", ""))
            if is_alternative
            else _FUNCTOR.findall(source.get("idref", ""))
        )
        name = pair.find("argto").get("idref", "").removeprefix("vecrole")
        yield from (Role(functor, name.replace("_", " ").lower()) for functor in functors if name)
