"""What to write in place of the habits of other languages."""

import re

from evolve.spec.values import WHITE_SPACE

_ADVICE = {
    "=": "write `==`",
    "===": "write `==`, which is already strict",
    "!==": "write `!=`, which is already strict",
    "&": "write `&&`",
    "|": "write `||`",
    "(": "there are no calls; use operators and dotted names",
    "[": "there are no lists or indexes; `save` the element, or compare with each value",
    "?": "there is no `? :`, `??` or `?.`; use `&&`, `||` and plain dots",
    ":": "for a fallback, use `||`, as in `${env.NAME || 'text'}`; a shell's own variable is `$NAME`",
    "{": "write one `${ }` around the expression, with single braces",
    "not": "`not` goes before a value, as in `not (a in b)`",
    **{word: f"write `{word.lower()}`" for word in ("AND", "OR", "IN")},
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "use straight quotes: `'`"),
    **dict.fromkeys("$}", "write one expression, bare or wrapped whole in `${ }`"),
    ")": "remove it, or add the `(` or the value that is missing before it",
    ".": "only names have members, and a number starts with a digit, as in `0.5`",
}


def advice_on(token: str) -> str | None:
    if re.fullmatch("[eE][0-9]*", token):
        return "write the number in full: there are no exponents"
    if token in WHITE_SPACE:
        return "this only looks like a space: type a plain one"
    return _ADVICE.get(token)
