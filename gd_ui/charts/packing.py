"""Packs a scene for the browser: JSON for its structure, raw bytes for its arrays. See `player/web/wire.js`."""

import json
from collections.abc import Set
from dataclasses import dataclass, is_dataclass
from hashlib import sha1
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Part:
    """A piece of a scene, named by its content, so that a browser that has it is not sent it again."""

    key: str
    packed: bytes

    @staticmethod
    def of(value: object) -> "Part":
        packed = pack(value, {})
        return Part(sha1(packed, usedforsecurity=False).hexdigest()[:16], packed)


def pack(value: object, parts: dict[str, Part]) -> bytes:
    """The value as bytes. Parts within it are left as names, and collected in `parts`."""
    arrays = bytearray()

    def encode(item: object) -> object:
        if isinstance(item, Part):
            parts[item.key] = item
            return {"$part": item.key}
        if isinstance(item, bytes):
            item = np.frombuffer(item, np.uint8)
        if isinstance(item, np.ndarray):
            header = [item.dtype.name, len(arrays), item.nbytes, item.shape[1] if item.ndim == 2 else 0]
            arrays.extend(item.tobytes())
            return {"$array": header}
        if is_dataclass(item):
            return {name: field for name, field in vars(item).items() if field is not None}
        raise TypeError(f"{type(item)} cannot be sent to the player")

    text = json.dumps(value, default=encode, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()
    return len(text).to_bytes(4, "little") + text + arrays


def unpack(packed: bytes) -> Any:
    """The reverse of `pack`, for a value with no parts within it."""
    end = 4 + int.from_bytes(packed[:4], "little")

    def decode(item: dict[str, Any]) -> object:
        if "$array" not in item:
            return item
        kind, offset, size, width = item["$array"]
        array = np.frombuffer(packed[end + offset : end + offset + size], kind)
        return array.reshape(-1, width) if width else array

    return json.loads(packed[4:end], object_hook=decode)


def message(scene: object, known: Set[str] = frozenset()) -> tuple[bytes, set[str]]:
    """The scene with those of its parts that are not `known`, and the keys that the browser will then hold."""
    parts: dict[str, Part] = {}
    packed = pack(scene, parts)
    fresh = {key: part.packed for key, part in parts.items() if key not in known}
    return pack({"scene": packed, "fresh": fresh, "held": list(parts)}, {}), set(parts)
