"""The `evaluate` job."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..corpus import review
from ..lexicon.lexicon import load_lexicon
from ..pipeline.component import get_frame_component
from ..pipeline.loading import open_pipeline
from ..util.errors import ValencyError
from ..util.files import get_format_suffix
from ..util.outputs import OutputFile
from .comparison import Translations, compare_pipelines, read_reference
from .report import format_report, format_review_report
from .review_scores import score_review


@dataclass
class EvaluationJob:
    gold: Sequence[Path]
    pipelines: Sequence[str]
    lang: str | None = None
    encoding: str = "utf-8"
    translations: Path | None = None
    translation_pipeline: str | None = None
    table: Path | None = None
    joint: bool = True
    shuffle: bool = False
    nouns: bool = False

    def print_report(self, output: Path | None, overwrite: bool, as_json: bool) -> None:
        read = [
            *self.gold,
            *self.pipelines,
            self.translations,
            self.translation_pipeline,
            self.table,
        ]
        file = output and OutputFile(output, [Path(item) for item in read if item], overwrite)
        is_review = any(get_format_suffix(path) in review.SUFFIXES for path in self.gold)
        report = self.compute_review_report() if is_review else self.compute_report()
        figures = json.dumps(report, indent=2, ensure_ascii=False) + "\n"
        if file:
            file.write([figures.encode()])
        print(
            figures if as_json else (format_review_report if is_review else format_report)(report),
            end="",
        )

    def compute_review_report(self) -> dict[str, Any]:
        reviews = [review.read_review(path, self.encoding) for path in self.gold]
        langs = sorted({sentence.lang for each in reviews for sentence in each.sentences})
        if (lang := self.lang or (langs[0] if len(langs) == 1 else None)) not in langs:
            raise ValencyError(
                f"The reviewed verbs are in {' and '.join(langs)}. Name one with -l."
            )
        sentences = [s for each in reviews for s in each.sentences if s.lang == lang]
        systems = {}
        for name in self.pipelines:
            nlp = open_pipeline(None if name == "bundled" else name, lang)
            systems[name] = score_review(
                nlp, load_lexicon(get_frame_component(nlp).files), sentences
            )
        bias = next((each.bias for each in reviews if each.bias), None)
        return {"lang": lang, "verbs": len(sentences), "bias": bias, "systems": systems}

    def compute_report(self) -> dict[str, Any]:
        sentences, translated = read_reference(self.gold, self.lang, self.encoding), None
        if self.translations:
            others = read_reference([self.translations], None, self.encoding)
            nlp = open_pipeline(self.translation_pipeline, others[0].lang)
            translated = Translations(others, nlp, self.table, self.joint, self.shuffle)
        nlps = {
            name: open_pipeline(None if name == "bundled" else name, sentences[0].lang, self.nouns)
            for name in self.pipelines
        }
        return compare_pipelines(sentences, nlps, translated)
