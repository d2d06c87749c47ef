"""The one hash: SHA-256 of the bytes, in hex."""

from hashlib import sha256


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def short(spec_hash: str) -> str:
    """As much of a hash as a candidate id carries."""
    return spec_hash[:10]
