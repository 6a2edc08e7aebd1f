"""Training examples in files, and several sets of them as one."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...util.outputs import replace_atomically
from .examples import UNKNOWN, Examples
from .relation_targets import Links

_SENTENCE_ARRAYS = ("is_gold_only", "is_model_labelled")


def save_examples(examples: Examples, path: Path) -> None:
    header = [examples.forms, examples.annotated, list(examples.rolesets.items())]
    arrays = {
        "header": np.frombuffer(json.dumps(header).encode(), "uint8"),
        "lengths": np.diff(examples.starts).astype("int16"),
        **{name: getattr(examples, name) for name in _SENTENCE_ARRAYS},
        **{f"tokens/{name}": column for name, column in examples.tokens.items()},
    }
    for name, links in examples.links.items():
        # Differences compress far better than token indices.
        sources, targets, labels = links.rows.T
        arrays[f"links/{name}"] = np.array(
            [np.diff(sources, prepend=0), targets - sources, labels], "int32"
        )
        arrays[f"known/{name}"] = links.known
    with replace_atomically(path) as temp_path, temp_path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def load_examples(path: Path) -> Examples:
    with np.load(path) as file:
        arrays = dict(file)

    def select_group(prefix: str) -> dict[str, np.ndarray]:
        return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}

    links = {}
    for name, (steps, distances, labels) in select_group("links/").items():
        sources = steps.cumsum(dtype="int64")
        rows = np.column_stack([sources, sources + distances, labels])
        links[name] = Links(rows, arrays[f"known/{name}"])
    forms, annotated, rolesets = json.loads(arrays["header"].tobytes())
    starts = np.append(0, arrays["lengths"].cumsum(dtype="int64"))
    flags = (arrays[name] for name in _SENTENCE_ARRAYS)
    return Examples(
        forms, select_group("tokens/"), starts, links, annotated, dict(rolesets), *flags
    )


def concatenate_examples(parts: Sequence[Examples], repeats: Sequence[float]) -> Examples:
    """Return `parts` as one, in which an epoch draws each part's sentences `repeats` times.

    The annotated parts must come first. Tags are dropped, since each part numbers its own.
    """
    form_ids: dict[str, int] = {}
    forms = [
        np.array([form_ids.setdefault(f, len(form_ids)) for f in part.forms], "int32")[
            part.tokens["form"]
        ]
        for part in parts
    ]
    offsets = np.cumsum([0, *map(len, forms)]).tolist()
    tokens = {name: np.concatenate([p.tokens[name] for p in parts]) for name in parts[0].tokens}
    tokens["form"], tokens["tag"][:] = np.concatenate(forms), UNKNOWN
    links = {
        name: Links(
            np.concatenate([p.links[name].rows + [n, n, 0] for p, n in zip(parts, offsets)]),
            np.concatenate([part.links[name].known for part in parts]),
        )
        for name in parts[0].links
    }
    return Examples(
        list(form_ids),
        tokens,
        np.concatenate([[0], *(part.starts[1:] + n for part, n in zip(parts, offsets))]),
        links,
        sum(part.annotated for part in parts),
        {n + i: labels for part, n in zip(parts, offsets) for i, labels in part.rolesets.items()},
        np.concatenate([part.is_gold_only for part in parts]),
        np.concatenate([part.is_model_labelled for part in parts]),
        np.repeat(repeats, [len(part.starts) - 1 for part in parts]),
    )
