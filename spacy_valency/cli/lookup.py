"""`spacy-valency lookup`."""

from typing import Annotated

from typer import Argument, Option

from .options import Lang, LexiconXml, Pipeline


def lookup(
    query: Annotated[
        list[str],
        Argument(metavar="NAME", help="As give up, gave, ev-w1469f1, stir.01, vec00035 or CPHR."),
    ],
    lang: Lang = None,
    pipeline: Pipeline = None,
    xml: LexiconXml = None,
    details: Annotated[bool, Option("--details", help="All the fields of every sense.")] = False,
    json: Annotated[bool, Option("--json", help="A JSON object for each frame.")] = False,
) -> None:
    """Describe a lemma's senses, a frame, a roleset, a class or a functor."""
    from ..query.entry_text import format_json_lines, format_lookup
    from ..query.lookup import look_up_name

    result = look_up_name(" ".join(query), pipeline, lang, xml)
    print(format_json_lines(result.entries) if json else format_lookup(result, details))
