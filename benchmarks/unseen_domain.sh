#!/usr/bin/env bash
# Czech frames in a domain that the model has not seen: speech is left out, and then scored.
# It trains a new `fast` model with no teacher, since the released ones learnt from speech.
#
#     bash benchmarks/unseen_domain.sh DATA EPOCHS
set -euo pipefail
data=$1
spacy-valency convert "$data/umr/czech-pdt.tar.xz" corpus/news --lang cs --job unseen
spacy-valency convert "$data/umr/czech-pdtsc.tar.xz" corpus/speech --lang cs --job unseen
spacy-valency train configs/fast.cfg corpus/main corpus/news --lang cs --lexicon "$data/lexicon" \
    --set "training.epochs=$2" --output training/no-speech --job unseen
spacy-valency evaluate corpus/speech/cs/dev -p training/no-speech
