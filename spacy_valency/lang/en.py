"""English: Penn Treebank spellings and tags, and EngVallex."""

import re
from collections.abc import Sequence

from .conventions import Conventions

_PARTS_OF_SPEECH = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV",
    "WRB": "ADV", "PRP$": "DET", "WP$": "DET", "PRP": "PRON", "WP": "PRON", "WDT": "PRON",
    "EX": "PRON", "DT": "DET", "PDT": "DET", "IN": "ADP", "CC": "CCONJ", "CD": "NUM",
    "TO": "PART", "RP": "PART", "POS": "PART", "UH": "INTJ", "$": "SYM", "#": "SYM",
    "SYM": "SYM", "FW": "X", "LS": "X",
}  # fmt: skip
_FEATURES = {
    "VB": "VerbForm=Inf",
    "VBG": "VerbForm=Ger",
    "VBN": "VerbForm=Part",
    "VBD": "VerbForm=Fin",
    "VBP": "VerbForm=Fin",
    "VBZ": "VerbForm=Fin",
    "MD": "VerbForm=Fin",
}


def read_penn_tag(tag: str) -> tuple[str, str]:
    pos = next((pos for start, pos in _PARTS_OF_SPEECH.items() if tag.startswith(start)), "PUNCT")
    return pos, _FEATURES.get(tag, "")


_TITLES = """
    mr mrs ms mx messrs mme mlle dr drs prof Rev Revd Fr Br Sr Msgr Hon Rt St Pres Gov Sen Sens Rep
    Reps Amb Atty Supt Insp Det Ofc Asst Assoc sgt cpl pvt pfc spc lt lieut capt cpt cmdr cdr Maj
    Col Brig Gen Adm Ens Cllr Ald
"""

_PREPOSITIONS = """
    about after against among as at before behind between by during for from in into like of on
    onto over through to toward towards under with within without
"""

_NUMERALS = r"""
    half one two three four five six seven eight nine ten eleven twelve \w+teen twenty thirty forty
    fifty sixty seventy eighty ninety a\s(?:third|quarter|dozen|hundred|thousand|million|billion)
"""

_INVARIANT_VERBS = """
    beat bet bid broadcast burst cast cost cut fit forecast hit hurt let put quit read rid set shed
    shut slit split spread thrust upset
"""

_SLOT_WORDS = {
    "ACT": "", "PAT": "something", "ADDR": "to someone", "ORIG": "from something",
    "EFF": "as something", "BEN": "for someone", "LOC": "in some place", "DIR1": "from somewhere",
    "DIR2": "by some path", "DIR3": "somewhere", "MANN": "somehow", "MEANS": "by something",
    "ACMP": "with something", "EXT": "some amount", "DIFF": "by some amount", "TWHEN": "sometime",
    "THL": "for some time", "TFHL": "for some time", "TOWH": "to some time",
    "TFRWH": "from some time", "TTILL": "until some time", "CAUS": "because of something",
    "AIM": "for some purpose", "INTT": "to do something", "REG": "in some respect",
    "CPR": "like something", "COMPL": "in some state", "CRIT": "according to something",
    "SUBS": "instead of something", "RESL": "with some result",
}  # fmt: skip
_FORM_WORDS = {
    "to+inf": "to do something", "inf": "do something", "ving": "doing something",
    "that+v": "that…", "a": "+ complement",
}  # fmt: skip


def describe_slot(functor: str, form: str) -> str:
    """Return a slot in dictionary style: `for something` for a PAT of the form `for[objpp]`."""
    if functor == "ACT":
        return ""
    if form in _FORM_WORDS:
        return _FORM_WORDS[form]
    pronoun = "someone" if functor in ("ADDR", "BEN") else "something"
    preposition = re.split(r"\W", form.lstrip("{"))[0]
    if preposition in _PREPOSITIONS.split():
        return f"{preposition} {pronoun}"
    return pronoun if form.startswith("obj") else _SLOT_WORDS.get(functor, "somehow")


def find_form(phrase: Sequence[tuple[str, str]], head: int) -> str:
    """Return an argument's form in EngVallex's notation, from its words' forms and tags."""
    (first, _), tag = phrase[0], phrase[head][1]
    before = [form.lower() for form, _ in phrase[:head]]
    if tag == "VB" and "to" in before[-2:]:
        return "to+inf"
    if head and first.lower() in _PREPOSITIONS.split():
        return f"{first.lower()}[objpp]"
    if tag.startswith("VB"):
        return "that+v" if head else {"VB": "inf", "VBG": "ving"}.get(tag, "a")
    return "a" if tag.startswith("JJ") else "obj1"


def describe_intransitive(lemma: str) -> str:
    """Return `something dries up` for `dry up`."""
    base, space, particle = lemma.partition(" ")
    if base in ("be", "have"):
        verb = "is" if base == "be" else "has"
    elif re.search(r"[^aeiou]y$", base):
        verb = f"{base[:-1]}ies"
    else:
        verb = base + ("es" if re.search(r"([sxz]|[cs]h|[^o]o)$", base) else "s")
    return f"something {verb}{space}{particle}"


CONVENTIONS = Conventions(
    language_codes=("eng", "english"),
    alphabet="abcdefghijklmnopqrstuvwxyz",
    titles=frozenset(_TITLES.split()),
    continuing_words=frozenset("a an the and or but of to for with from than that".split()),
    prepositions=frozenset(_PREPOSITIONS.split()),
    compound_prepositions=(
        "according to", "because of", "due to", "instead of", "out of", "such as", "ahead of",
        "thanks to", "prior to", "along with", "together with",
    ),
    approximate_quantity=(
        rf"(?:about|over|under|between) (?:[\d$€£]|(?:{'|'.join(_NUMERALS.split())})\b)"
        r"|at (?:least|most)\b|as (?:many|much|few|little) as\b"
    ),
    list_conjunctions=frozenset(["and", "or", "nor", "&", "but", "plus", "well", "then", "etc"]),
    negative_quantifiers=frozenset(["nobody", "nothing", "none", "neither", "no"]),
    negative_participant=(
        r"(?:nobody|nothing|none|neither|no ?- ?one)\b(?! (?:but|less|more|short|other|except)\b)"
        r"|no (?!(?:less|more|fewer|longer|later|sooner)\b)\w"
    ),
    modal_lemmas={
        "wo|'ll": "will", "ca": "can", "sha": "shall", "'d": "would",
        "ha(?:ve|s|d|ving)|'ve|got": "have to", "needs|needed": "need",
    },
    periphrastic_modals={
        r"(?:ha(?:ve|s|d|ving)|got) to\b": "have to", r"going to\b|gon na\b": "be going to",
    },
    surface_forms={
        "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]",
        "``": '"', "''": '"', "`": "'", "\\/": "/", "\\*": "*",
    },
    modals=frozenset(
        ["can", "could", "may", "might", "must", "shall", "should", "will", "would", "ought"]
    ),
    semi_modals=frozenset(["have to", "get to", "need", "'d", "'ll"]),
    negations=frozenset(["not", "n't", "never"]),
    negative_adverbs=frozenset(["never", "no longer"]),
    negation_blockers=frozenset(["only"]),
    disjunctions=frozenset(["or", "nor"]),
    additive_conjunctions=frozenset(["and", "&"]),
    contrastive_conjunctions=frozenset(["but", "instead", "rather", ";"]),
    invariant_verbs=frozenset(_INVARIANT_VERBS.split()),
    plural_auxiliaries=frozenset(["do", "have", "are", "am", "'ve", "'re", "'m"]),
    contraction_endings=("s", "m", "re", "ve", "ll", "d"),
    auxiliaries=frozenset(["be", "have", "do", "get"]),
    modal_tags=("MD",),
    governs_infinitive=frozenset(["have to", "do"]),
    governs_participle={"be": ("VBN", "VBG"), "have": ("VBN",)},
    passive_tags=("VBN",),
    function_word_tags=("IN", "TO"),
    possessive_tags=("POS", "PRP$", "WP$"),
    perfect_auxiliary="have",
    future_auxiliaries=frozenset(["will", "shall"]),
    conditional_auxiliaries=frozenset(["would"]),
    lexicon_files=("engvallex*.xml", "vallex_en.xml", "engvallex-frames.tsv"),
    find_form=find_form,
    describe_slot=describe_slot,
    describe_intransitive=describe_intransitive,
    frame_url="https://lindat.mff.cuni.cz/services/EngVallex20/EngVallex20.html?verb={lemma}#{id}",
    read_tag=read_penn_tag,
)  # fmt: skip
