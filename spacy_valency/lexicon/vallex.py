"""The official XML of PDT-Vallex and EngVallex."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..util.errors import ValencyError
from ..util.xml_files import Element, get_local_name, read_xml
from .entry import Entry
from .frame import NOUN, VERB, Slot, get_base, normalize_lemma

# PDT-Vallex has N for the nouns in -ní and -tí, and Nx for the others.
_PARTS_OF_SPEECH = {"V": VERB, "N": NOUN, "Nx": NOUN}
_SIGNS = {"typical": "*", "elided": "!", "recip": "%", "state": "=", "parentpos": "&"}
# A comma that is outside all brackets and braces.
_FORM = re.compile(r"(?:\{[^}]*\}|\[(?:[^][]|\[[^]]*\])*\]|[^,])+")


def read_vallex(path: Path) -> Iterator[Entry]:
    """Yield an entry for each verb or noun frame that is not deleted."""
    root = read_xml(path, "valency_lexicon")
    # EngVallex has its sense labels in `roleset_name`, and PDT-Vallex in `note`.
    has_names = root.find(".//{*}frame[@roleset_name]") is not None
    for word in root.iter("{*}word"):
        if not (pos := _PARTS_OF_SPEECH.get(word.get("POS", "V"))):
            continue
        for frame in word.iter("{*}frame"):
            if not word.get("lemma") or not frame.get("id"):
                raise ValencyError(
                    f"{path}, line {frame.sourceline}: a frame lacks its id or lemma. Add it."
                )
            if frame.get("status") != "deleted":
                entry = _parse_frame(frame, word.get("lemma"), has_names)
                # A noun's reflexive is optional, so it is no part of its lemma.
                yield entry if pos == VERB else replace(entry, lemma=get_base(entry.lemma), pos=pos)


def _parse_frame(frame: Element, lemma: str, has_names: bool) -> Entry:
    successors = tuple(frame.get("substituted_with", "").split())
    is_withdrawn = frame.get("status") in ("substituted", "obsolete")
    note = _extract_text(frame.find("{*}note")) or None
    links = frame.iterfind("{*}externallink[@type='PB roleset'][@rolesetref]")
    return Entry(
        frame.get("id"),
        # A few lemmas of EngVallex end in a roleset's number.
        normalize_lemma(re.sub(r"\.\d+$", "", lemma)),
        # A frame that was split in two is neither of them.
        successors if len(successors) == 1 else (),
        substituted=is_withdrawn,
        is_withdrawn=is_withdrawn,
        slots=tuple(_parse_slots(frame)),
        gloss=frame.get("roleset_name") if has_names else note,
        examples=_parse_examples(frame) or None,
        note=note if has_names else None,
        rolesets=tuple(dict.fromkeys(link.get("rolesetref") for link in links)),
    )


def _parse_examples(frame: Element) -> tuple[str, ...]:
    """Return the frame's examples. PDT-Vallex has them in one element, separated by semicolons."""
    texts = [_extract_text(example) for example in frame.iterfind("{*}examples/{*}example")]
    for example in frame.iterfind("{*}example"):
        texts += _extract_text(example).split(";")
    return tuple(text.strip() for text in texts if text.strip())


def _extract_text(element: Element) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _parse_slots(frame: Element) -> Iterator[Slot]:
    for element in frame.iterfind("{*}frame_elements/*"):
        # `---` marks a frame with no slots, and `???` a slot that the editors left open.
        members = [m for m in element.iter("{*}element") if m.get("functor", "").strip("-?")]
        forms = [form for member in members for form in _parse_forms(member)]
        if members:
            yield Slot(
                "|".join(member.get("functor") for member in members),
                any(member.get("type") == "oblig" for member in members),
                tuple(dict.fromkeys(forms)) or None,
            )


def _parse_forms(element: Element) -> list[str]:
    children = element.findall("{*}form")
    if any("value" in child.attrib for child in children):
        # EngVallex's export splits the list at every comma, even inside `for[objpp,ving]`.
        forms = _FORM.findall(",".join(child.get("value", "") for child in children))
    else:
        forms = list(map(_format_form, children)) or element.get("forms", "").split(";")
    return [form.strip() for form in forms if form.strip()]


def _format_form(form: Element) -> str:
    """Return a form in the lexicon's notation.

    `^` is a constraint on the parent, and `&` the verb's position.
    """
    parts = []
    for child in form.iterchildren("{*}*"):
        name = get_local_name(child)
        if name == "parent":
            parts += [f"^{_format_node(node)}" for node in child.iterfind("{*}node")]
        else:
            parts.append(_format_node(child) if name == "node" else _SIGNS.get(name, ""))
    return form.get("abbrev") or ",".join(filter(None, parts))


def _format_node(node: Element) -> str:
    """Return a constraint on a word and its dependents, as `4`, `k+3` or `hlava.S4[vlastní.#]`."""
    word = (node.get("form") or node.get("lemma") or "").removesuffix("-1")
    afun = node.get("afun", "unspecified")
    shape = "".join(
        [
            "~" * (node.get("neg") == "negative"),
            *(node.get(name, "") for name in ("pos", "gen", "num", "case")),
            f"@{node.get('deg')}" * ("deg" in node.attrib),
            "#" * (node.get("agreement") == "1"),
            *(f"${n}<{tag}>" for n in range(1, 16) if (tag := node.get(f"tagpos{n}"))),
            f"/{afun}" * (afun != "unspecified"),
        ]
    )
    label, below = ".".join(filter(None, [word, shape])), list(node.iterfind("{*}node"))
    if not below:
        return label
    # A preposition or conjunction, with the case or kind of word that it takes.
    if len(below) == 1 and word and not shape and not below[0].get("lemma") and not len(below[0]):
        return f"{label}+{_format_node(below[0])}"
    return f"{label}[{','.join(map(_format_node, below))}]"
