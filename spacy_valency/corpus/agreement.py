"""The subject that a verb group's inflection stands for."""

from collections.abc import Mapping, Sequence

from ..doc.dropped_subject import DroppedSubject

# A word's features in Universal Dependencies, such as {"Person": "1"}.
Morphology = Mapping[str, str]


def is_past_tense(word: Morphology) -> bool:
    """Whether `word` is a participle that is a finite past tense, as Czech `koupil`."""
    return (word.get("VerbForm"), word.get("Tense"), word.get("Voice")) == ("Part", "Past", "Act")


def is_finite_group(group: Sequence[Morphology]) -> bool:
    return any(word.get("VerbForm") == "Fin" or is_past_tense(word) for word in group)


def infer_subject(functor: str, group: Sequence[Morphology]) -> DroppedSubject | None:
    """Return the subject that a finite `group` agrees with, or None if it shows no number."""
    personal = [word for word in group if word.get("Person") in ("1", "2")]
    number = next((word["Number"] for word in [*personal, *group] if "Number" in word), None)
    if number is None:
        return None
    # An ending that is both, as in `Fem,Neut` and `Plur,Sing`, is far more often feminine singular.
    gender = next((word["Gender"].split(",")[0] for word in group if "Gender" in word), None)
    person = int(personal[0]["Person"]) if personal else 3
    return DroppedSubject(functor, person, number.split(",")[-1], gender)
