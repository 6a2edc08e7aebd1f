"""Time every feature through every interface, beside en_core_web_sm without NER.

    python benchmarks/speed.py corpus/main --trained training --source PCEDT_FOLDER

The corpus is a converted PCEDT. Its test set is the short input, and its training set the large.
It needs Linux.
"""

import argparse
import tempfile
from pathlib import Path

from speed_api import Api
from speed_commands import Commands
from threadpoolctl import threadpool_limits
from timing import LANGS, Peer, Sample, describe_processor

API = ("api", "fields", "models", "parallel", "start")
COMMANDS = ("writers", "readers", "queries", "pairs", "memory", "scale", "training")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--trained", type=Path, default=Path("training"))
    parser.add_argument("--source", type=Path, help="corpus files, to time convert")
    parser.add_argument("--only", nargs="+", choices=API + COMMANDS, default=API + COMMANDS)
    options = parser.parse_args()
    print(describe_processor())
    short, large = (
        {lang: Sample.read(options.corpus / lang / name) for lang in LANGS}
        for name in ("test", "train")
    )
    peer = Peer(large["en"])
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        api = Api(peer, short, large, options.trained)
        commands = Commands(peer, large, Path(scratch), options.source)
        for part in options.only:
            getattr(api if part in API else commands, part)()


if __name__ == "__main__":
    main()
