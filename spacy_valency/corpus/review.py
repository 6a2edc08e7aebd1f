"""The table that `review` writes, read as gold after a person has filled in its choices."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..lang import find_language
from ..lexicon.lexicon import Lexicon
from ..util.errors import ValencyError
from ..util.files import MAX_LINE_CHARS, check_token_lengths, read_lines
from .sentence import FRAMES, NO_VERB, GoldVerb, Sentence, Word

SUFFIXES = (".csv", ".tsv")
# The value of the column `selection` in a random sample of all the verbs.
RANDOM = "random"
_REQUIRED = ("choice", "context", "candidates", "lang")
_MARKED_VERB = re.compile(r"\[\[(?!\[)(.+?)\]\]", re.S)
_CANDIDATE = re.compile(r"(?:^|\|)\s*(\d+)\.\s+(\S+)")
_NUMBER = re.compile(r"(\d+)(?:[.,]0*)?")
_NEW_FRAME = re.compile(r"([^\s:=,]+)\s*[:=,]?\s*(.*)", re.S)


def mark_verb(before: str, verb: str, after: str) -> str:
    """Return the cell `context`, in which double brackets are around the verb and nowhere else."""
    before, after = (re.sub(r"\[(?=\[)", "[ ", text) for text in (before, after))
    return f"{before}[[{verb}]]{after}"


def format_candidates(senses: Iterable[tuple[str, str]]) -> str:
    """Return the cell `candidates`, from each sense's ID and description."""
    return " | ".join(
        f"{n}. {name} {text.replace('|', '/')}".strip() for n, (name, text) in enumerate(senses, 1)
    )


@dataclass
class Review:
    # One for each row that has a choice, with that one verb. The ID is the file and line.
    sentences: list[Sentence] = field(default_factory=list)
    # Why those rows are no random sample, or empty if they are one.
    bias: str = ""


def read_review(path: Path, encoding: str = "utf-8") -> Review:
    review, blank_count = Review(), 0
    for where, row in _read_rows(path, encoding):
        # A spreadsheet may keep the apostrophe that stops a cell from being a formula.
        if not (choice := row["choice"].strip().removeprefix("'").strip()):
            blank_count += bool(_MARKED_VERB.search(row["context"]))
            continue
        review.sentences.append(_parse_row(row, choice, where))
        if row.get("selection", "").strip().lower() != RANDOM:
            review.bias = "they were not picked by `review --sample` from all the verbs"
        elif blank_count:
            review.bias = review.bias or "some rows between them have no choice"
    if not review.sentences:
        raise ValencyError(
            f"{path}: no row has a choice. Type a candidate's number into the column `choice`."
        )
    return review


def _read_rows(path: Path, encoding: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row's location and its cells by name. Lines above the header are skipped."""
    csv.field_size_limit(MAX_LINE_CHARS)
    lines = [unicodedata.normalize("NFC", line) + "\n" for line in read_lines(path, encoding)]
    for start, delimiter in ((n, d) for n in range(min(len(lines), 10)) for d in ",;\t|"):
        rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
        names = [
            name.strip().lower()
            for name in next(csv.reader([lines[start]], delimiter=delimiter), [])
        ]
        if set(_REQUIRED) <= set(names):
            break
    else:
        raise ValencyError(
            f"{path}: no header has the columns {', '.join(_REQUIRED)}. Name a table that "
            "`spacy-valency review` wrote, and keep those columns."
        )
    if names.count("choice") > 1:
        raise ValencyError(f"{path}: two columns are called `choice`. Rename one of them.")
    try:
        header = next(rows)
        for cells in (cells for cells in rows if "".join(cells).strip() and cells != header):
            where = f"{path}, line {start + rows.line_num}"
            if len(cells) <= names.index("context") or "".join(cells[len(names) :]).strip():
                raise ValencyError(f"{where}: its cells do not match the header. Correct that row.")
            yield where, dict.fromkeys(names, "") | dict(zip(names, cells))
    except csv.Error as error:
        raise ValencyError(
            f"{path}, line {start + rows.line_num}: its quotes do not pair up ({error}). Correct "
            "it."
        ) from error


def _parse_row(row: dict[str, str], choice: str, where: str) -> Sentence:
    # Writing a review needs no spaCy.
    from .tokenizing import get_blank_pipeline, split_doc

    context = re.sub(r"^'(?=[-=+@])", "", " ".join(row["context"].split()))
    if len(marks := list(_MARKED_VERB.finditer(context))) != 1:
        raise ValencyError(f"{where}: the context must have one verb in [[ ]]. Restore that cell.")
    if not (lang := find_language(row["lang"])):
        raise ValencyError(
            f"{where}: the lang {row['lang']!r} is no language code. Restore that cell."
        )
    start = marks[0].start()
    text = context[:start] + marks[0][1] + context[marks[0].end() :]
    check_token_lengths(text, where)
    doc = split_doc(get_blank_pipeline(lang).tokenizer(text))
    words = [Word(token.idx, token.idx + len(token)) for token in doc]
    token = max(i for i, word in enumerate(words) if word.start <= start)
    verb, candidates = (
        GoldVerb(token, "", has_args=False),
        dict(_CANDIDATE.findall(row["candidates"])),
    )
    if not choice.strip("-–—−"):
        verb.frame = NO_VERB
    elif number := _NUMBER.fullmatch(choice):
        if str(int(number[1])) not in candidates:
            raise ValencyError(
                f"{where}: the choice is {choice}, and there are {len(candidates)} candidates. "
                "Type one of their numbers, a frame's ID, a new ID with a gloss, or - for no verb."
            )
        verb.frame = candidates[str(int(number[1]))]
    elif (typed := _NEW_FRAME.fullmatch(choice)) and re.search(r"[^\W\d_]", typed[1]):
        verb.frame, verb.gloss = typed[1], typed[2].strip().removeprefix("(").removesuffix(")")
    else:
        raise ValencyError(f"{where}: the choice {choice!r} is no single number or ID. Correct it.")
    return Sentence(where, lang, text, words, [verb], [FRAMES])


def resolve_choices(sentences: Iterable[Sentence], lexicon: Lexicon) -> None:
    """Turn each chosen roleset from a frame into a roleset, and refuse a mistyped ID."""
    verbs = [(sentence, verb) for sentence in sentences for verb in sentence.verbs]
    glossed = {verb.frame for _, verb in verbs if verb.gloss}
    for sentence, verb in verbs:
        if verb.frame not in lexicon and verb.frame in lexicon.propbank:
            verb.rolesets, verb.frame = {verb.frame: 1.0}, ""
        elif verb.frame not in lexicon and verb.frame not in (NO_VERB, *glossed):
            raise ValencyError(
                f"{sentence.id}: the lexicon has no frame {verb.frame!r}. Correct it, or add a "
                "gloss after it to make a new one."
            )
