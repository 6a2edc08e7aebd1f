"""Czech: Prague positional tags and lemmas, and PDT-Vallex."""

import re

from .conventions import Conventions

_LEMMA_TAIL = re.compile(r"(?<=.)(-\d+)?([_`].*)?$")
_PARTS_OF_SPEECH = {
    "N": "NOUN", "A": "ADJ", "P": "PRON", "C": "NUM", "V": "VERB", "D": "ADV", "R": "ADP",
    "J": "CCONJ", "T": "PART", "I": "INTJ", "Z": "PUNCT",
}  # fmt: skip
_MODALS = frozenset(["moci", "moct", "muset", "smět", "chtít", "hodlat", "umět"])
_MODAL_STEMS = {
    "mus": "muset", "m[ůuo][žzhc]": "moci", "ch[ct]": "chtít", "sm[ěíie]": "smět", "um": "umět",
    "hodl": "hodlat", "m[áaěeíi]": "mít", "d[áa]": "dát", "dov[eé]": "dovést",
}  # fmt: skip
_TITLES = """
    bc bca mgr mga ing arch mudr mddr mvdr judr phdr rndr paeddr pharmdr thdr thlic rsdr dr doc
    prof akad mons sv pí sl gen genmjr genpor plk pplk mjr kpt npor ppor por prap nprap pprap rtm
    rtn nstržm stržm voj
"""
_PREPOSITIONS = (
    "bez do k ke kvůli mezi na nad o od po pod podle pro proti před při s se u v ve z za ze"
)
_VERB_FORMS = {"f": "Inf", "e": "Conv", "m": "Conv"}
_CASES = dict(zip("1234567", ["Nom", "Gen", "Dat", "Acc", "Voc", "Loc", "Ins"]))
_SOMETHING = "něco něčeho něčemu něco něco něčem něčím".split()
_SOMEONE = "někdo někoho někomu někoho někdo někom někým".split()
_ADVERBS = {
    "LOC": "někde", "DIR1": "odněkud", "DIR2": "někudy", "DIR3": "někam", "TWHEN": "někdy",
    "TOWH": "na kdy", "TFRWH": "z kdy", "THL": "jak dlouho", "TFHL": "na jak dlouho",
    "EXT": "kolik",
}  # fmt: skip
_GENDERS = dict(zip("MYIFQTNH", ["Masc"] * 3 + ["Fem"] * 3 + ["Neut", "Fem"]))
_NUMBERS = {"S": "Sing", "W": "Sing", "P": "Plur"}
_SUBJECT_PRONOUNS = {
    "1Sing": "já", "2Sing": "ty", "3Sing": "on/ona", "3SingMasc": "on", "3SingFem": "ona",
    "3SingNeut": "ono", "1Plur": "my", "2Plur": "vy", "3Plur": "oni", "3PlurFem": "ony",
    "3PlurNeut": "ona",
}  # fmt: skip
_PERSONAL_FUNCTORS = ("ADDR", "BEN")


def strip_lemma_suffix(lemma: str) -> str:
    """Return `se` for `se_^(zvr._zájmeno/částice)`, and `stát` for `stát-2`."""
    return _LEMMA_TAIL.sub("", lemma, count=1)


def read_positional_tag(tag: str) -> tuple[str, str]:
    pos = "SCONJ" if tag.startswith("J,") else _PARTS_OF_SPEECH.get(tag[:1], "X")
    if pos == "VERB":
        return pos, f"VerbForm={_VERB_FORMS.get(tag[1:2], 'Fin')}"
    return pos, f"Case={_CASES[tag[4]]}" if tag[4:5] in _CASES else ""


def read_agreement(tag: str) -> dict[str, str]:
    """Return the universal features of a verb's or a conditional conjunction's positional tag."""
    if len(tag) < 8 or not (tag.startswith("V") or tag[7] in "123"):
        return {}
    features = {
        "Gender": _GENDERS.get(tag[2], ""),
        "Number": _NUMBERS.get(tag[3], ""),
        "Person": tag[7] * (tag[7] in "123"),
        "VerbForm": "Part" if tag[1] in "pqs" else _VERB_FORMS.get(tag[1], "Fin"),
        "Tense": "Past" * (tag[1] in "pq"),
        "Voice": "Pass" if tag[1] == "s" else "Act",
    }
    return {name: value for name, value in features.items() if value}


def simplify_tag(tag: str) -> str:
    """Return the part of speech, number and case of a positional tag."""
    return tag[:2] + tag[3:5]


def describe_slot(functor: str, form: str) -> str:
    """Return a slot in dictionary style: `od někoho` for an ORIG of the form `od+2`."""
    if match := re.match(r"(?:(\w+)\+)?:?([1-7])(\[\{jako)?", form):
        preposition, case = "jako" if match[3] else match[1] or "", int(match[2])
        if functor == "ACT" and case == 1:
            return ""
        is_person = functor in _PERSONAL_FUNCTORS or form == "od+2" or form.strip(":") == "3"
        return f"{preposition} {(_SOMEONE if is_person else _SOMETHING)[case - 1]}".strip()
    if match := re.match(r"↓([^\W\d]{2,})", form):
        return f"{match[1]}…"
    if form == ".f":
        return "něco dělat"
    if functor == "ACT":
        return ""
    return _ADVERBS.get(functor, "nějak" if form in ("*", "=") else "něco")


CONVENTIONS = Conventions(
    language_codes=("ces", "cze", "cz", "czech"),
    alphabet="abcdefghijklmnopqrstuvwxyzáčďéěíňóřšťúůýž",
    titles=frozenset(_TITLES.split()),
    continuing_words=frozenset("a ale nebo že v ve k ke z ze na od při pro".split()),
    prepositions=frozenset(_PREPOSITIONS.split()),
    approximate_quantity=r"(?:přes|pod|nad|mezi) \d",
    list_conjunctions=frozenset("a i nebo anebo či ani ale nýbrž tak také též atd apod".split()),
    modal_lemmas={rf"(?:ne)?(?:{stem})\w*": lemma for stem, lemma in _MODAL_STEMS.items()},
    modals=_MODALS,
    semi_modals=frozenset(["mít", "dát", "dovést"]),
    negative_prefix="ne",
    contrastive_conjunctions=frozenset(["ale", "nýbrž"]),
    auxiliaries=frozenset(["být", "by", "bývat"]),
    governs_infinitive=_MODALS | {"mít", "být", "dovést"},
    governs_participle={"být": ("Vs",)},
    clitics=frozenset(["li", "liž"]),
    passive_tags=("Vs",),
    subject_pronouns=_SUBJECT_PRONOUNS,
    read_agreement=read_agreement,
    annotated_noun_endings=("ní", "tí"),
    function_word_tags=("R", "J,"),
    possessive_tags=("AU", "PS", "P8", "P1"),
    has_cases=True,
    participle_tags=("Vs",),
    marker_forms={"ses": "se", "sis": "si"},
    lexicon_files=(
        "pdt*vallex*.xml",
        "vallex.xml",
        "vallex[0-9]*.xml",
        "pdtvallex_umr_mapping.txt",
        "frames_czech_chars.json",
        # An earlier edition than the tables.
        "vallex_cz.xml",
    ),
    url_lemma_separator=" ",
    frame_url="https://lindat.mff.cuni.cz/services/PDT-Vallex/PDT-Vallex.html?verb={lemma}#{id}",
    describe_slot=describe_slot,
    normalize_lemma=strip_lemma_suffix,
    read_tag=read_positional_tag,
    simplify_tag=simplify_tag,
)
