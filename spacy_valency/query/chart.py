"""A bar chart of each group's percentages of the most frequent senses."""

import io
import textwrap
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from ..lexicon.frame import format_with_gloss
from ..util.errors import ValencyError, escape_controls
from .senses import SenseCounts
from .stats import merge_counts

_MAX_SENSES, _MAX_GROUPS = 12, 10
# Users' names stay text: they are neither formulas nor outlines.
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": ""}


def get_chart_format(path: Path) -> str:
    if (suffix := path.suffix.lower()[1:]) not in ("svg", "png", "pdf"):
        raise ValencyError(f"{path}: name a chart .svg, .png or .pdf.")
    return suffix


def _sanitize_label(label: str) -> str:
    """Return `label` without the characters that XML forbids."""
    return escape_controls(label).replace("\ufffe", "").replace("\uffff", "")


def draw_chart(groups: Mapping[str, SenseCounts], format: str, by_class: bool = False) -> bytes:
    total = merge_counts(groups.values())
    most_frequent_senses = dict(total.senses.most_common(_MAX_SENSES))
    senses = [sense for sense in total.rank_senses() if sense in most_frequent_senses]
    largest = sorted(groups, key=lambda name: -groups[name].senses.total())[:_MAX_GROUPS]
    shown = [name for name in groups if name in largest and groups[name].senses]
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # A letter that the font lacks is no reason to alarm the user.
        warnings.simplefilter("ignore")
        height = 1.4 + len(senses) * (0.25 + 0.13 * len(shown))
        figure = Figure(figsize=(9, height), layout="constrained")
        axes, thickness, bars = figure.subplots(), 0.8 / max(len(shown), 1), list[Any]()
        for n, counts in enumerate(groups[name] for name in shown):
            positions = [row - 0.4 + (n + 0.5) * thickness for row in range(len(senses))]
            bars.append(axes.barh(positions, list(map(counts.compute_percent, senses)), thickness))
            axes.bar_label(
                bars[-1], [str(counts.senses[s] or "") for s in senses], padding=2, size=8
            )
        labels = [format_with_gloss(s.gloss, s.frame or s.roleset) for s in senses]
        if not by_class:
            labels = [f"{sense.lemma}: {label}" for sense, label in zip(senses, labels)]
        axes.set_yticks(
            range(len(senses)),
            [textwrap.fill(_sanitize_label(label), 48) for label in labels],
            size=9,
        )
        axes.invert_yaxis()
        whole = "all verbs" if by_class else "the lemma's uses"
        axes.set_xlabel(f"Share of {whole} (%), with counts")
        axes.set_title(
            f"{len(senses)} of {len(total.senses)} {'classes' if by_class else 'senses'}"
            + f", in {len(shown)} of {len(groups)} groups" * (len(groups) > 1)
        )
        axes.spines[["top", "right"]].set_visible(False)
        if len(groups) > 1:
            figure.legend(
                bars, [_sanitize_label(name[:40]) for name in shown], loc="outside upper right"
            )
        picture = io.BytesIO()
        figure.savefig(picture, format=format, dpi=120)
    return picture.getvalue()
