"""The phrases that fill a verb's roles, as tables, searches and the page show them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from ..doc.relations import find_appositions
from ..lang import get_conventions
from ..lexicon.frame import PARTICIPANTS
from ..text.brackets import extract_balanced
from .records import Record, collapse_whitespace, find_verb_at

_LAST_WORD = re.compile(r"[\s,;:(–—-]*(\w*)[\s,;:(–—-]*$")
_WORD = re.compile(r"[\w&]+")
# The preposition of an idiom, as in `take for granted`, is a part of it.
_BARE_FUNCTORS = frozenset(PARTICIPANTS) - {"DPHR"}


# The first of the arguments that a phrase covers, and the phrase.
type Filler = tuple[Record, str]


def list_arguments(verb: Record) -> Sequence[Record]:
    """Return the verb's arguments, after one for its dropped subject, whose phrase is `[já]`."""
    arguments, subject = verb["args"] or (), verb.get("dropped_subject")
    if not subject or any(argument["functor"] == subject["functor"] for argument in arguments):
        return arguments
    pronoun, start = subject["text"], verb["start"]
    dropped = dict.fromkeys(["token", "role", "description", "referent"])
    dropped |= {"functor": subject["functor"], "text": pronoun, "lemma": pronoun, "formeme": "drop"}
    dropped |= {"start": start, "span": (start, start), "phrase": f"[{pronoun}]"}
    return [dropped | {"is_slot": True, "is_implied": False}, *arguments]


def list_fillers(
    record: Record, verb: Record, arguments: Sequence[Record] | None = None
) -> list[Filler]:
    """Return the fillers of `arguments`, by default all the verb's.

    An apposition, or a coordination of clauses, is one filler.
    """
    if arguments is None:
        arguments = list_arguments(verb)
    if len({argument["functor"] for argument in arguments}) == len(arguments):
        return [(argument, extract_filler(record, verb, argument)) for argument in arguments]
    return list(_merge_fillers(record, verb, arguments))


def _merge_fillers(record: Record, verb: Record, arguments: Sequence[Record]) -> Iterator[Filler]:
    text = record["text"]
    clauses = [None if a["is_implied"] else find_verb_at(record, a["start"]) for a in arguments]
    skipped = find_appositions(
        [None if a["is_implied"] or c else a["functor"] for a, c in zip(arguments, clauses)],
        lambda first, second: text[arguments[first]["span"][1] : arguments[second]["span"][0]],
    )
    for index, argument in enumerate(arguments):
        if index in skipped:
            continue
        last = index
        while last + 1 < len(arguments) and clauses[last] and clauses[last + 1]:
            if not _are_coordinated(record, arguments[last], arguments[last + 1]):
                break
            last += 1
        skipped.update(range(index, last + 1))
        if last > index and (clause := clauses[index]):
            start = _find_clause_start(record, verb, clause, argument["span"][0])
            phrase = extract_balanced(text, start, arguments[last]["span"][1])
            yield argument, collapse_whitespace(phrase)
        else:
            yield argument, extract_filler(record, verb, argument)


def _are_coordinated(record: Record, first: Record, second: Record) -> bool:
    """Whether only conjunctions and punctuation separate two arguments with one functor."""
    words = _WORD.findall(record["text"][first["span"][1] : second["span"][0]].lower())
    conjunctions = get_conventions(record["lang"]).list_conjunctions
    return first["functor"] == second["functor"] and conjunctions.issuperset(words)


def _find_clause_start(record: Record, verb: Record, clause: Record, start: int) -> int:
    """Return `start`, or that of the earlier words that the coordinated clauses share."""
    excluded = {verb["start"], *(argument["start"] for argument in verb["args"])}
    starts = [a["span"][0] for a in clause["args"] or () if not a["is_implied"]]
    starts += [clause["modal"]["start"]] if clause["modal"] else []
    # The clause cannot reach over its governor, or over the governor's other arguments.
    limit = max((offset for offset in excluded if offset < start), default=-1)
    return min([start, *(offset for offset in starts if offset > limit)])


def extract_filler(record: Record, verb: Record, argument: Record) -> str:
    """Return the phrase that fills a role. For a pronoun, that is the phrase of its referent.

    A participant loses its preposition or its `'s`. A referent's or an implied phrase was made for
    another verb, so it also loses the clause of this one: `to the firm that bought it` becomes `the
    firm`.
    """
    head = argument["referent"] or argument
    if head["phrase"].isalnum() or head["token"] is None:
        return head["phrase"]
    is_indirect = head is not argument or argument["is_implied"]
    text, (start, end) = record["text"], head["span"]
    if is_indirect:
        end = _find_end_before_clause(record, verb, head)
    if argument.get("formeme") == "n:poss":
        end = min(end, head["start"] + len(head["text"]))
    if start < head["start"] and (is_indirect or argument["functor"] in _BARE_FUNCTORS):
        preposition = _compile_preposition(record["lang"]).match(text, start, end)
        # The `to` of `to sell` and the `of` of `of selling` introduce a clause.
        if (
            preposition
            and preposition.end() <= head["start"]
            and not find_verb_at(record, head["start"])
        ):
            start = preposition.end()
    return collapse_whitespace(extract_balanced(text, start, end))


def _find_end_before_clause(record: Record, verb: Record, head: Record) -> int:
    """Return the end of `head`'s phrase, without the clause of `verb` if the phrase has it."""
    text, end = record["text"], head["span"][1]
    head_end = head["start"] + len(head["text"])
    if not head_end <= verb["start"] < end:
        return end
    words = [word["start"] for word in (verb, verb["modal"], verb["marker"]) if word]
    words += [argument["span"][0] for argument in verb["args"] if not argument["is_implied"]]
    end = min(word for word in words if word >= head_end)
    if last := _LAST_WORD.search(text, head_end, end):
        is_continued = last[1].lower() in get_conventions(record["lang"]).continuing_words
        end = last.start() if is_continued else last.end(1)
    return head_end + len(text[head_end:end].rstrip(" \n,;:(–—-"))


@cache
def _compile_preposition(lang: str) -> re.Pattern[str]:
    """Return a pattern for a preposition and the space after it."""
    conventions = get_conventions(lang)
    words = "|".join([*conventions.compound_prepositions, *sorted(conventions.prepositions)])
    exception = conventions.approximate_quantity
    pattern = (f"(?!{exception})" if exception else "") + rf"(?:{words or '(?!)'}) (?=\S)"
    return re.compile(pattern.replace(" ", r"\s+"), re.IGNORECASE)
