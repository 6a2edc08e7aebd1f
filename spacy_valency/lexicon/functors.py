"""What the Prague functors and PropBank's numbered roles mean."""

_LISTED = """
ACT | actor | The first participant: who does it, or what it happens to. *Marta* bakes.
PAT | patient | The second participant: what is affected, made, felt or said. She sold *the car*.
ADDR | addressee | Who receives something, or is spoken to. She sold it *to Tom*.
ORIG | origin | Whom it is got from, or what it is made of. We bought it *from a farmer*.
EFF | effect | The result, the price, or what is said of the patient. They made her *captain*.
CPHR | noun of a light verb | The noun that carries the meaning of its verb. He took *a decision*.
DPHR | part of an idiom | A fixed word of an idiom. They took it for *granted*.
TWHEN | when | The time. We left *at noon*.
TSIN | since when | The start. It has rained *since May*.
TTILL | until when | The end. We waited *until dark*.
TFRWH | from when | The time that something is moved from. It was put off *from Monday*.
TOWH | to when | The time that something is moved to. It was put off *to Friday*.
THL | how long | The duration. She slept *for an hour*.
TFHL | for how long | The intended duration. He came *for a week*.
THO | how often | The frequency. It rang *twice*.
TPAR | during what | What goes on at the same time. He read *during lunch*.
LOC | where | The place. They met *in Brno*.
DIR1 | from where | Where a movement starts. It fell *off the shelf*.
DIR2 | which way | The path. We walked *through the wood*.
DIR3 | where to | Where a movement ends. Put it *on the table*.
MANN | manner | How it is done. She spoke *softly*.
MEANS | means | The tool or method. He cut it *with a knife*.
ACMP | accompaniment | Who or what is there too, or is missing. She came *with her dog*.
CPR | comparison | What it is compared with. He eats *like a horse*.
CRIT | criterion | The rule or source that is followed. We acted *according to plan*.
DIFF | difference | By how much. Rents rose *by a tenth*.
EXT | extent | The degree or amount. It helped *a lot*.
REG | regard | In what respect. They differ *in size*.
RESL | result | A side effect. It froze *so that the pipes burst*.
RESTR | exception | What is left out. All came *except Eva*.
AIM | purpose | What it is done for. He saves *to buy a boat*.
INTT | intent | What someone goes somewhere to do. She went *shopping*.
CAUS | cause | Why it happens. We stayed in *because of the rain*.
COND | condition | In what case. Call me *if it hurts*.
CNCS | concession | In spite of what. We swam *despite the cold*.
CONTRD | contrast | What it is set against. *While she works*, he sleeps.
BEN | beneficiary | Who gains or loses by it. He cooked *for us*.
SUBS | substitute | Who or what is replaced. She spoke *instead of him*.
HER | inheritance | Whom something is taken over from. He is named *after his uncle*.
COMPL | complement | The state of a participant meanwhile. She came home *tired*.
RHEM | focusing word | A word that denies or singles out. He *only* nodded.
MOD | likelihood | How sure the speaker is. It will *probably* snow.
ATT | attitude | The speaker's view of it. *Luckily*, nobody fell.
PREC | link | A word that ties the sentence to the one before. *However*, we stayed.
INTF | empty subject | A word that stands where the subject would. *It* is a pity that he left.
PAR | aside | A remark in passing. She is, *I hear*, abroad.
PARTL | interjection | A word that stands outside the clause. *Well*, I tried.
VOCAT | address | Who is called. Come here, *Anna*.
RSTR | attribute | What describes a noun. An *old* house.
DESCR | added description | What describes a noun without narrowing it down. Eva, *who is ten*, won.
APP | belonging | Whose it is. *Her* coat.
AUTH | author | Who made it. A song *by Dylan*.
MAT | content | What an amount is of. A cup *of tea*.
ID | name | What a thing is called. The word *frame*.
NE | part of a name | A word inside a name. *New* York.
SM | unclassified | A dependent that the English treebank gives no other functor.
PRED | predicate | The main verb of a sentence.
ARG0 | agent | PropBank's role of who does or causes it.
ARG1 | theme | PropBank's role of what is affected or moves.
ARG2 | third role | Often the receiver, the tool or the attribute. Each roleset says which.
ARG3 | fourth role | Often the starting point or the price. Each roleset says which.
ARG4 | fifth role | Often the end point. Each roleset says which.
ARG5 | sixth role | Seldom used. Each roleset says what it means.
"""

# Each label's name, and its explanation with an example.
FUNCTORS = {
    label: (name, explanation)
    for label, name, explanation in (line.split(" | ") for line in _LISTED.strip().splitlines())
}
