"""The base of all plain data that is compared, copied with changes, and stored."""

from typing import Any, Self

import msgspec


class Frozen(msgspec.Struct, frozen=True):
    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)
