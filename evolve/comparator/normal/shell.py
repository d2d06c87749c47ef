"""What a shell makes of a command: the variables that it expands, and whether it does more than print."""

import re
from collections.abc import Sequence

_SHELLS = "sh|ash|bash|csh|dash|fish|ksh|mksh|tcsh|zsh"
_VARIABLE = r"\$(?:\{[#!]?)?([A-Za-z_][A-Za-z0-9_]*)"
_ARITHMETIC = r"\$\(\(([^()]*)"
_PIECE = r"""(?s)\\.|'[^']*'|"(?>(?:[^"\\]++|\\.)*)"|[^\\'"]+|."""
# Quotes protect nothing from a program that parses its arguments again, and comments, here-documents and
# substitutions have quoting rules of their own.
_QUOTES_ARE_UNSURE = (
    rf"(?:^|\s)#|<<|`|\$[(']|(?<![\w.-])(?:{_SHELLS}|eval|envsubst|su|sudo|ssh|trap|watch|xargs)\b|\s-\w*c\b"
)
_LITERAL = r"""(?>(?:[^\s'"\\$`;&|<>()*?\[\]{}~]|'[^'`]*'|"(?:[^"\\$`]|\\[a-z])*")+)"""
_PRINT = rf"[ \t]*(?:echo|printf|true|:)(?>(?:[ \t]+{_LITERAL})*)[ \t]*"
_PRINTING = rf"{_PRINT}(?>(?:(?:;|&&){_PRINT})*)"


def only_prints(script: str) -> bool:
    """Only `echo`, `printf`, `true` and `:`, with nothing that a shell expands or redirects."""
    # Line by line, since a quote that opens in a comment does not reach the next line.
    lines = [line for line in script.split("\n") if line.strip(" \t")]
    return (
        script.lstrip().startswith(("echo", "printf", "true", ":"))
        and all(line.replace("\t", " ").isprintable() and re.fullmatch(_PRINTING, line) for line in lines)
        and not re.search(r"printf\s+['\"]*-", script)  # `printf -v` assigns, and evaluates an index
    )


def mentioned_names(text: str) -> list[str]:
    """Every `$NAME` and `${NAME…}`, quoted or not, and the bare names in `$(( ))`."""
    sums = " ".join(re.findall(_ARITHMETIC, text))
    return [*re.findall(_VARIABLE, text), *re.findall(r"\b[A-Za-z_]\w*", sums)]


def expanded_names(script: str) -> list[str]:
    if "$" not in script:
        return []
    script = script.replace("\\\n", "")  # a shell joins continued lines first, even within a name
    if re.search(_QUOTES_ARE_UNSURE, script):
        return mentioned_names(script)
    live = (piece for piece in re.findall(_PIECE, script) if piece[0] not in "\\'")
    return mentioned_names(" ".join(re.sub(r"(?s)\\.", " ", piece) for piece in live))


def first_script(words: Sequence[str]) -> int | None:
    """Of a program and its arguments, where a shell's script starts, as in `env bash -lc SCRIPT`."""
    shell_seen = False
    for index, word in enumerate(words):
        if shell_seen and re.fullmatch(r"-[A-Za-z]+|--command", word) and "c" in word:
            return index + 1
        shell_seen = shell_seen or bool(re.fullmatch(_SHELLS, word.rpartition("/")[2]))
    return None
