"""Gold sentences as spaCy Docs, in a form that a default DocBin keeps.

`doc.spans["frames"]` has a span for each verb, labelled with its frame and with its lemma as
`kb_id`. The group's `attrs` hold the rest.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import correlation
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..doc.codec import load_predicates
from ..doc.features import NEGATED
from ..doc.predicate import IMPLIED, MODALS, PHRASES, Predicate
from ..doc.references import TextTokens
from ..doc.tokens import get_token_spans
from ..lexicon.frame import NOUN
from ..util.docbins import read_docs
from ..util.errors import ValencyError, print_note
from ..util.files import list_files, read_lines
from .conllu_misc import set_formeme
from .sentence import ALL_VERBS, ARGUMENTS, FRAMES, GoldVerb, Sentence, Word, match_translations

SPANS_KEY = "frames"
FORMAT = 1
REPORT = "conversion.json"
# A corpus may have a file of this name, which is shown whenever it is used.
NOTICE = "NOTICE"


def to_doc(sentence: Sentence, vocab: Vocab) -> Doc:
    """Return the Doc of a sentence whose words are separated by at most one space."""
    words = sentence.words
    following = [word.start for word in words[1:]] + [len(sentence.text)]
    parsed = any(word.dep for word in words)
    doc = Doc(
        vocab,
        words=sentence.forms,
        spaces=[word.end < start for word, start in zip(words, following)],
        lemmas=[word.lemma for word in words],
        tags=[word.tag for word in words],
        pos=[word.pos for word in words],
        morphs=[word.morph for word in words] if any(word.morph for word in words) else None,
        heads=[i if word.head < 0 else word.head for i, word in enumerate(words)]
        if parsed
        else None,
        deps=[word.dep or "dep" for word in words] if parsed else None,
    )
    attrs = {
        "format": FORMAT,
        "id": sentence.id,
        "lang": sentence.lang,
        "annotates": sentence.annotates,
        "unsure": sentence.ignored_tokens,
        "unplaced": sentence.unplaced,
        "alignment": sentence.alignment,
        "deep": [
            (i, w.deep_lemma, w.functor) for i, w in enumerate(words) if w.functor or w.deep_lemma
        ],
        **_encode_predicates(sentence.verbs),
        "nouns": [(noun.token, noun.lemma, noun.frame) for noun in sentence.nouns],
        "noun_fields": _encode_predicates(sentence.nouns),
        "ignored_nouns": sentence.ignored_nouns,
        "formemes": [(i, w.formeme, w.function_words) for i, w in enumerate(words) if w.formeme],
        "phrases": [
            (i, w.phrase, w.referents)
            for i, w in enumerate(words)
            if w.phrase or w.referents is not None
        ],
    }
    spans = [Span(doc, v.token, v.token + 1, label=v.frame, kb_id=v.lemma) for v in sentence.verbs]
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=attrs, spans=spans)
    return doc


def _encode_predicates(verbs: Sequence[GoldVerb]) -> dict[str, Any]:
    return {
        "verbs": [(v.args, v.classes, v.within, v.elided) for v in verbs],
        "events": [(v.implied, v.features.get(NEGATED.name), v.modal, v.roles) for v in verbs],
        "features": [(v.pos, dict(v.features), v.has_args) for v in verbs],
        "senses": [(v.gloss, v.rolesets and dict(v.rolesets)) for v in verbs],
    }


def _decode_predicates(verbs: list[GoldVerb], attrs: Mapping[str, Any]) -> list[GoldVerb]:
    """Return `verbs` with the fields that `_encode_predicates` put in `attrs`."""
    for verb, (args, classes, within, elided) in zip(verbs, attrs.get("verbs", [])):
        verb.args = [(token, functor) for token, functor in args]
        verb.classes, verb.within, verb.elided = list(classes), list(within), list(elided)
    for verb, (implied, negated, modal, roles) in zip(verbs, attrs.get("events", [])):
        verb.features, verb.modal = {} if negated is None else {NEGATED.name: negated}, modal
        verb.implied = None if implied is None else [(i, functor) for i, functor in implied]
        verb.roles = None if roles is None else [(role, i, j) for role, i, j in roles]
    for verb, (gloss, rolesets) in zip(verbs, attrs.get("senses", [])):
        verb.gloss, verb.rolesets = gloss, rolesets
    for verb, values in zip(verbs, attrs.get("features", [])):
        verb.pos, verb.features, verb.has_args = values
    return verbs


def from_doc(doc: Doc) -> Sentence:
    """Return the gold of a converted Doc, or of one whose span group has no `attrs`."""
    group = doc.spans[SPANS_KEY]
    attrs = group.attrs
    if attrs.get("format", FORMAT) > FORMAT:
        raise ValencyError("it was converted by a newer spacy-valency. Upgrade the package")
    verbs = [GoldVerb(span.start, span.kb_id_, span.label_) for span in group]
    nouns = [GoldVerb(*fields) for fields in attrs.get("nouns", [])]
    words = extract_words(doc)
    for i, formeme, function_words in attrs.get("formemes", []):
        words[i].formeme, words[i].function_words = formeme, tuple(function_words)
    for i, phrase, referents in attrs.get("phrases", []):
        words[i].phrase = phrase and tuple(phrase)
        words[i].referents = None if referents is None else tuple(referents)
    for i, lemma, functor in attrs.get("deep", []):
        words[i].deep_lemma, words[i].functor = lemma, functor
    return Sentence(
        attrs.get("id", ""),
        attrs.get("lang", doc.lang_),
        doc.text,
        words,
        _decode_predicates(verbs, attrs),
        list(attrs.get("annotates", [ALL_VERBS, FRAMES])),
        list(attrs.get("unsure", [])),
        list(attrs.get("unplaced", [])),
        [(i, j, is_symmetric) for i, j, is_symmetric in attrs.get("alignment", [])],
        _decode_predicates(nouns, attrs.get("noun_fields", {})),
        list(attrs.get("ignored_nouns", [])),
    )


def extract_gold(doc: Doc) -> Sentence | None:
    """Return the gold of a converted Doc, or else the verbs of a tagged and corrected one."""
    if SPANS_KEY in doc.spans:
        return from_doc(doc)
    if not (stored := load_predicates(doc)):
        return None
    tokens, words = TextTokens.from_doc(doc), extract_words(doc)
    verbs = [_to_gold_verb(offset, verb, tokens, words) for offset, verb in stored.items()]
    ignored_tokens = sorted(set(range(len(doc))) - {verb.token for verb in verbs})
    nouns = [noun for noun in verbs if noun.pos == NOUN]
    verbs, layers = [verb for verb in verbs if verb.pos != NOUN], [ALL_VERBS, FRAMES, ARGUMENTS]
    return Sentence("", doc.lang_, doc.text, words, verbs, layers, ignored_tokens, nouns=nouns)


def _to_gold_verb(offset: int, verb: Predicate, tokens: TextTokens, words: list[Word]) -> GoldVerb:
    """Return a predicate as gold, and set the phrases and referents of its arguments in `words`."""
    located, token = tokens.locate_arguments(offset, verb), tokens.find_index(offset)
    args = [(head.token, a.functor) for a, head, _ in located if not a.is_implied]
    gold = GoldVerb(token, verb.lemma, verb.frame or "", args, has_args=bool(args))
    gold.features, gold.pos = verb.features, verb.pos
    gold.rolesets = {verb.roleset: 1.0} if verb.roleset else None
    gold.roles = [(a.role, head.token, head.token) for a, head, _ in located if a.role] or None
    if MODALS in verb.capabilities:
        gold.modal = (tokens.resolve_reference(offset, verb.modal) or [token])[0]
    if IMPLIED in verb.capabilities:
        gold.implied = [(head.token, a.functor) for a, head, _ in located if a.is_implied]
    for argument, head, referent in located if PHRASES in verb.capabilities else ():
        word = words[head.token]
        word.phrase = tokens.find_index(head.phrase_start), tokens.find_index(head.phrase_end - 1)
        word.referents = (referent.token,) if referent else ()
        word.lemma = argument.lemma or word.lemma
        if argument.formeme:
            set_formeme(words, head.token, argument.formeme, tokens.text)
    return gold


def extract_words(doc: Doc) -> list[Word]:
    strings = doc.vocab.strings
    labels = doc.to_array(["LEMMA", "TAG", "DEP", "POS", "MORPH"]).tolist()
    steps = doc.to_array("HEAD").astype("int64").tolist()
    return [
        Word(
            *span,
            strings[lemma],
            strings[tag],
            i + step if step else -1,
            strings[dep],
            strings[pos],
            strings[morph].removeprefix("_"),
        )
        for i, (span, (lemma, tag, dep, pos, morph), step) in enumerate(
            zip(get_token_spans(doc), labels, steps)
        )
    ]


def read_gold(path: Path) -> Iterator[Sentence]:
    """Yield the sentences of a converted file or directory."""
    files = [file for file in list_files(path) if file.suffix == ".spacy"]
    if not files:
        raise ValencyError(f"{path}: no .spacy files here. Run `spacy-valency convert` first.")
    for file in files:
        for doc in read_docs(file, Vocab()):
            if SPANS_KEY not in doc.spans:
                raise ValencyError(f"{file}: has no gold frames. Use `spacy-valency convert`.")
            try:
                yield from_doc(doc)
            except ValencyError as error:
                raise ValencyError(f"{file}: {error}.") from error


def read_report(corpus: Path) -> dict[str, Any]:
    """Return the report of `convert`: its `counts`, and the `sources` of each language."""
    try:
        report = json.loads((corpus / REPORT).read_bytes())
        return {"sources": {}, **report, "counts": dict(report["counts"])}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ValencyError(
            f"{corpus}: not a converted corpus. Run `spacy-valency convert`, and name its output."
        ) from error


def list_languages(corpus: Path) -> list[str]:
    return sorted(lang for lang in read_report(corpus)["counts"] if (corpus / lang).is_dir())


def read_set(corpus: Path, lang: str, name: str) -> list[Sentence]:
    """Return the train, dev or test sentences of a converted corpus, if it has any."""
    directory = corpus / lang / name
    return (
        list(read_gold(directory))
        if lang in list_languages(corpus) and _has_docs(directory)
        else []
    )


def _has_docs(directory: Path) -> bool:
    return any(directory.rglob("*.spacy"))


def read_pairs(
    corpus: Path, sentences: Sequence[Sentence], others: Sequence[Sentence]
) -> list[tuple[Sentence, Sentence]]:
    """Return the sentences of one corpus that share an ID across its languages."""
    pairs = [
        (s, other) for s, other in zip(sentences, match_translations(sentences, others)) if other
    ]
    sources = read_report(corpus)["sources"]
    if len(pairs) > 2 and sources.get(sentences[0].lang) != sources.get(others[0].lang):
        # Corpora that were converted apart may share IDs by chance. Translations agree in length.
        lengths = [[len(sentence.text) for sentence in texts] for texts in zip(*pairs)]
        if all(len(set(values)) > 1 for values in lengths) and correlation(*lengths) < 0.4:
            return []
    return pairs


def show_notice(directory: Path) -> None:
    if (directory / NOTICE).is_file():
        print_note("\n".join(read_lines(directory / NOTICE)))


def find_evaluation_set(corpus: Path, lang: str | None) -> Path:
    """Return the directory of a corpus's test set, or else of its dev or train set."""
    langs = list_languages(corpus)
    lang = lang or (langs[0] if len(langs) == 1 else None)
    if lang not in langs:
        raise ValencyError(f"{corpus} has {' and '.join(langs)}. Choose one with --lang.")
    show_notice(corpus / lang)
    directory = next(
        (f for name in ("test", "dev", "train") if _has_docs(f := corpus / lang / name)),
        corpus / lang,
    )
    caveat = " Nothing is held out, so the figures flatter." if directory.name == "train" else ""
    print_note(f"Scoring {directory}.{caveat}")
    return directory
