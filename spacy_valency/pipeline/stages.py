"""A pipeline in three stages, for callers that have more to tell the model than the text."""

from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from .component import get_frame_component


class Stages:
    """Docs that an error handler drops are missing from the results, which go by index."""

    def __init__(self, nlp: Language) -> None:
        self.nlp, self.component = nlp, get_frame_component(nlp)
        index = nlp.pipe_names.index(self.component.name)
        self._before, self._after = nlp.pipe_names[:index], nlp.pipe_names[index + 1 :]

    def run_preceding(self, texts: Sequence[str | Doc]) -> dict[int, Doc]:
        """Tokenize `texts`, run the components before ours, and return the Docs by index."""
        if not self._before:
            return {
                n: t if isinstance(t, Doc) else self.nlp.make_doc(t) for n, t in enumerate(texts)
            }
        return self._run_components(enumerate(texts), self._before)

    def run_following(self, docs: dict[int, Doc]) -> dict[int, Doc]:
        return self._run_components(docs.items(), self._after) if self._after else docs

    def _run_components(
        self, texts: Iterable[tuple[int, str | Doc]], names: list[str]
    ) -> dict[int, Doc]:
        others = [name for name in self.nlp.pipe_names if name not in names]
        docs = self.nlp.pipe(((text, n) for n, text in texts), as_tuples=True, disable=others)
        return {n: doc for doc, n in docs}
