"""Write the sample corpus: made-up English and Czech sentences with made-up frame IDs, as Treex.

python scripts/build_sample.py assets/sample
"""

import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from lxml import etree
from lxml.builder import ElementMaker

PML = "http://ufal.mff.cuni.cz/pdt/pml/"
E = ElementMaker(namespace=PML, nsmap={None: PML})

SUBJECTS = [
    ("teacher", "učitel"),
    ("baker", "pekař"),
    ("driver", "řidič"),
    ("neighbour", "soused"),
    ("painter", "malíř"),
]
# English past/participle/lemma, Czech past/lemma, the dependent's functor, its English and Czech
# preposition and Czech case, and nouns as English/Czech form/Czech lemma.
SENSES = [
    ("ran/run/run", "vedl/vést", "PAT", "//4", "shop/obchod/obchod school/školu/škola"),
    ("ran/run/run", "běžel/běžet", "DIR3", "to/k/3", "river/řece/řeka gate/bráně/brána"),
    ("led/led/lead", "vedl/vést", "DIR3", "to/k/3", "bridge/mostu/most forest/lesu/les"),
    ("left/left/leave", "opustil/opustit", "DIR1", "//4", "town/město/město house/dům/dům"),
    ("left/left/leave", "nechal/nechat", "PAT", "//4", "key/klíč/klíč note/vzkaz/vzkaz"),
    ("gave/given/give_up", "vzdal/vzdát_se", "PAT", "//2", "plan/plánu/plán prize/ceny/cena"),
    (
        "put/put/put_off",
        "odložil/odložit",
        "PAT",
        "//4",
        "trip/výlet/výlet visit/návštěvu/návštěva",
    ),
    ("feared/feared/fear", "bál/bát_se", "PAT", "//2", "storm/bouře/bouře dog/psa/pes"),
]


@dataclass(eq=False)
class Word:
    form: str
    lemma: str
    tag: str
    afun: str
    head: Word | None = None
    functor: str = ""
    deep_head: Word | None = None
    deep_lemma: str = ""
    frame: str = ""
    aligned: Word | None = None


def make_sentence_pair(subject: int, sense: int, noun: int, perfect: bool) -> list[list[Word]]:
    english, czech, functor, shape, nouns = SENSES[sense]
    (past, participle, lemma), (cs_past, cs_lemma) = english.split("/"), czech.split("/")
    *prepositions, case = shape.split("/")
    thing, cs_thing, cs_thing_lemma = nouns.split()[noun].split("/")
    verbs = [
        Word(
            participle if perfect else past,
            "",
            "VBN" if perfect else "VBD",
            "Pred",
            deep_lemma=lemma,
        ),
        Word(cs_past, "", "VpYS---XR-AA---", "Pred", deep_lemma=cs_lemma),
    ]
    nominal = [
        ("NN", "NN", thing, thing),
        ("NNMS1-----A----", f"NNXS{case}-----A----", cs_thing, cs_thing_lemma),
    ]
    parallel_sentences, content = [], []
    for is_czech, (verb, preposition, name) in enumerate(
        zip(verbs, prepositions, SUBJECTS[subject])
    ):
        verb.lemma, _, marker = verb.deep_lemma.partition("_")
        verb.functor, verb.frame = "PRED", f"sample-{verb.lemma}-{functor.lower()}"
        subject_tag, tag, form, noun_lemma = nominal[is_czech]
        actor = Word(name, name, subject_tag, "Sb", verb, "ACT", verb)
        link = Word(preposition, preposition, "RR--3----------" if is_czech else "TO", "AuxP", verb)
        other = Word(
            form,
            noun_lemma,
            tag,
            "Adv" if preposition else "Obj",
            link if preposition else verb,
            functor,
            verb,
        )
        if is_czech:
            reflexive = Word(marker, marker, "P7-X4----------", "AuxT", verb)
            words = [actor, reflexive, verb, link, other, Word(".", ".", "Z:-------------", "AuxK")]
        else:
            articles = [Word("the", "the", "DT", "AuxA", head) for head in (actor, other)]
            has = Word("has" * perfect, "have", "VBZ", "AuxV", verb)
            particle, rest = [Word(marker, marker, "RP", "AuxV", verb)], [link, articles[1], other]
            after = rest + particle if noun else particle + rest
            words = [articles[0], actor, has, verb, *after, Word(".", ".", ".", "AuxG", verb)]
        words[0].form = words[0].form.capitalize()
        parallel_sentences.append([word for word in words if word.form])
        content.append([actor, verb, other])
    for word, translation in zip(*content):
        word.aligned = translation
    return parallel_sentences


def format_bundle(number: int, parallel_sentences: list[list[Word]]) -> etree._Element:
    ids = {
        w: f"s{number}-{n}-{i}"
        for n, words in enumerate(parallel_sentences)
        for i, w in enumerate(words)
    }

    def format_surface_tree(words: list[Word], head: Word | None) -> list[etree._Element]:
        nodes = []
        for order, word in enumerate(words, 1):
            if word.head is head:
                fields = {
                    "form": word.form,
                    "lemma": word.lemma,
                    "tag": word.tag,
                    "afun": word.afun,
                    "ord": str(order),
                }
                node = E.LM(
                    *(E(*item) for item in fields.items()),
                    *format_surface_tree(words, word),
                    id=ids[word],
                )
                if order == len(words) - 1:
                    node.append(E.no_space_after("1"))
                if word.aligned:
                    node.append(
                        E.alignment(E("counterpart.rf", ids[word.aligned]), E.type("int.gdfa"))
                    )
                nodes.append(node)
        return [E.children(*nodes)] if nodes else []

    def format_deep_tree(words: list[Word], head: Word | None) -> list[etree._Element]:
        nodes = [
            E.LM(
                E.t_lemma(word.deep_lemma or word.lemma),
                E.functor(word.functor),
                E.a(E("lex.rf", ids[word])),
                *([E("val_frame.rf", word.frame)] if word.frame else []),
                *format_deep_tree(words, word),
            )
            for word in words
            if word.functor and word.deep_head is head
        ]
        return [E.children(*nodes)] if nodes else []

    zones = (
        E.zone(
            E.trees(
                E.a_tree(*format_surface_tree(words, None)),
                E.t_tree(*format_deep_tree(words, None)),
            ),
            language=lang,
        )
        for lang, words in zip(["en", "cs"], parallel_sentences)
    )
    bundled = E.LM(E.zones(*zones))
    bundled.tail = "\n"
    return bundled


def main(directory: Path) -> None:
    sets: dict[str, list[etree._Element]] = {"train": [], "dev": [], "test": []}
    for number, choice in enumerate(product(range(len(SUBJECTS)), range(len(SENSES)), range(2))):
        subject, sense, noun = choice
        name = {0: "dev", 1: "test"}.get((subject + sense + 3 * noun) % 7, "train")
        sets[name].append(
            format_bundle(number, make_sentence_pair(*choice, perfect=number % 3 == 0))
        )
    directory.mkdir(parents=True, exist_ok=True)
    for name, bundles in sets.items():
        document = E.treex_document(E.bundles(*bundles))
        (directory / f"{name}.treex").write_bytes(etree.tostring(document, encoding="utf-8"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
