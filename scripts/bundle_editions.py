"""Bundle PDT-Vallex 4.5's IDs for the frames of the Czech lexicon, from ÚFAL's list of changes.

python scripts/bundle_editions.py vallex.changes
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

from spacy_valency import Lexicon
from spacy_valency.lexicon.editions import EDITIONS
from spacy_valency.util.files import read_table
from spacy_valency.util.outputs import write_atomically


def main(changes: Path) -> None:
    lexicon, old_ids = Lexicon.load("cs"), defaultdict(list)
    for _, (old, *new) in read_table(changes):
        if old in lexicon and new != ["delete"]:
            old_ids[new[0]].append(old)
    data = json.dumps(old_ids, sort_keys=True).encode()
    write_atomically(EDITIONS / "cs.json.gz", gzip.compress(data, mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
