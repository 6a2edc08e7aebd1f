"""`spacy-valency search`."""

from typing import Annotated

from typer import Option

from . import options


def search(
    inputs: options.TaggedFiles,
    lemmas: options.Lemmas = None,
    phrasal: options.Phrasal = False,
    frames: options.Frames = None,
    rolesets: options.Rolesets = None,
    classes: options.Classes = None,
    functors: options.Functors = None,
    roles: options.Roles = None,
    aligned_lemmas: Annotated[
        list[str] | None, Option("--aligned-lemma", help="Only verbs that this lemma translates.")
    ] = None,
    aligned_frames: Annotated[
        list[str] | None, Option("--aligned-frame", help="Only verbs that this frame translates.")
    ] = None,
    untranslated: Annotated[
        bool, Option("--untranslated", help="Only verbs that no verb, noun or modal translates.")
    ] = False,
    by: options.ByClass = None,
    features: options.Features = None,
    formemes: options.Formemes = None,
    lang: options.Lang = None,
    min_score: options.MinScore = 0.0,
    limit: options.Limit = None,
    output: options.RowFile = None,
    format: options.RowFormat = None,
    overwrite: options.Overwrite = False,
    pipeline: options.Pipeline = None,
    xml: options.LexiconXml = None,
) -> None:
    """Show a concordance of the verbs in tagged text."""
    from ..io.rows import RowOutput
    from ..query.hits import Query
    from ..query.result_writers import write_concordance

    query = Query.from_options(locals())
    write_concordance(query, inputs, limit, RowOutput(format, output, inputs, overwrite), bool(by))
