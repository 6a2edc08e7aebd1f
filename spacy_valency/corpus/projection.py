"""Moving a sentence's annotation from its own words onto another tokenisation of its text."""

from bisect import bisect_right
from dataclasses import replace
from os.path import commonprefix

from .index_mapping import IndexMapping
from .sentence import SHARED_TOKEN, GoldVerb, Sentence, Word

# The label of a token that is only a piece of a treebank word, as `York` in `York-based`.
PIECE = "dep"


def project_sentence(
    sentence: Sentence, spans: list[tuple[int, int]]
) -> tuple[Sentence, list[int]]:
    """Return the sentence on tokens with these character spans, and the token of each old word.

    The alignment still counts the other side's old words; `project_links` moves that end.
    """
    if spans == [(word.start, word.end) for word in sentence.words]:
        return sentence, list(range(len(spans)))
    ends = [end for _, end in spans]
    pieces = [
        range(bisect_right(ends, word.start), bisect_right(ends, word.end - 1) + 1)
        for word in sentence.words
    ]
    lemmas = {verb.token: verb.lemma for verb in sentence.verbs}
    main = [
        _select_main_piece(sentence.text, spans, word_pieces, lemmas.get(i, ""))
        for i, word_pieces in enumerate(pieces)
    ]
    verbs: dict[int, GoldVerb] = {}
    unplaced = list(sentence.unplaced)
    loose = []
    split = {
        i: word_pieces
        for i, word_pieces in enumerate(pieces)
        if len(word_pieces) > 1 and word_pieces.stop <= len(spans)
    }
    renumbering = IndexMapping(dict(enumerate(main)), split)
    for verb in sentence.verbs:
        token = main[verb.token]
        within = sorted({piece for i in verb.within for piece in pieces[i]})
        moved = replace(renumbering.map_verb(verb), within=within)
        if within:
            loose.append(moved)
        elif verbs.setdefault(token, moved) is not moved:
            unplaced.append(SHARED_TOKEN)
    projected = replace(
        sentence,
        words=list(map(renumbering.map_word, _project_words(sentence, spans, pieces, main))),
        verbs=[*verbs.values(), *loose],
        ignored_tokens=sorted({main[i] for i in sentence.ignored_tokens} - verbs.keys()),
        unplaced=unplaced,
        alignment=[(main[i], j, is_symmetric) for i, j, is_symmetric in sentence.alignment],
        **renumbering.map_nouns(sentence),
    )
    return projected, main


def project_links(sentence: Sentence, other_main: list[int]) -> None:
    sentence.alignment = sorted(
        {(i, other_main[j], is_symmetric) for i, j, is_symmetric in sentence.alignment}
    )


def _select_main_piece(text: str, spans: list[tuple[int, int]], pieces: range, lemma: str) -> int:
    """Return the piece most like the verb's lemma, or else the last one with a letter or digit."""
    if len(pieces) == 1:
        return min(pieces[0], len(spans) - 1)

    def rank_piece(piece: int) -> tuple[int, bool, int]:
        form = text[slice(*spans[piece])].lower()
        similarity = len(commonprefix([form, lemma.rpartition("-")[2]]))
        return similarity, any(map(str.isalnum, form)), piece

    return max((piece for piece in pieces if piece < len(spans)), key=rank_piece)


def _project_words(
    sentence: Sentence, spans: list[tuple[int, int]], pieces: list[range], main: list[int]
) -> list[Word]:
    old = sentence.words

    def compute_depth(i: int) -> int:
        steps = 0
        while old[i].head >= 0 and steps < len(old):
            i, steps = old[i].head, steps + 1
        return steps

    # Of the words that share a token, the one highest in the tree speaks for it. So heads only
    # ever point upwards, and no cycle forms.
    group_ids: dict[int, int] = {}
    for i, token in enumerate(main):
        if token not in group_ids or compute_depth(i) < compute_depth(group_ids[token]):
            group_ids[token] = i
    words = [Word(*span) for span in spans]
    for i, word in enumerate(old):
        for piece in pieces[i]:
            if piece < len(spans) and piece not in group_ids:
                form = sentence.text[slice(*spans[piece])].lower()
                tag, dep = word.tag and "X", word.dep and PIECE
                words[piece] = Word(*spans[piece], form, tag, main[i], dep, word.pos and "X")
    for token, i in group_ids.items():
        head = main[old[i].head] if old[i].head >= 0 else -1
        words[token] = replace(old[i], start=spans[token][0], end=spans[token][1], head=head)
    return words
