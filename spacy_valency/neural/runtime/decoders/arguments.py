"""From the shortlisted words' labels to each verb's arguments, with their phrases and roles."""

from collections.abc import Callable
from itertools import accumulate, pairwise, repeat
from typing import Any

import numpy as np

from ....doc.predicate import FORMEMES, PHRASES, ROLES, Argument
from ....lexicon.frame import NUMBERED_ROLES
from ..inventory import Inventory
from . import ArgumentArrays, Columns, DetectedPredicates
from .formemes import FormemeDecoder
from .phrases import decode_phrases

_ROLES = np.array([None, *NUMBERED_ROLES], object)


class ArgumentDecoder:
    def __init__(self, inventory: Inventory, find_verb_lemma: Callable[[str], str]) -> None:
        self._formemes = FormemeDecoder(inventory, find_verb_lemma) if inventory.formemes else None
        # By the stated label and the implied one. A stated label wins.
        stated = [[functor] * len(inventory.implied) for functor in inventory.functors[1:]]
        self._functors = np.array([inventory.implied, *stated], object)
        extras = [name for name in (PHRASES, ROLES) if name in inventory.extras]
        implied = ["implied_functors"] * (len(inventory.implied) > 1)
        self.outputs: tuple[str, ...] = ("shortlist", "functors", *implied, *extras, FORMEMES)

    def decode(self, detected: DetectedPredicates) -> Columns:
        if len(self._functors) == 1:
            return {}
        arrays = detected.arrays
        stated, implied = arrays["functors"], arrays.get("implied_functors")
        (chosen,) = (stated if implied is None else stated | implied).ravel().nonzero()
        verbs, shortlist = chosen // (stated.size // len(detected.words)), arrays["shortlist"]
        chosen = chosen.take(np.lexsort((shortlist.take(chosen), verbs)))
        positions, stated = shortlist.take(chosen), stated.take(chosen)
        firsts, origins = detected.segment_starts.take(verbs), detected.verb_offsets.take(verbs)
        words, verb_words = firsts + positions, detected.words.take(verbs)
        forms, is_stated = detected.decode_forms(words), stated.astype(bool)
        argument_arrays = ArgumentArrays(
            words, forms, positions, is_stated, verbs, verb_words, firsts, origins
        )
        functors = self._functors[stated, 0 if implied is None else implied.take(chosen)]
        roles: Any = repeat(None)
        if ROLES in arrays:
            roles = _ROLES.take(arrays[ROLES].take(chosen)).tolist()
        phrases: tuple[list[Any], ...] = ()
        if PHRASES in arrays:
            pointers = arrays[PHRASES].reshape(arrays["markers"].size, -1)
            find_lemma = self._formemes.get_lemma if self._formemes else None
            phrases = decode_phrases(pointers, argument_arrays, detected, find_lemma)
            if self._formemes:
                phrases += self._formemes.decode(pointers[:, 3], argument_arrays, detected)
        distances, is_implied = (
            (detected.offsets.take(words) - origins).tolist(),
            (~is_stated).tolist(),
        )
        arguments = list(
            map(Argument, functors.tolist(), distances, forms, is_implied, roles, *phrases)
        )
        ends = accumulate(np.bincount(verbs, minlength=len(detected.positions)).tolist(), initial=0)
        return {"arguments": [arguments[start:end] for start, end in pairwise(ends)]}
