"""One self-contained HTML page of tagged texts, with translations side by side."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from operator import itemgetter
from pathlib import Path

import jinja2
from spacy.tokens import Doc

from ...doc.lexicons import find_lexicon
from ...lexicon.frame import NOUN, PARTICIPANTS
from ...lexicon.functors import FUNCTORS
from ...lexicon.lexicon import Lexicon, copy_with_examples
from ..events import join_verb_group
from ..fillers import extract_filler, list_arguments, list_fillers
from ..output import Writer, open_writer
from ..records import Record, describe_features, describe_meta, list_text_records, to_record
from ..registry import writers
from ..tagged_text import Tagged, iter_tagged_texts

_MAX_CANDIDATES, _MAX_PHRASE_CHARS, _CACHE_SIZE = 4, 65, 20_000
_LABELS = itemgetter("functor", "role", "description", "is_slot", "is_implied")
# For the words and labels that come again and again.
_escape_cached = lru_cache(_CACHE_SIZE)(escape)
_copy_with_examples_cached = lru_cache(4)(copy_with_examples)


@writers.register("html")
class Html(Writer):
    needs_docs = False

    def encode_part(self, texts: Iterable[Tagged]) -> bytes:
        return b"".join(
            [to_html(text.split_shared_tokens(), self.lexicon_xml).encode() for text in texts]
        )

    def merge_parts(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        template = (Path(__file__).parent / "page.jinja").read_text("utf-8")
        opening = jinja2.Template(template, autoescape=True, trim_blocks=True)
        yield f"{opening.render(FUNCTORS=FUNCTORS)}\n".encode()
        yield from parts
        yield b"</div></body></html>\n"


class Page(str):
    """HTML that Jupyter shows."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Doc | Iterable[Doc | tuple[Doc, Doc]], xml: str | Path | None = None) -> Page:
    """Return the page for one or more tagged Docs, or for the pairs of `ParallelTagger`.

    `xml` is a copy of the lexicon, whose examples the page shows.
    """
    texts = iter_tagged_texts(docs)
    writer = open_writer("html", Path(xml) if xml else None)
    return Page(b"".join(writer.merge_parts([writer.encode_part(texts)])).decode())


@lru_cache(_CACHE_SIZE)
def _format_percent(probability: float) -> str:
    """Return `probability` in percent, never rounded to 0% or 100%."""
    return (
        "&lt;1%"
        if probability < 0.01
        else "&gt;99%"
        if 0.99 < probability < 1
        else f"{probability:.0%}"
    )


def to_html(tagged: Tagged, xml: Path | None = None) -> str:
    """Return the markup of one text. Everything from the text or the lexicon is escaped."""
    records = list_text_records(to_record(tagged))
    meta = (
        f"<small>{escape(description)}</small>"
        if (description := describe_meta(records[0]))
        else ""
    )
    columns = "".join(_render_text(*side, xml) for side in zip(tagged.list_texts(), records))
    return f'<div class="text">{meta}<div class="sides">\n{columns}</div></div>\n'


def _render_text(tagged: Tagged, record: Record, xml: Path | None) -> str:
    text, starts, ends = record["text"], tagged.tokens.starts, tagged.tokens.ends
    lexicon = next((find_lexicon(verb, tagged.lang) for verb in tagged.verbs.values()), None)
    if lexicon and xml:
        lexicon = _copy_with_examples_cached(lexicon, xml)
    verbs = {verb["token"]: verb for verb in record["verbs"]}
    pieces = [f'<div lang="{_escape_cached(tagged.lang)}">\n']
    for tokens in tagged.split_sentences(tagged.tokens.get_forms()):
        verb_tokens, done = list(filter(verbs.__contains__, tokens)), starts[tokens[0]]
        pieces.append("<p>")
        for i in verb_tokens:
            before, word = escape(text[done : starts[i]]), _escape_cached(text[starts[i] : ends[i]])
            pieces.append(f"{before}<mark>{word}</mark>")
            done = ends[i]
        pieces.append(f"{escape(text[done : ends[tokens[-1]]])}</p>\n")
        pieces += [_render_event(record, verbs[i], lexicon) for i in verb_tokens]
    return "".join([*pieces, "</div>"])


def _render_event(record: Record, verb: Record, lexicon: Lexicon | None) -> str:
    chips, items = [], []
    arguments = list_arguments(verb)
    fillers = {id(argument): text for argument, text in list_fillers(record, verb, arguments)}
    for argument in arguments:
        chip, item = _render_argument_labels(*_LABELS(argument))
        item += escape(argument["phrase"])
        if argument["referent"]:
            item += f" = {escape(extract_filler(record, verb, argument))}"
        if argument["formeme"]:
            item += _render_form(argument["lemma"], argument["formeme"])
        items.append(f"{item}</li>\n")
        if text := fillers.get(id(argument)):
            short = text if len(text) <= _MAX_PHRASE_CHARS else _truncate_phrase(text)
            chips.append(f"{chip}{escape(short)}</span>\n")
    for name, probability in verb["candidates"][:_MAX_CANDIDATES]:
        choice = _render_candidate(name, name == verb["frame"], lexicon)
        items.append(f"{choice} <small>{_format_percent(probability)}</small></li>\n")
    if features := describe_features(verb):
        items.insert(0, f"<li>{_escape_cached(features)}</li>\n")
    negated = ' <span class="denied">not</span>' if verb["negated"] else ""
    score = _format_percent(verb["score"]) if verb["frame"] else "not in the lexicon"
    aligned = f" ↔ {_escape_cached(word)}" if (word := verb.get("aligned_text")) else ""
    roleset = f", roleset {_escape_cached(verb['roleset'])}" if verb["roleset"] else ""
    if verb["pos"] == NOUN:
        roleset += ", a noun" + (
            f" of {_escape_cached(verb['verb_lemma'])}" if verb["verb_lemma"] else ""
        )
    if verb["governor"]:
        roleset += f", governed by {_escape_cached(verb['governor']['lemma'])}"
    return (
        f"<details><summary><b>{_escape_cached(join_verb_group(verb))}</b>{negated}"
        f" <i>{_escape_cached(verb['gloss'] or verb['lemma'])}</i>\n{''.join(chips)}"
        f"<small>{score}{aligned}</small></summary><ul>\n"
        "<li>Lemma "
        f"{_escape_cached(verb['lemma'])}{roleset}</li>\n{''.join(items)}</ul></details>\n"
    )


@lru_cache(_CACHE_SIZE)
def _render_form(lemma: str | None, formeme: str) -> str:
    return f" <small>{escape(lemma or '')}, {escape(formeme)}</small>"


def _truncate_phrase(phrase: str) -> str:
    return phrase[: _MAX_PHRASE_CHARS - 8].rsplit(" ", 1)[0] + "..."


@lru_cache(_CACHE_SIZE)
def _render_argument_labels(
    functor: str, role: str | None, description: str | None, is_slot: bool, is_implied: bool
) -> tuple[str, str]:
    """Return the markup before an argument's phrase, for the summary line and for the list."""
    css_class = ("slot" if is_slot or functor in PARTICIPANTS else "free") + " implied" * is_implied
    title = escape(description or FUNCTORS.get(functor, [""])[0])
    labels = escape(", ".join(filter(None, (functor, role, description))))
    return (
        f'<span class="{css_class}"><abbr title="{title}">{escape(functor)}</abbr> ',
        f"<li>{labels}: ",
    )


@lru_cache(_CACHE_SIZE)
def _render_candidate(name: str, is_chosen: bool, lexicon: Lexicon | None) -> str:
    frame, label = lexicon.get(name) if lexicon else None, escape(name)
    if frame and frame.url:
        label = f'<a href="{escape(frame.url)}">{label}</a>'
    if frame:
        slots = " ".join(map(str, frame.slots or ()))
        label += f" <i>{escape(frame.gloss or '')}</i> {escape(slots)}"
        if lexicon and lexicon.added_examples:
            label += "".join(f" <q>{escape(text)}</q>" for text in (frame.examples or ())[:1])
    return f"<li>{'Frame' if is_chosen else 'Or'} {label}"
