"""Write English text for a teacher model to label, by letting GPT-2 continue prompts.

    python scripts/generate_text.py prompts.txt generated.txt

`prompts.txt` has one training sentence a line. This wants a GPU.
"""

import argparse
import random
import re
from pathlib import Path

import torch
from tqdm import trange
from transformers import AutoModelForCausalLM, AutoTokenizer

PROMPT_PIECES, NEW_PIECES = 20, 100
# The last sentence of a continuation is nearly always cut short.
COMPLETE_SENTENCES = re.compile(r"(?s).*[.?!][\"']?(?=\s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompts", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--model", default="openai-community/gpt2")
    parser.add_argument("--batches", type=int, default=32)
    parser.add_argument("--batch-size", type=int, default=2500)
    options = parser.parse_args()

    random.seed(0)
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(options.model)
    model = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.bfloat16).to(device)
    encoded = tokenizer(options.prompts.read_text("utf-8").splitlines())["input_ids"]
    prompts = [ids[-PROMPT_PIECES:] for ids in encoded if len(ids) >= PROMPT_PIECES]
    with options.output.open("x", encoding="utf-8") as output, torch.no_grad():
        for _ in trange(options.batches, disable=None):
            pieces = torch.tensor(random.choices(prompts, k=options.batch_size), device=device)
            cache, written = None, []
            for _ in range(NEW_PIECES):
                step = model(pieces, past_key_values=cache, logits_to_keep=1)
                logits, choices = step.logits[:, -1].topk(200)
                pieces = choices.gather(1, logits.float().softmax(1).multinomial(1))
                cache = step.past_key_values
                written.append(pieces)
            for text in tokenizer.batch_decode(torch.cat(written, 1).tolist()):
                if match := COMPLETE_SENTENCES.match(text.replace(tokenizer.eos_token, "\n\n")):
                    output.write(match[0].strip() + "\n\n")
            output.flush()


if __name__ == "__main__":
    main()
