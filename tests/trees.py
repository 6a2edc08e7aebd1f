"""Made-up sentences with Universal Dependencies trees.

A word is `form lemma UPOS XPOS head relation features`, with `+` between the features.
"""

ENGLISH = [
    """Anna Anna PROPN NNP 4 nsubj _ | has have AUX VBZ 4 aux Mood=Ind+Tense=Pres+VerbForm=Fin
    | been be AUX VBN 4 aux Tense=Past+VerbForm=Part
    | running run VERB VBG 0 root Tense=Pres+VerbForm=Part | to to ADP IN 6 case _
    | rivers river NOUN NNS 4 obl _""",
    """Notes note NOUN NNS 4 nsubj:pass _ | would would AUX MD 4 aux VerbForm=Fin
    | be be AUX VB 4 aux:pass VerbForm=Inf
    | left leave VERB VBN 0 root Tense=Past+VerbForm=Part+Voice=Pass | and and CCONJ CC 6 cc _
    | feared fear VERB VBN 4 conj Tense=Past+VerbForm=Part+Voice=Pass""",
    """Ben Ben PROPN NNP 3 nmod:poss _ | 's 's PART POS 1 case _ | run run NOUN NN 5 nsubj _
    | will will AUX MD 5 aux VerbForm=Fin | lead lead VERB VB 0 root VerbForm=Inf
    | because because ADP IN 8 case _ | of of ADP IN 6 fixed _ | storms storm NOUN NNS 5 obl _""",
    """Run run VERB VB 0 root Mood=Imp+VerbForm=Fin | , , PUNCT , 3 punct _
    | Tom Tom PROPN NNP 1 vocative _ | if if SCONJ IN 7 mark _ | it it PRON PRP 7 nsubj _
    | is be AUX VBZ 7 cop Mood=Ind+Tense=Pres+VerbForm=Fin | late late ADJ JJ 1 advcl _""",
]
_PAST = "Tense=Past+VerbForm=Part+Voice=Act"
_PRESENT = "Mood=Ind+Number=Sing+Tense=Pres+VerbForm=Fin"
CZECH = [
    f"""Opustila opustit VERB Vp 0 root Aspect=Perf+Gender=Fem+Number=Sing+{_PAST}
    | jsem být AUX VB 1 aux Person=1+{_PRESENT} | město město NOUN NN 1 obj Case=Acc
    | ve v ADP RV 5 case _ | středu středa NOUN NN 1 obl Case=Acc""",
    f"""Škola škola NOUN NN 3 nsubj:pass Case=Nom | se se PRON P7 3 expl:pass _
    | vede vést VERB VB 0 root Aspect=Imp+Person=3+{_PRESENT}""",
    f"""Musíš muset VERB VB 0 root Person=2+{_PRESENT} | běžet běžet VERB Vf 1 xcomp VerbForm=Inf
    | k k ADP RR 4 case _ | řece řeka NOUN NN 2 obl Case=Dat""",
    f"""Pekař pekař NOUN NN 3 nsubj Case=Nom | by být AUX Vc 3 aux Mood=Cnd+VerbForm=Fin
    | nechal nechat VERB Vp 0 root Gender=Masc+Number=Sing+{_PAST}
    | pět pět NUM Cn 5 nummod:gov Case=Acc | vzkazů vzkaz NOUN NN 3 obj Case=Gen""",
    f"Běží běžet VERB VB 0 root Person=3+{_PRESENT}",
]


def format_conllu(trees):
    lines = []
    for number, tree in enumerate(trees, 1):
        lines.append(f"# sent_id = tree-{number}")
        for index, word in enumerate(tree.split("|"), 1):
            form, lemma, pos, tag, head, relation, features = word.split()
            cells = index, form, lemma, pos, tag, features.replace("+", "|"), head, relation
            lines.append("\t".join([*map(str, cells), "_", "_"]))
        lines.append("")
    return "\n".join([*lines, ""])
