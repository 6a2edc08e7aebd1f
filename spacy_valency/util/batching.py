"""Batches of about equal work."""

from collections.abc import Callable, Iterable, Iterator


def split_batches[Item](
    items: Iterable[Item], size_of: Callable[[Item], int], limit: int, max_count: int | None = None
) -> Iterator[list[Item]]:
    """Yield batches that end when their size reaches `limit`, or at `max_count` items."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= limit or len(batch) == max_count:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
