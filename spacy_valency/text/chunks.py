"""spaCy's tokens without its Docs: each run of text between spaces is tokenised only once.

It saves about a fifth of the time of `tag`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, compress, groupby, pairwise
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ..util.arrays import Numbering, concatenate_ranges
from .token_arrays import TokenTable
from .tokenizer import LATIN, keeps_letters_unsplit

# About 25 MB of chunks. When there are more it starts afresh.
_CAPACITY = 100_000
_ATTRIBUTES = ["ORTH", "IDX", "LENGTH"]
_SETTINGS = (
    "prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match",
    "faster_heuristics",
)  # fmt: skip


def can_chunk(tokenizer: Any) -> bool:
    """Whether `tokenizer` is spaCy's, with no special case that spans chunks, as `New York`."""
    return type(tokenizer) is Tokenizer and not any(
        len(rule) > 1 and re.search(r"\s", rule) for rule in tokenizer.rules or ()
    )


class Chunker:
    def __init__(self, tokenizer: Any) -> None:
        settings = {name: getattr(tokenizer, name) for name in _SETTINGS}
        # A bare vocabulary works out none of a new word's twenty attributes.
        self._new_tokenizer = partial(Tokenizer, max_cache_size=0, **settings)
        self._rules = tokenizer.rules or {}
        joints = _build_joint_pattern(self._new_tokenizer(Vocab()), self._rules)
        self._find_chunks = re.compile(rf"\S+(?: {joints}\S+)* ?|\s+").findall
        self._leaves_letters = keeps_letters_unsplit(tokenizer)
        self._clear_cache()

    def _clear_cache(self) -> None:
        self._tokenizer = self._new_tokenizer(Vocab(), self._rules)
        self._index = Numbering()
        # For each chunk: its first token, how many it has, and its length.
        self._chunks = np.empty((0, 3), "int64")
        # For each of their tokens: its hash, its offset in the chunk, and its length.
        self._tokens = np.empty((0, 3), "int64")

    def tokenize(self, texts: Sequence[str]) -> TokenTable:
        if len(self._index) > _CAPACITY:
            self._clear_cache()
        by_text = list(map(self._find_chunks, texts))
        chunks = list(chain.from_iterable(by_text))
        ids = self._index.assign_ids(chunks, self._add_chunks)
        firsts, counts, lengths = self._chunks.take(ids, 0).T
        positions, group_ids = concatenate_ranges(firsts, counts)
        orths, offsets, sizes = self._tokens.take(positions, 0).T.copy()
        per_text = np.array(list(map(len, by_text)), "int64")
        text_sizes = np.array(list(map(len, texts)), "int64")
        starts = _compute_starts(lengths) - _compute_starts(text_sizes).repeat(per_text)
        ends = np.append(0, counts.cumsum())[per_text.cumsum()].tolist()
        table = orths.view("uint64"), starts[group_ids] + offsets, sizes, ends
        return TokenTable(*table, partial(_decode_forms, texts, *table))

    def _add_chunks(self, chunks: list[str]) -> None:
        words = [chunk.removesuffix(" ") for chunk in chunks]
        # Most are one word that no rule touches, and spaCy need not see those.
        is_single_token = np.array([word.isalpha() and word not in self._rules for word in words])
        is_single_token &= self._leaves_letters
        words = list(compress(words, is_single_token))
        single_tokens = np.zeros((len(words), 3), "uint64")
        single_tokens[:, 0], single_tokens[:, 2] = (
            list(map(get_string_id, words)),
            list(map(len, words)),
        )
        parts = [(single_tokens.view("int64"), np.ones(len(words), "int64"))]
        # White space would run into the line breaks that part the others.
        runs = (
            [[chunk] for chunk in run] if is_space else [list(run)]
            for is_space, run in groupby(compress(chunks, ~is_single_token), str.isspace)
        )
        parts += map(self._split_chunks, chain.from_iterable(runs))
        tokens, counts = map(np.concatenate, zip(*parts))
        learnt = np.empty((len(chunks), 3), "int64")
        order = np.argsort(~is_single_token, kind="stable")
        learnt[order, :2] = np.column_stack([len(self._tokens) + _compute_starts(counts), counts])
        learnt[:, 2] = list(map(len, chunks))
        self._tokens = np.concatenate([self._tokens, tokens])
        self._chunks = np.concatenate([self._chunks, learnt])

    def _split_chunks(self, chunks: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the tokens of `chunks`, and each chunk's token count."""
        # The vocabulary would keep several times as much of each word as we do.
        with self._tokenizer.vocab.memory_zone():
            tokens = self._tokenizer("\n".join(chunks)).to_array(_ATTRIBUTES).view("int64")
        lengths = np.array(list(map(len, chunks)), "int64")
        starts = _compute_starts(lengths + 1)
        group_ids = starts.searchsorted(tokens[:, 1], "right") - 1
        tokens[:, 1] -= starts[group_ids]
        is_inside = tokens[:, 1] < lengths[group_ids]
        return tokens[is_inside], np.bincount(group_ids[is_inside], minlength=len(chunks))


def _compute_starts(sizes: np.ndarray) -> np.ndarray:
    return sizes.cumsum() - sizes


def _decode_forms(
    texts: Sequence[str],
    orths: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    ends: list[int],
    expected: list[int],
) -> list[str]:
    order = orths.argsort()
    tokens = order[orths.searchsorted(np.array(expected, "uint64"), sorter=order)]
    group_ids, starts = np.searchsorted(ends, tokens, "right"), offsets[tokens]
    positions = zip(group_ids.tolist(), starts.tolist(), (starts + sizes[tokens]).tolist())
    return [texts[n][start:end] for n, start, end in positions]


def _build_joint_pattern(without_rules: Tokenizer, rules: Iterable[str]) -> str:
    """Return a pattern for the spaces that must not end a chunk.

    spaCy matches its special cases across spaces too, so `: )` can keep a `:)` beside it apart.
    """
    followers = defaultdict(set)
    for doc in without_rules.pipe(rules):
        for first, second in pairwise(doc):
            followers[first.text[-1]].add(second.text[0])
    choices = [
        f"(?<={re.escape(last)} )(?=[{re.escape(''.join(sorted(characters)))}])"
        for last, characters in followers.items()
    ]
    # Most spaces stand between letters, where one test rules them all out.
    joins_letters = any(
        map(str.isalpha, (a + b for a, characters in followers.items() for b in characters))
    )
    guard = "" if joins_letters else f"(?!(?<=[{LATIN}] )[{LATIN}])"
    return f"{guard}(?:{'|'.join(choices) or '(?!)'})"
