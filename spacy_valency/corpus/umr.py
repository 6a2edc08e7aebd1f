"""Uniform Meaning Representation files, where a concept such as `vytvořit-003` is a frame."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from os.path import commonprefix
from pathlib import Path

from ..util.errors import ValencyError
from ..util.files import get_format_suffix, read_members
from .sentence import FRAMES, GoldVerb, Sentence, join_words

_CONCEPT = re.compile(r"\((\w+) / ([^\s()]+)")
_FRAME = re.compile(r"(.+)-\d{3}")
# English concepts are PropBank rolesets. Those numbered from 90 are abstract, as `have-mod-91`.
_ROLESET = re.compile(r"([a-z][a-z-]*)-([0-8]\d)")
_GRAPH_TOKEN = re.compile(r'(?::([\w-]+)\s+)?\((\w+) / ([^\s()]+)|"[^"\n]*"|\)')
_ABSTRACT = re.compile(r".+-9\d")
_ROLE_FUNCTORS = {
    "ARG0": "ACT", "ARG1": "PAT", "ARG2": "ADDR", "effect": "EFF", "source": "ORIG",
    "place": "LOC", "start": "DIR1", "path": "DIR2", "goal": "DIR3", "affectee": "BEN",
    "companion": "ACMP", "instrument": "MEANS", "vocative": "VOCAT", "predicative-noun": "CPHR",
    "part-of-phraseme": "DPHR",
}  # fmt: skip
_NAME_MAPPING = "umr_file_name_mapping.txt"
_RELEASE_NAME = re.compile(r"\w+_umr-\d+\.umr")
_ALIGNMENT = re.compile(r"^(\w+): *(\d+-\d+(?: *, *\d+-\d+)*)", re.M)
_CLOSERS, _OPENERS = set(".,;:!?)]"), set("([")
UNALIGNED = "aligned to no word"


def read_umr(path: Path, lang: str) -> Iterator[list[Sentence]]:
    """Yield the sentences of a `.umr` file or of a tar archive of them."""
    for name, lines in read_members(path, ".umr"):
        document = _find_original_name(path, name).removesuffix(".umr")
        blocks = re.split(r"^Words:", "\n".join(lines), flags=re.M)[1:]
        if not blocks:
            raise ValencyError(f"{path}: {name} has no 'Words:' line, so it is not UMR. Remove it.")
        for number, block in enumerate(blocks, 1):
            if "# alignment:" not in block:
                raise ValencyError(
                    f"{path}: sentence {number} of {name} has no alignment, so the file is "
                    "truncated. Copy it again."
                )
            yield [_parse_sentence(f"{document}-s{number}", lang, block)]


def _find_original_name(path: Path, name: str) -> str:
    """Return the path that the file `name` had before a UMR release renamed it, or else `name`."""
    if not _RELEASE_NAME.fullmatch(name):
        return name
    mappings = (directory / _NAME_MAPPING for directory in path.absolute().parents)
    candidates = [path.absolute()] * (get_format_suffix(path) == ".tar") + [
        *filter(Path.is_file, mappings)
    ]
    original_names = (_read_name_mapping(file).get(name) for file in candidates)
    return next(filter(None, original_names), name)


@lru_cache(4)
def _read_name_mapping(path: Path) -> dict[str, str]:
    """Return the original paths by released file name, from the mapping file or an archive."""
    rows = (line.split("\t") for _, lines in read_members(path, _NAME_MAPPING) for line in lines)
    return {row[1].strip().rpartition("/")[2]: row[0].strip() for row in rows if len(row) == 2}


def get_document_name(sentence_id: str) -> str:
    """Return the article, or the recording that `czech_pdtsc_001_1.03-s7` is a part of."""
    return re.sub(r"^.*/|((_\d+)?\.\d+)?-s\d+$", "", sentence_id)


def _parse_sentence(name: str, lang: str, block: str) -> Sentence:
    line, _, rest = block.partition("\n")
    forms = line.split()
    text, words = join_words(zip(forms, _infer_spaces(forms)))
    sentence = Sentence(name, lang, text, words, annotates=[FRAMES])
    graph, _, alignments = rest.partition("# alignment:")
    ranges = dict(_ALIGNMENT.findall(alignments))
    concepts = _CONCEPT.findall(graph)
    tokens = {
        variable: [
            i - 1
            for first, last in re.findall(r"(\d+)-(\d+)", ranges.get(variable, ""))
            for i in range(max(int(first), 1), min(int(last), len(words)) + 1)
        ]
        for variable, _ in concepts
    }
    heads = {v: _select_head(concept, tokens[v], forms) for v, concept in concepts if tokens[v]}
    edges = _parse_edges(graph) if lang == "cs" else {}
    for variable, concept in concepts:
        roleset = _ROLESET.fullmatch(concept) if lang != "cs" else None
        if frame := roleset or _FRAME.fullmatch(concept):
            if within := tokens[variable]:
                lemma = frame[1].replace("-", "_")
                frame_id = f"{lemma}.{roleset[2]}" if roleset else concept
                args = [(heads[v], f) for v, f in edges.get(variable, ()) if v in heads]
                args = sorted((i, functor) for i, functor in args if i not in within)
                sentence.verbs.append(GoldVerb(within[-1], lemma, frame_id, args, within=within))
            else:
                sentence.unplaced.append(UNALIGNED)
    return sentence


def _parse_edges(graph: str) -> dict[str, list[tuple[str, str]]]:
    """Return each variable's children, with the functors of those roles that stand for only one.

    A coordination stands for its members. A child that is defined elsewhere is left out.
    """
    edges = defaultdict(list)
    # For each open node: its variable, and the head and functor that it passes on to its members.
    stack: list[tuple[str, str, str]] = []
    for match in _GRAPH_TOKEN.finditer(graph):
        role, variable, concept = match.groups()
        if not variable:
            stack = stack[:-1] if match[0] == ")" else stack
            continue
        parent, outer_head, outer_functor = stack[-1] if stack else ("", "", "")
        head, functor = parent, _ROLE_FUNCTORS.get(role, "")
        if role and role.startswith("op"):
            head, functor = outer_head, outer_functor
        if concept in ("and", "or"):
            stack.append((variable, head, functor))
            continue
        stack.append((variable, "", ""))
        if functor and not _ABSTRACT.fullmatch(concept):
            edges[head].append((variable, functor))
    return edges


def _select_head(concept: str, tokens: list[int], forms: list[str]) -> int:
    """Return the one of a concept's `tokens` that is most like it, or else the last."""
    return max(
        tokens,
        key=lambda i: (
            len(commonprefix([forms[i].lower().removeprefix("ne"), concept.removeprefix("ne")])[:4])
            // 2,
            i,
        ),
    )


def _infer_spaces(forms: list[str]) -> Iterator[bool]:
    """Yield whether a space follows each form, by the usual rules of punctuation."""
    quoting = False
    for form, following in zip(forms, [*forms[1:], ""]):
        quoting ^= form == '"'
        opens = form in _OPENERS or (form == '"' and quoting)
        closes = following in _CLOSERS or (following == '"' and quoting)
        yield not (opens or closes)
