"""Finding the lexicon that a stored verb's frame is in."""

from collections.abc import Iterator, Sequence
from functools import cache

from ..lexicon.frame import Frame, Meaning
from ..lexicon.lexicon import Lexicon, load_lexicon
from ..util.storage import ModelFiles, list_bundled_languages, load_bundled
from .predicate import Predicate

_loaded: dict[int, ModelFiles] = {}


def register_lexicon(files: ModelFiles) -> None:
    """Let `frame_info` find a model's lexicon, even on Docs that another process tagged."""
    _loaded[files.lexicon_key] = files.extract_lexicon()


def find_lexicon(verb: Predicate, lang: str) -> Lexicon | None:
    """Return the lexicon that the verb was tagged with if it is loaded, or else a bundled one."""
    if verb.lexicon_key in _loaded:
        return load_lexicon(_loaded[verb.lexicon_key])
    if (bundled_lexicon := _find_bundled_lexicon(verb.lexicon_key, lang)) is not None:
        return bundled_lexicon
    # An earlier release's bundled lexicon had another key, but the same IDs.
    for lexicon in map(load_lexicon, _iter_bundled_models(lang)):
        if verb.frames and verb.frames[0] in lexicon.canonical_rows:
            return lexicon
    return load_lexicon(load_bundled(lang)) if lang in list_bundled_languages() else None


def _iter_bundled_models(lang: str) -> Iterator[ModelFiles]:
    """Yield the bundled models, that of `lang` first.

    A DocBin does not store its Docs' languages.
    """
    return map(load_bundled, sorted(list_bundled_languages(), key=lambda name: name != lang))


@cache
def _find_bundled_lexicon(key: int, lang: str) -> Lexicon | None:
    return next(
        (load_lexicon(files) for files in _iter_bundled_models(lang) if files.lexicon_key == key),
        None,
    )


def replace_probabilities(
    verb: Predicate, probabilities: Sequence[float], lexicon: Lexicon
) -> Predicate:
    """Return `verb` with new `probabilities`, and the best frame's slots and roleset."""
    weighed = verb._replace(probabilities=probabilities)
    if (frame := weighed.frame) is None or frame == verb.frame:
        return weighed
    row = lexicon.canonical_rows[frame]
    roleset = verb.roleset if verb.roleset in lexicon.get_rolesets(row) else lexicon.rolesets[row]
    known = lexicon.get_meaning(frame, roleset).roles
    arguments = [a if a.role in known else a._replace(role=None) for a in verb.arguments]
    return weighed._replace(slots=lexicon.functors[row], roleset=roleset, arguments=arguments)


def find_frame(verb: Predicate, lang: str) -> Frame | None:
    lexicon = find_lexicon(verb, lang)
    return lexicon.get(verb.frame) if lexicon and verb.frame else None


def find_meaning(verb: Predicate, frame: str | None, lang: str) -> Meaning:
    """Return the gloss and role descriptions of `verb`, whose `frame` the caller has already
    computed.
    """
    lexicon = find_lexicon(verb, lang)
    return Meaning() if lexicon is None else lexicon.get_meaning(frame, verb.roleset)
