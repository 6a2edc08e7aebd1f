"""CoNLL-U: Universal Dependencies, or any corpus with frames in the MISC column."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH

from ..lang import get_conventions, normalize_language_code
from ..lexicon.frame import NOUN, NUMBERED_ROLES
from ..util.errors import ValencyError
from ..util.files import read_lines
from .conllu_misc import ADVICE, ARGS, FRAME, parse_verb
from .sentence import ALL_VERBS, ARGUMENTS, FRAMES, NO_VERB, GoldVerb, Sentence, Word, join_words
from .universal import UniversalTree

_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
# The comment that keeps a sentence's ID where the writer had to make `sent_id` unique.
SOURCE_SENT_ID = "source_sent_id"
_SENT_ID = re.compile(rf"#\s*(?:sent_id|{SOURCE_SENT_ID})\s*=\s*(\S+)")
_LANG = re.compile(r"#\s*lang\s*=\s*([A-Za-z]{2,3}([-_]\w+)?)\s*")
_SENTENCE_STARTS = ("# sent_id", "# text", "# newdoc", "# newpar", "# lang", "1\t", "1-")
_FEATURES = re.compile(r"_|[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")
_FUNCTOR = re.compile(r"(?:^|\|)Functor=(\d+):([A-Z]+\d?)(?:\||$)")
_EMPTY_SUBJECT = re.compile(r"(?:^|\|)(\d+):nsubj(?::pass)?(?=\||$)")
_ROLESET = re.compile(r".+\.(\d+|LV)")

_ID = re.compile(r"(0|[1-9][0-9]*)(?:([-.])([1-9][0-9]*))?")

# A line's cells by column name. Its `id` is a number, or a tuple such as (1, "-", 2).
Token = dict[str, Any]
Block = tuple[int, list[str]]


def read_blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Yield each sentence's lines, with the number of the first. Its blank line may be missing."""
    block: list[str] = []
    first, has_word = 0, False
    for number, line in enumerate(lines, 1):
        is_blank = not line.strip()
        if block and (is_blank or (has_word and line.startswith(_SENTENCE_STARTS))):
            yield first, block
            block, has_word = [], False
        if not is_blank:
            first = first if block else number
            block.append(line)
            has_word = has_word or line.partition("\t")[0].isdigit()
    if block:
        yield first, block


def find_block_language(lines: Iterable[str]) -> str | None:
    """Return the language that a sentence's `# lang` comment names."""
    comments = takewhile(lambda line: line.startswith("#"), lines)
    return next(
        (normalize_language_code(m[1]) for line in comments if (m := _LANG.fullmatch(line))), None
    )


def join_forms(lines: Iterable[str]) -> str:
    """Return the words with spaces between, at far less cost than parsing them."""
    rows = (line.split("\t", 2) for line in lines)
    return " ".join([row[1] for row in rows if len(row) > 2 and row[0].isdigit()])


@lru_cache(1000)
def _parse_id(cell: str) -> int | tuple[int, str, int]:
    match = _ID.fullmatch(cell)
    if not match or (match[2] == "-" and not 0 < int(match[1]) <= int(match[3])):
        raise ValueError(f"{cell!r} is not a valid ID")
    return (int(match[1]), match[2], int(match[3])) if match[2] else int(match[1])


@lru_cache(100)
def _list_column_names(count: int) -> list[str]:
    return [*_COLUMNS, *map(str, range(len(_COLUMNS), count))]


def parse_block(block: Block, source: object) -> list[Token]:
    """Return a sentence's rows, without its comments."""
    first, lines = block
    rows = []
    for number, line in enumerate(lines, first):
        if line.startswith("#"):
            continue
        cells = line.rstrip().split("\t")
        try:
            if len(cells) < len(_COLUMNS) or not all(cells):
                raise ValueError("it does not have ten tab-separated columns, all filled")
            row = Token(zip(_list_column_names(len(cells)), cells), id=_parse_id(cells[0]))
        except ValueError as error:
            raise ValencyError(
                f"{source}, line {number}: not CoNLL-U: {error}. Correct that line."
            ) from error
        rows.append(row)
    ids = [row["id"] for row in filter_word_rows(rows)]
    if len(set(ids)) < len(ids):
        raise ValencyError(
            f"{source}, sentence at line {first}: two words have one ID. Put a blank line between "
            "sentences, and number each from 1."
        )
    return rows


def filter_word_rows(rows: list[Token]) -> list[Token]:
    """Return the rows that are words, and not multiword tokens or empty nodes."""
    return [row for row in rows if isinstance(row["id"], int)]


def parse_misc(row: Token) -> dict[str, str]:
    items = (item.partition("=") for item in row["misc"].split("|"))
    return {key.strip(): value.strip() for key, _, value in items}


def has_space_after(row: Token) -> bool:
    return "SpaceAfter" not in row["misc"] or parse_misc(row).get("SpaceAfter") != "No"


def detokenize_rows(rows: list[Token]) -> tuple[str, list[Word]]:
    """Return the surface text and each word's span.

    The parts of `don't` divide it; those of `aby` overlap.
    """
    words = filter_word_rows(rows)
    position = {row["id"]: i for i, row in enumerate(words)}
    tokens: list[tuple[Token, list[Token]]] = []
    covered = 0
    for row in rows:
        if isinstance(row["id"], tuple) and row["id"][1] == "-":
            first, _, covered = row["id"]
            tokens.append((row, words[position[first] : position[covered] + 1]))
        elif isinstance(row["id"], int) and row["id"] > covered:
            tokens.append((row, [row]))
    text, spans = join_words((row["form"], has_space_after(row)) for row, _ in tokens)
    word_spans = []
    for (token, parts), span in zip(tokens, spans):
        if parts == [token]:
            word_spans.append(span)
        elif "".join(part["form"] for part in parts) == token["form"]:
            for part in parts:
                word_spans.append(Word(span.start, span.start + len(part["form"])))
                span.start = word_spans[-1].end
        else:
            word_spans += [Word(span.start, span.end) for _ in parts]
    return text, word_spans


def read_conllu(
    path: Path,
    lang: str,
    encoding: str = "utf-8",
    as_corrections: bool = False,
    with_copulas: bool = False,
) -> Iterator[list[Sentence]]:
    """Yield each sentence in a list.

    With `as_corrections`, only MISC is read, NO_VERB is kept, and the ID is the line number.
    `with_copulas` makes verbs of the copulas and passive participles, which are otherwise masked.
    """
    layers = None if as_corrections else _detect_layers(read_lines(path, encoding))
    for block in read_blocks(read_lines(path, encoding)):
        rows = _normalize_propositions(parse_block(block, path))
        named = (match[1] for line in reversed(block[1]) if (match := _SENT_ID.match(line)))
        name = next(named, f"{path.name.split('.')[0]}-l{block[0]}")
        if as_corrections:
            name = f"{path}, line {block[0]}"
        else:
            _check_annotation(rows, f"{path}, sentence at line {block[0]}")
        try:
            if rows:
                sentence = _build_sentence(
                    name, find_block_language(block[1]) or lang, rows, layers
                )
                if layers is not None:
                    annotate_from_tree(sentence, rows, with_copulas)
                yield [sentence]
        except (KeyError, ValueError) as error:
            raise ValencyError(
                f"{path}, sentence at line {block[0]}: a HEAD, a range or one of a verb's values "
                f"names a word that is not there, or cannot be read ({error}). {ADVICE} Correct it."
            ) from error


def _normalize_propositions(rows: list[Token]) -> list[Token]:
    """Return `rows` in the layout of English Universal Propositions.

    The other languages have `Y` in DEPS, the roleset in MISC, and roles such as `A0` after that.
    """
    if not any(row["deps"] == "Y" for row in rows):
        return rows
    normalized = []
    for row in rows:
        cells = list(row.values())
        roles = [re.sub(r"^A(?=\d$)", "ARG", cell) for cell in cells[len(_COLUMNS) :]]
        cells = [*cells[:8], "_", "_", row["misc"] if row["deps"] == "Y" else "_", *roles]
        normalized.append(Token(zip(_list_column_names(len(cells)), cells)))
    return normalized


def _check_annotation(rows: list[Token], where: str) -> None:
    """Refuse what a spaCy Doc cannot hold."""
    heads = {str(row["id"]): row["head"] for row in filter_word_rows(rows)}
    for row in filter_word_rows(rows):
        if row["upos"] != "_" and row["upos"] not in PARTS_OF_SPEECH:
            raise ValencyError(
                f"{where}: {row['upos']!r} is no universal part of speech. Move it to the XPOS "
                "column, and put _ or a tag such as VERB in UPOS."
            )
        if not _FEATURES.fullmatch(row["feats"]):
            raise ValencyError(
                f"{where}: FEATS holds {row['feats']!r}. Write it as Tense=Past|Mood=Ind, or as _."
            )
        above, steps = row["head"], 0
        while above in heads:
            above, steps = heads[above], steps + 1
            if steps > len(heads):
                raise ValencyError(f"{where}: the HEAD column runs in a circle. Correct it.")


def _detect_layers(lines: Iterable[str]) -> list[str]:
    """Return the annotation layers of a file. It has frames, or arguments, if any word has one."""
    layers = {ALL_VERBS}
    for line in lines:
        cells = line.split("\t")
        if len(cells) > len(_COLUMNS) and _ROLESET.fullmatch(cells[len(_COLUMNS)]):
            layers.add(FRAMES)
        if len(cells) >= len(_COLUMNS):
            if cells[8] == "Y" and _ROLESET.fullmatch(cells[9]):
                layers.add(FRAMES)
            misc = parse_misc(Token(misc=cells[len(_COLUMNS) - 1]))
            layers.update(name for key, name in [(FRAME, FRAMES), (ARGS, ARGUMENTS)] if key in misc)
    return sorted(layers)


def _build_sentence(name: str, lang: str, rows: list[Token], layers: list[str] | None) -> Sentence:
    text, words = detokenize_rows(rows)
    sentence = Sentence(name, lang, text, words, annotates=layers or [])
    index = {str(row["id"]): i for i, row in enumerate(filter_word_rows(rows))}
    propositions = map(str, count(len(_COLUMNS) + 1))
    for word, row in zip(words, filter_word_rows(rows)):
        word.lemma, word.pos, word.tag, word.morph, word.dep = (
            "" if row[column] == "_" else row[column]
            for column in ("lemma", "upos", "xpos", "feats", "deprel")
        )
        # Of an argument's lemmas, only that in MISC is a correction.
        word.lemma *= layers is not None
    for i, (word, row) in enumerate(zip(words, filter_word_rows(rows))):
        # Universal Propositions keep the roleset in an eleventh column, on nouns as well.
        misc, roleset = parse_misc(row), row.get(str(len(_COLUMNS)), "")
        verb = parse_verb(i, misc, index, sentence)
        column = next(propositions) if roleset.strip("_") else ""
        if layers is None:
            if verb:
                verb.lemma = verb.lemma or row["lemma"].removeprefix("_")
                sentence.verbs.append(verb)
            continue
        word.head = -1 if row["head"] in ("0", "_") else index[row["head"]]
        if verb:
            verb.lemma = verb.lemma or word.lemma or row["form"].lower()
            verb.has_args = True
            sentence.verbs += [verb] * (verb.frame != NO_VERB)
        elif _ROLESET.fullmatch(roleset) and word.pos == "VERB":
            labels = [other_row.get(column) for other_row in filter_word_rows(rows)]
            roles = [(role, j, j) for j, role in enumerate(labels) if role in NUMBERED_ROLES]
            verb = GoldVerb(
                i, roleset.rpartition(".")[0], roleset, roles=roles if any(labels) else None
            )
            sentence.verbs.append(verb)
        elif roleset and (word.pos == "VERB" or word.dep == "cop"):
            sentence.ignored_tokens.append(i)
        elif FRAMES not in layers:
            _classify_by_syntax(sentence, i)
    sentence.nouns = [noun for noun in sentence.verbs if noun.pos == NOUN]
    sentence.verbs = [verb for verb in sentence.verbs if verb.pos != NOUN]
    return sentence


def annotate_from_tree(sentence: Sentence, rows: list[Token], with_copulas: bool) -> None:
    """Add what the UD tree implies, and the functors in MISC, which UD_Czech-PDTC has."""
    words = sentence.words
    if not any(word.dep == "root" for word in words) or not any(word.morph for word in words):
        return
    if with_copulas:
        passives = {word.head for word in words if word.dep == "aux:pass"}
        promoted = [i for i in sentence.ignored_tokens if words[i].dep == "cop" or i in passives]
        sentence.verbs += [GoldVerb(i, "") for i in promoted]
        sentence.verbs.sort(key=lambda verb: verb.token)
        sentence.ignored_tokens = [i for i in sentence.ignored_tokens if i not in promoted]
    index = {str(row["id"]): i for i, row in enumerate(filter_word_rows(rows))}
    functors = {
        index[str(row["id"])]: (index.get(match[1], -1), match[2])
        for row in filter_word_rows(rows)
        if (match := _FUNCTOR.search(row["misc"]))
    }
    subjects = (_EMPTY_SUBJECT.findall(row["deps"]) for row in rows if row["lemma"] == "#PersPron")
    tree = UniversalTree(sentence)
    tree.annotate({index.get(head) for heads in subjects for head in heads} if functors else None)
    if ARGUMENTS not in sentence.annotates:
        tree.add_partial_arguments(functors)


def _classify_by_syntax(sentence: Sentence, i: int) -> None:
    """Add word `i` as a verb by its UD tags, or mask it if they are ambiguous."""
    word, rules = sentence.words[i], get_conventions(sentence.lang)
    if word.pos == "VERB" and word.lemma and word.lemma not in rules.modals:
        sentence.verbs.append(GoldVerb(i, word.lemma.lower()))
    elif word.pos == "VERB" or word.dep == "cop" or word.tag.startswith(rules.participle_tags):
        sentence.ignored_tokens.append(i)
    elif word.pos == "AUX" and not word.dep.startswith("aux"):
        # An auxiliary that stands for its clause: "So it is."
        sentence.ignored_tokens.append(i)
