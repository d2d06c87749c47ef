"""Values as messages show them."""

from evolve.spec.values import Value, to_text
from evolve.spec.wording import shortened

_MOST_ITEMS = 6
_DEEPEST = 4


def shown(value: Value, depth: int = 0) -> str:
    """Like JSON on one line, with the rest of anything long left out."""
    if type(value) is str:
        return f'"{shortened(value)}"'
    if type(value) is not list and type(value) is not dict:
        return to_text(value)
    room = _MOST_ITEMS if depth < _DEEPEST else 0
    rest = ["…"] * (len(value) > room)
    if type(value) is list:
        return f"[{', '.join([shown(item, depth + 1) for item in value[:room]] + rest)}]"
    members = [f"{shown(key)}: {shown(value[key], depth + 1)}" for key in list(value)[:room]]
    return f"{{{', '.join(members + rest)}}}"
