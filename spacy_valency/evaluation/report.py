"""A comparison as tables."""

from typing import Any

from ..doc.features import FEATURES, NEGATED
from ..io.terminal_table import format_table
from ..lexicon.frame import format_with_gloss
from .comparison import BASELINE

_COLUMNS = {
    "unlabelled_f1": "unl. F1",
    "labelled_f1": "lab. F1",
    "strict_labelled_f1": "strict",
    "total_accuracy": "total",
    "classifier_accuracy": "classifier",
    "frames_right": "frames right",
    "rolesets_right": "rolesets right",
    "lemma_f1": "lemma F1",
    "argument_f1": "arg. F1",
    "frame_and_slots": "frame+slots",
    "calibration_error": "ECE",
    "alignment_precision": "align. P",
    "alignment_recall": "align. R",
}


_EVENT_COLUMNS = {
    "phrases_right": "phrases",
    "implied_f1": "implied F1",
    "referents_right": "referents",
    "role_f1": "role F1",
    "modal_f1": "modal F1",
    "negation_f1": "negation F1",
    "noun_f1": "noun F1",
    "noun_argument_f1": "noun arg. F1",
    "noun_role_f1": "noun role F1",
}
_GRAMMAR_COLUMNS = {
    "verb_groups_right": "tense+mood+voice",
    "formemes_right": "formemes",
    "argument_lemmas_right": "arg. lemmas",
    "subject_f1": "subject F1",
    "personal_subject_f1": "1st/2nd person F1",
}


def _format_scores(systems: dict[str, Any], columns: dict[str, str], title: str) -> str:
    """Return a table of scores, without the columns and the systems that have none."""
    shown = [key for key in columns if any(s.get(key) is not None for s in systems.values())]
    names = [columns[key] for key in shown]
    rows = [[name, *(scores.get(key) for key in shown)] for name, scores in systems.items()]
    rows = [row for row in rows if any(cell is not None for cell in row[1:])]
    return format_table(["system", *names], rows, title, names) if rows else ""


def format_review_report(report: dict[str, Any]) -> str:
    rows = (
        [name, s["accuracy"], f"{s['low']:.1f} to {s['high']:.1f}"]
        for name, s in report["systems"].items()
    )
    title = f"{report['lang']}: {report['verbs']} reviewed verbs"
    table = format_table(["system", "accuracy", "95% interval"], rows, title, ["accuracy"])
    if report["bias"]:
        return f"{table}No random sample: {report['bias']}. The figure is only of these.\n"
    return table


def format_report(report: dict[str, Any]) -> str:
    systems = report["systems"]
    title = f"{report['lang']}: {report['sentences']} sentences, {report['verbs']} verbs"
    gains = (
        [name, baseline, f"{p:.3f}", "**" if p <= 0.01 else "*" if p <= 0.05 else ""]
        for name, scores in systems.items()
        for baseline, p in scores["p_no_gain_over"].items()
    )
    name = next(name for name in systems if name != BASELINE)
    glosses = systems[name]["glosses"]
    confusions = (
        [lemma, *(format_with_gloss(frame, glosses.get(frame)) for frame in frames), count]
        for lemma, *frames, count in systems[name]["errors_by_frames"]
    )
    feature_columns = {f"{f.label}_f1": f"{f.label} F1" for f in FEATURES.values() if f != NEGATED}
    return "".join(
        [
            _format_scores(systems, _COLUMNS, title),
            _format_scores(systems, _EVENT_COLUMNS, "Events"),
            _format_scores(systems, _GRAMMAR_COLUMNS, "Grammar"),
            _format_scores(systems, feature_columns, "Features"),
            format_table(
                ["system", "over", "p", ""], gains, "Gains by paired bootstrap (* 95%, ** 99%)"
            ),
            format_table(
                ["lemma", "errors"],
                systems[name]["errors_by_lemma"],
                f"Most frequent errors of {name}",
            ),
            format_table(["lemma", "gold", "predicted", "errors"], confusions),
        ]
    )
