"""Telling which bundled language a text is in, from the models' own lists of words."""

import gzip
import json
import math
import re
import unicodedata
from collections import Counter
from functools import cache

from ..lang import get_conventions
from ..util.errors import ValencyError
from ..util.storage import WORDS, list_bundled_languages, load_bundled
from .normalization import remove_diacritics

SAMPLE_CHARS = 20_000
# A lead of this many nats makes one language clear.
_MIN_MARGIN = 5.0
_UNLISTED, _FOREIGN_LETTER = -17.0, -6.0
_COMMON = 15_000
# With this fraction of in-vocabulary words, the language identifier is not consulted.
_MIN_KNOWN_FRACTION = 0.8
_MIN_WORDS = 3
_WORD = re.compile(r"(?<=\w)'[a-z]{1,2}\b|[^\W\d_]+")


@cache
def _load_ranks(lang: str) -> dict[str, int]:
    """Return each word's rank by frequency, which its spelling without accents shares."""
    words = json.loads(gzip.decompress(load_bundled(lang)[WORDS]))[::-1]
    bare = remove_diacritics("\0".join(words)).split("\0")
    ranks = range(len(words), 0, -1)
    return dict(zip(bare, ranks)) | dict(zip(words, ranks))


@cache
def _count_affixes(lang: str) -> Counter[str]:
    """Return the number of frequent words with each prefix and suffix."""
    words = [word for word, rank in _load_ranks(lang).items() if rank < _COMMON]
    return Counter([f"{word[:3]}-" for word in words] + [word[-3:] for word in words])


def _find_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text[:SAMPLE_CHARS]).replace("’", "'"))


def _compute_likelihood(words: list[str], lang: str) -> float:
    ranks, alphabet, total = _load_ranks(lang), get_conventions(lang).alphabet, 0.0
    for word in words:
        lower = word.lower()
        if lower in ranks:
            # Zipf's law.
            score = -math.log(10 * (ranks[lower] + 2))
        else:
            counts = _count_affixes(lang)
            similarity = math.log((counts[f"{lower[:3]}-"] + 1) * (counts[lower[-3:]] + 1)) / 2
            score = _UNLISTED + similarity + _FOREIGN_LETTER * bool(lower.strip(alphabet))
        # A name says little about the text around it.
        total += score * (0.3 if word.istitle() and word != "I" else 1)
    return total


def _rank_languages(words: list[str]) -> list[tuple[float, str]]:
    """Return each bundled language with its log-likelihood, best first. English wins a tie."""
    return sorted(
        ((_compute_likelihood(words, lang), lang) for lang in list_bundled_languages()),
        reverse=True,
    )


def _detect_unbundled_language(text: str, words: list[str], lang: str) -> str | None:
    """Return the language that the text is clearly in, if that is no bundled one."""
    ranks, alphabet = _load_ranks(lang), get_conventions(lang).alphabet
    familiar = sum(word.lower() in ranks for word in words)
    spellable = any(set(word.lower()) & set(alphabet) for word in words)
    if familiar >= _MIN_KNOWN_FRACTION * len(words) or (spellable and len(words) < _MIN_WORDS):
        return None
    # It takes a second to load, and errs on short texts, so it is asked only now.
    import py3langid

    (best, top), *_ = scores = py3langid.rank(unicodedata.normalize("NFC", text[:SAMPLE_CHARS]))
    ours = max(score for name, score in scores if name in list_bundled_languages())
    # The identifier never saw Czech without accents, but our list of words knows it.
    is_plausible = familiar >= 0.5 * len(words)
    if is_plausible and text.isascii() and not alphabet.isascii():
        return None
    return best if top - ours > (6 if is_plausible else 2) * _MIN_MARGIN else None


def detect_confidently(text: str) -> str | None:
    """Return the language, bundled or not, that fits `text` by a clear margin, or None."""
    words = _find_words(text)
    (top, lang), (second, _), *_ = _rank_languages(words)
    return _detect_unbundled_language(text, words, lang) or (
        lang if top - second > _MIN_MARGIN else None
    )


def detect_bundled_language(text: str) -> str:
    """Return the bundled language that fits `text` best, however badly."""
    return _rank_languages(_find_words(text))[0][1]


def guess_language(text: str, source: object) -> str:
    """Return the most probable bundled language, or raise an error if the text is in another."""
    words = _find_words(text)
    lang = _rank_languages(words)[0][1]
    if other := _detect_unbundled_language(text, words, lang):
        raise ValencyError(
            f"{source}: looks like {other!r}, and not like "
            f"{' or '.join(list_bundled_languages())}. Name its language with --lang, and for "
            "another language a trained pipeline with -p."
        )
    return lang
