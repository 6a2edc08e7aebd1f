"""Write the WSJ text with PropBank rolesets as its frames, in CoNLL-U, to train on another lexicon.

    python scripts/propbank_corpus.py corpus/main POINTERS OUTPUT_FOLDER

Only the sentences that PropBank covers are kept. Section 20 is dev and section 21 test. A verb
that no roleset joins keeps its lemma and has no frame.
"""

import sys
from collections import defaultdict
from pathlib import Path

from spacy_valency.corpus.gold import read_set
from spacy_valency.corpus.propbank import join_rolesets, read_pointers
from spacy_valency.util.outputs import OutputFile


def main(corpus: Path, source: Path, output: Path) -> None:
    pointers, lines = read_pointers(source), defaultdict(list)
    for sentence in read_set(corpus, "en", "train"):
        rolesets = {verb.token: name for verb, name in join_rolesets([sentence], pointers)}
        if not rolesets:
            continue
        misc = {verb.token: f"FrameLemma={verb.lemma}" for verb in sentence.verbs}
        misc |= {
            i: f"Frame={name}|FrameLemma={name.rpartition('.')[0]}" for i, name in rolesets.items()
        }
        split_lines = lines[{"wsj_20": "dev", "wsj_21": "test"}.get(sentence.id[:6], "train")]
        for i, (form, word) in enumerate(zip(sentence.forms, sentence.words)):
            glued = sentence.text[word.end : word.end + 1].strip()
            items = "|".join(filter(None, [misc.get(i), glued and "SpaceAfter=No"])) or "_"
            split_lines.append(f"{i + 1}\t{form}\t_\t_\t{word.tag}\t_\t_\t_\t_\t{items}\n")
        split_lines.append("\n")
    files = {name: OutputFile(output / f"{name}.conllu") for name in lines}
    for name, split_lines in lines.items():
        files[name].write(line.encode() for line in split_lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
