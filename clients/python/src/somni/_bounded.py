from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def put_latest(items: dict[K, V], key: K, value: V, most: int) -> None:
    """Makes an item the latest, and drops the oldest past `most`."""
    items.pop(key, None)
    items[key] = value
    if len(items) > most:
        for oldest in list(items)[:-most]:
            items.pop(oldest, None)
