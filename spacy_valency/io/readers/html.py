"""The visible text of a web page. Each paragraph, heading, list item or cell is a text."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...text.words import SUPERSCRIPT_DIGITS
from ...util.errors import EncodingError, ValencyError
from ...util.files import MAX_LINE_CHARS, STDIN, read_bytes
from ..registry import readers
from ..source import Source, Text

_INVISIBLE_ELEMENTS = frozenset(
    """audio canvas datalist head iframe math nav noembed noframes noscript object rp rt script
    select style svg template textarea title video""".split()
)
# As in a browser, any other element is inline.
_BLOCK_ELEMENTS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav
    ol p plaintext pre search section summary table td th tr ul xmp""".split()
)
# Elements that are void, or whose end tag is optional.
_SELF_CLOSING_ELEMENTS = frozenset(
    """a area base br col dd dt embed hr img input li link meta option p param path rp rt source td
    th tr track wbr""".split()
)
_HIDDEN_STYLE = re.compile(r"(?i)(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)")
# Other `<meta>` elements can hold security tokens and logins.
_DESCRIPTIVE_META = re.compile(
    r"(dc\.|dcterms\.|citation_|article:)?"
    r"(author|creator|publisher|title|description|keywords|subject|genre|language|copyright"
    r"|date|created|issued|modified|(publication_|pub)date|(published|modified)_time)"
)
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)(?=([^<>]*))")
_LINE_ATTRIBUTE = "data-valency-line"
_LINE_MARKER = re.compile(rf" {_LINE_ATTRIBUTE}=\d+ ")
_SPACES = re.compile(r"[ \t\n\r\f]+")
_BEFORE_FOOTNOTE = re.compile(r"""([^\W\d_]{3}|[.,;:?!"”’])\s?$""")
_TO_SUPERSCRIPT = str.maketrans("0123456789", SUPERSCRIPT_DIGITS)
# The HTML parsing algorithm takes quadratic time in the nesting depth.
_MAX_DEPTH = 10_000


@readers.register("html")
def read_html(source: Source) -> Iterator[Text]:
    page = LexborHTMLParser(_add_line_markers(_read_markup(source), source), scripting=True)
    meta = _read_metadata(page)
    for line, text in _BlockCollector().collect(page.body) if page.body else ():
        yield from source.split_texts(text, line, meta)


def _read_markup(source: Source) -> str:
    """Return the page's source. Its declared charset applies if the bytes are not UTF-8."""
    try:
        lines, size = [], 0
        for line in source.iter_lines():
            lines.append(line)
            if (size := size + len(line) + 1) > MAX_LINE_CHARS:
                raise ValencyError(
                    f"{source}: the page has over {MAX_LINE_CHARS:,} characters, which is the "
                    "limit. Split it."
                )
        return "\n".join(lines)
    except EncodingError as error:
        if source.path == STDIN or source.encoding != "utf-8":
            raise
        transcoded = LexborHTMLParser(read_bytes(source.path), encoding=True).raw_html
        markup = transcoded.decode(errors="replace")
        if "\ufffd" in markup or "\0" in markup:
            raise error
        return markup


def _add_line_markers(markup: str, source: Source) -> str:
    """Return `markup` with a line number attribute on the first start tag of each line.

    The parser keeps no source positions. This pass also enforces `_MAX_DEPTH`.
    """
    line, last_line, position, depth = 1, 0, 0, 0

    def mark_tag(match: re.Match[str]) -> str:
        nonlocal line, last_line, position, depth
        line, position = line + markup.count("\n", position, match.start()), match.start()
        if match[2].lower() not in _SELF_CLOSING_ELEMENTS:
            depth = max(depth - 1, 0) if match[1] else depth + 1
        if depth > _MAX_DEPTH:
            raise ValencyError(
                f"{source}, line {line}: elements are nested past the limit of {_MAX_DEPTH:,} "
                "levels. Close their tags."
            )
        if match[1] or (content_line := line + match[3].count("\n")) == last_line:
            return match[0]
        last_line = content_line
        return f"{match[0]} {_LINE_ATTRIBUTE}={content_line} "

    return _TAG.sub(mark_tag, markup)


def _read_metadata(page: LexborHTMLParser) -> dict[str, str]:
    title = page.css_first("head title")
    values = {"title": title.text()} if title else {}
    for node in page.css("meta[name]"):
        if _DESCRIPTIVE_META.fullmatch(name := (node.attributes["name"] or "").lower()):
            values[name] = node.attributes.get("content") or ""
    return {name: " ".join(_LINE_MARKER.sub("", value).split()) for name, value in values.items()}


def _is_hidden(tag: str, attributes: dict[str, str | None]) -> bool:
    return (
        tag in _INVISIBLE_ELEMENTS
        or attributes.get("hidden", "until-found") != "until-found"
        or (tag == "dialog" and "open" not in attributes)
        or bool(_HIDDEN_STYLE.search(attributes.get("style") or ""))
    )


class _BlockCollector:
    """Walks the tree without recursion, and joins the inline text between block boundaries."""

    def __init__(self) -> None:
        self._blocks: list[tuple[int, str]] = []
        self._fragments: list[str] = []
        # `_start_line` is 0 until the current block has visible text.
        self._line, self._start_line, self._pre_depth = 1, 0, 0

    def collect(self, body: LexborNode) -> list[tuple[int, str]]:
        """Return the first line and the text of each block."""
        # A string on the stack is the end tag of that element.
        stack: list[LexborNode | str] = [body]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                self._add_boundary(node, -1)
            elif node.is_text_node:
                self._add_text(node.text_content or "")
            elif node.is_comment_node:
                self._line += (node.html or "").count("\n")
            elif self._enter_element(node):
                stack += [node.tag or "", *reversed(list(node.iter(include_text=True)))]
        return self._blocks

    def _enter_element(self, node: LexborNode) -> bool:
        """Process a start tag, and return whether the element's children are to be visited."""
        tag, attributes = node.tag or "", node.attributes
        if (marker := attributes.get(_LINE_ATTRIBUTE) or "").isdecimal():
            self._line = int(marker)
        if _is_hidden(tag, attributes):
            self._line += node.text().count("\n")
            if tag == "nav":
                self._end_block()
            return False
        if tag == "sup":
            self._add_superscript(node)
            return False
        self._add_boundary(tag, 1)
        return True

    def _add_boundary(self, tag: str, depth_change: int) -> None:
        self._pre_depth += depth_change * (tag == "pre")
        if tag in _BLOCK_ELEMENTS:
            self._end_block()
        elif tag == "button":
            self._fragments.append(" ")
        elif tag == "br" and depth_change > 0:
            self._fragments.append("\n")

    def _add_superscript(self, node: LexborNode) -> None:
        """Drop a footnote mark. Keep an exponent as superscript digits, and `st` after `1`."""
        text, before = node.text().strip(), "".join(self._fragments[-2:])[-4:]
        if not (text.startswith("[") or node.css_first("a") or _BEFORE_FOOTNOTE.search(before)):
            self._add_text(text.translate(_TO_SUPERSCRIPT))
        elif len(text.split()) > 4:
            self._add_text(f" {text} ")

    def _add_text(self, text: str) -> None:
        if not self._start_line and text.strip():
            self._start_line = self._line + text.count("\n", 0, len(text) - len(text.lstrip()))
        self._line += text.count("\n")
        self._fragments.append(text if self._pre_depth else _SPACES.sub(" ", text))

    def _end_block(self) -> None:
        if self._start_line:
            lines = _LINE_MARKER.sub("", "".join(self._fragments)).split("\n")
            text = "\n".join(_SPACES.sub(" ", line).strip() for line in lines)
            self._blocks.append((self._start_line, text))
        self._fragments, self._start_line = [], 0
