"""A translation memory. Each unit is a pair, and `line` counts the units."""

import html
import re
from collections.abc import Iterator

from ...lang import normalize_language_code
from ...util.errors import ValencyError
from ...util.xml_files import Element, get_local_name, stream_xml
from ..registry import readers
from ..source import Source, Text

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the source document's formatting codes, and not its text.
_MARKUP_ELEMENTS = ("bpt", "ept", "it", "ph", "ut")
_BREAK_TYPES = ("lb", "pb", "cb", "x-br", "x-tab", "x-newline")
_BREAK = re.compile(r"(?i)</?(\w+:)?(br|hr|p|div|li|td|th|tr|h\d|tab|cr)\b|\\(n|t|line|par|tab)\b")
_ENTITY = re.compile(r"&#?\w+;")


@readers.register("tmx")
def read_tmx(source: Source) -> Iterator[Text]:
    seen: set[str] = set()
    for line, unit in enumerate(stream_xml(source.path, "tmx", "tu"), 1):
        variants = [
            (variant.get(_XML_LANG, variant.get("lang", "")), _extract_text(segment, source))
            for variant in unit.iterfind("{*}tuv")
            for segment in variant.iterfind("{*}seg")
        ]
        seen.update(normalize_language_code(code) for code, _ in variants)
        first, second = (
            Text(_select_variant(variants, lang), source.name, line) for lang in source.langs
        )
        yield first._replace(translation=second)
    if not seen.issuperset(map(normalize_language_code, source.langs)):
        raise ValencyError(
            f"{source}: its languages are {', '.join(sorted(seen)) or 'none'}, not "
            f"{' and '.join(source.langs)}. Name two that it has with --langs."
        )


def _select_variant(variants: list[tuple[str, str]], lang: str) -> str:
    """Return the text for the exact region of `lang`, or else the language's first text."""
    matching = [
        v
        for v in variants
        if normalize_language_code(v[0]) == normalize_language_code(lang) and v[1].strip()
    ]
    matching.sort(key=lambda variant: variant[0].lower() != lang.lower().replace("_", "-"))
    return matching[0][1] if matching else ""


def _extract_text(element: Element, source: Source) -> str:
    text = element.text or ""
    for child in element:
        tail = child.tail or ""
        if not isinstance(child.tag, str):
            text += _resolve_entity(child, source)
        elif get_local_name(child) not in _MARKUP_ELEMENTS:
            text += _extract_text(child, source)
        elif _ENTITY.fullmatch(code := child.text or ""):
            text += html.unescape(code)
        elif child.get("type") in _BREAK_TYPES or code.isspace() or _BREAK.search(code):
            text += " " * bool(text[-1:].strip() and not tail[:1].isspace())
        text += tail
    return text


def _resolve_entity(node: Element, source: Source) -> str:
    """Return the character of an undeclared HTML entity, or an empty string for a comment."""
    if not hasattr(node, "name"):
        return ""
    if (character := html.unescape(node.text)) == node.text:
        raise ValencyError(
            f"{source}, line {node.sourceline}: {node.text} is an unknown entity. Write it out."
        )
    return character.replace("\xa0", " ")
