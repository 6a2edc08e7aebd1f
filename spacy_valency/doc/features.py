"""The table of a predicate's categorical fields.

One entry here gives a field its `Token._` attribute, its place in stored Docs, gold corpora and
every output format, its score, its corrections in `adapt`, and a classification head.
"""

from dataclasses import dataclass
from functools import cached_property

from . import dropped_subject

# In gold, the value of a feature that is known not to apply, such as the tense of an infinitive.
ABSENT = ""

_BOOLEANS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


@dataclass(frozen=True)
class Feature:
    # The key in `Predicate.features`, in JSON Lines and in tables, such as `tense`.
    name: str
    values: tuple[str, ...] | tuple[bool, ...] = (False, True)
    # What scores and reports call it, if that is not `name`.
    noun: str = ""

    @property
    def is_boolean(self) -> bool:
        return isinstance(self.values[0], bool)

    @property
    def label(self) -> str:
        return self.noun or self.name

    @property
    def extension(self) -> str:
        return f"frame_{self.name}"

    @cached_property
    def universal_name(self) -> str:
        """Its name in the style of Universal Dependencies, such as `VerbForm`."""
        return self.name.title().replace("_", "")

    @cached_property
    def misc_key(self) -> str:
        """Its key in the MISC column of CoNLL-U, such as `FrameTense`."""
        return "Frame" + self.universal_name

    def parse_value(self, value: object) -> str | bool:
        """Return the one of `values` that `value` spells in any case, or raise a ValueError."""
        forms = _BOOLEANS if self.is_boolean else {str(v).lower(): v for v in self.values}
        if (key := str(value).strip().lower()) in ("none", "_", "-") and not self.is_boolean:
            return ABSENT
        if key not in forms:
            raise ValueError(f"{self.name} is {value!r}, and not {' or '.join(forms)}")
        return forms[key]

    def format_value(self, value: str | bool) -> str:
        return ("Yes" if value else "No") if self.is_boolean else str(value)


NEGATED = Feature("negated", noun="negation")
# Those of the whole verb group, which `Token._.frame_features` has.
GRAMMATICAL_FEATURES = (
    Feature("tense", ("Past", "Pres", "Fut")),
    Feature("mood", ("Ind", "Imp", "Cnd")),
    Feature("voice", ("Act", "Pass", "RflPass")),
    Feature("aspect", ("Imp", "Perf", "Prog", "Perf,Prog")),
    Feature("verb_form", ("Fin", "Inf", "Part", "Ger", "Conv")),
)
DROPPED_SUBJECT = Feature("dropped_subject", dropped_subject.VALUES)
FEATURES = {f.name: f for f in (NEGATED, *GRAMMATICAL_FEATURES, DROPPED_SUBJECT)}


def list_extra_features() -> list[str]:
    """Return the names of the features whose columns follow a table's fixed ones."""
    return [name for name in FEATURES if name != NEGATED.name]
