"""Shows the next few items of a stream without taking them."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

_Item = TypeVar("_Item")
_ITEMS_AHEAD = 5


class Lookahead(Generic[_Item]):
    def __init__(self, items: Iterable[_Item]) -> None:
        self._items = iter(items)
        self._waiting: deque[_Item] = deque()

    def __iter__(self) -> Iterator[_Item]:
        for item in self._items:
            yield item
            while self._waiting:
                yield self._waiting.popleft()

    def peek(self) -> list[_Item]:
        self._waiting.extend(islice(self._items, _ITEMS_AHEAD - len(self._waiting)))
        return list(self._waiting)
