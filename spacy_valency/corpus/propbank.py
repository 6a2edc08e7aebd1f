"""PropBank's pointer files, joined to the verbs of the same WSJ sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..lexicon.frame import get_base
from ..util.errors import ValencyError
from ..util.files import get_format_suffix, list_files, read_members
from .sentence import GoldVerb, Sentence

# The token position and roleset of each predicate, by sentence ID and base lemma.
Pointers = dict[tuple[str, str], list[tuple[int, str]]]


def read_pointers(source: Path) -> Pointers:
    pointers: Pointers = defaultdict(list)
    for file in list_files(source):
        if get_format_suffix(file) not in (".prop", ".tar"):
            continue
        for name, lines in read_members(file, ".prop"):
            for number, line in enumerate(filter(str.strip, lines), 1):
                try:
                    _, sentence, token, _, _, roleset, *_ = line.split()
                    key = f"{name.split('.')[0]}-s{int(sentence) + 1}"
                    pointers[key, get_base(roleset.rpartition(".")[0])].append(
                        (int(token), roleset)
                    )
                except ValueError as error:
                    raise ValencyError(
                        f"{file}: line {number} of {name} is not a PropBank pointer. Correct it."
                    ) from error
    if not pointers:
        raise ValencyError(f"{source}: no PropBank .prop files here. Check the path.")
    return pointers


def join_rolesets(
    sentences: Iterable[Sentence], pointers: Pointers
) -> Iterator[tuple[GoldVerb, str]]:
    """Yield each verb with its roleset.

    PropBank tokenizes differently, so they match by base and order.
    """
    for sentence in sentences:
        by_base = defaultdict(list)
        for verb in sentence.verbs:
            by_base[get_base(verb.lemma)].append(verb)
        for base, verbs in by_base.items():
            predicates = sorted(pointers.get((sentence.id, base), []))
            if len(predicates) == len(verbs):
                yield from (
                    (verb, name) for verb, (_, name) in zip(verbs, predicates) if "XX" not in name
                )
