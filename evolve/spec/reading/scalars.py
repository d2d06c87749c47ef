"""The text of plain, quoted and block scalars. Each function leaves the cursor just after its scalar.

`indent` is the column of the enclosing block list or mapping, or -1. Further lines must go beyond it.
"""

import re
from collections.abc import Mapping

from evolve.spec.reading.text import END, Cursor, Unreadable, tab_indent
from evolve.spec.values import utf16
from evolve.spec.wording import quoted


def _plain_line(stops: str) -> re.Pattern[str]:
    word = rf"(?>(?:[^ \t\n\0:{stops}]++|:(?![ \t\n\0{stops}]))+)"
    return re.compile(rf"(?>(?:[ \t]*+(?!#){word})*)")


_PLAIN_LINE = {False: _plain_line(""), True: _plain_line(r",\[\]{}")}
_NEXT_LINE = re.compile(r"((?>(?:[ \t]*+\n)+))( *)")
_QUOTED = {"'": r"'(?>(?:[^']++|'')*)'", '"': r'(?s)"(?>(?:[^"\\]++|\\.)*)"'}
_FOLD = r"[ \t]++(?:\n[ \t\n]*+)?|\n[ \t\n]*+"
_ESCAPE = r"\\(?:\n[ \t\n]*+|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"
_BLOCK_HEADER = r"[|>](?:[+-][1-9]?|[1-9][+-]?)?(?=(?:[ \t]++(?:#[^\n\0]*+)?)?[\n\0])"


def matched(pattern: re.Pattern[str], text: str, start: int) -> str:
    match = pattern.match(text, start)
    return match[0] if match else ""


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def is_document_marker(text: str, line_start: int) -> bool:
    return text.startswith(("---", "..."), line_start) and text[line_start + 3] in " \t\n\0"


def _folded(white_space: str) -> str:
    """One line break is a space; each further one stays."""
    breaks = white_space.count("\n")
    return white_space if not breaks else "\n" * (breaks - 1) or " "


def plain(cursor: Cursor, indent: int, in_flow: bool) -> str:
    text, pattern = cursor.text, _PLAIN_LINE[in_flow]
    pieces = [matched(pattern, text, cursor.index)]
    end = cursor.index + len(pieces[0])
    while text[end] in " \t\n" and (following := _NEXT_LINE.match(text, end)):
        breaks, spaces = following.groups()
        start = end + len(breaks)
        if len(spaces) <= indent or is_document_marker(text, start):
            break
        if not (line := matched(pattern, text, start)):
            break
        _check_indentation(cursor, breaks, indent)
        pieces += (_folded(breaks), line.lstrip(" \t"))
        end = start + len(line)
    cursor.forward(end - cursor.index)
    return "".join(pieces)


def _check_indentation(cursor: Cursor, written: str, indent: int) -> None:
    for line in written.split("\n")[1:]:
        if line.strip(" ") and (indentation(line) <= indent or is_document_marker(line + END, 0)):
            help = "end it on this line, or indent the lines that follow further, with spaces"
            raise Unreadable(
                "this text runs on into a line that is not indented enough", help, cursor.get_mark()
            )


def quoted_text(cursor: Cursor, indent: int, escapes: Mapping[str, str]) -> str:
    quote = cursor.peek()
    written = matched(re.compile(_QUOTED[quote]), cursor.text, cursor.index)
    if not written:
        raise Unreadable("this quote is never closed", f"end the text with `{quote}`", cursor.get_mark())
    value = written[1:-1]
    if "\n" in written:
        _check_indentation(cursor, written, indent)
    if quote == '"' and "\\" in value:
        value = _unescaped(cursor, value, escapes)
    elif "\n" in value:
        value = re.sub(_FOLD, lambda match: _folded(match[0]), value)
    cursor.forward(len(written))
    return value.replace("''", "'") if quote == "'" else value


def _unescaped(cursor: Cursor, written: str, escapes: Mapping[str, str]) -> str:
    def replacement(match: re.Match[str]) -> str:
        found = match[0]
        if found[0] != "\\":
            return _folded(found)
        if found[1] in escapes:
            return escapes[found[1]]
        if found.count("\n") == 1:
            return ""
        if found[1] != "\n" and len(found) > 2 and int(found[2:], 16) <= 0x10FFFF:
            return chr(int(found[2:], 16))
        cursor.forward(1 + match.start())
        if found[1] == "\n":
            message, help = "readers differ on a blank line after `\\`", "write `\\n` for a line break"
        else:
            message, help = f"{quoted(found)} is not an escape", "write `\\\\`, or use single quotes"
        raise Unreadable(message, help, cursor.get_mark())

    try:  # the round trip joins an escaped surrogate pair into one character
        return utf16(re.sub(f"{_ESCAPE}|{_FOLD}", replacement, written)).decode("utf-16-be")
    except UnicodeDecodeError:
        message = "this text escapes half of a surrogate pair"
        raise Unreadable(message, "write both halves, or the character itself", cursor.get_mark()) from None


def block(cursor: Cursor, indent: int) -> str:
    start = cursor.get_mark()
    header = matched(re.compile(_BLOCK_HEADER), cursor.text, cursor.index)
    if not header:
        message = f"text cannot follow `{cursor.peek()}` on its line"
        raise Unreadable(message, "start it on the next line, or put it all in quotes", start)
    stated = header.strip("|>+-")
    lines = _block_lines(cursor, indent, max(indent, 0) + int(stated) if stated else None)
    whole = "".join(line + "\n" for line in lines)
    body = whole.rstrip("\n")
    kept_breaks = whole[len(body) :] if "+" in header else "\n" if body and "-" not in header else ""
    if _has_ambiguous_spaces(cursor, header, body):
        message = "readers differ on a line of only spaces at the start or end of this block"
        raise Unreadable(message, "remove the spaces from that line", start)
    return (_fold_block(body) if header[0] == ">" else body) + kept_breaks


def _block_lines(cursor: Cursor, indent: int, margin: int | None) -> list[str]:
    """The lines under a block header, without their margin."""
    text = cursor.text
    lines: list[str] = []
    end = cursor.line_end(cursor.index)
    while end < cursor.length:
        start = end + 1
        line = text[start : cursor.line_end(start)]
        spaces = indentation(line)
        if spaces < len(line):
            if margin is None and spaces > indent:
                margin = spaces
            if margin is None or spaces < margin or is_document_marker(text, start):
                if line[spaces] == "\t":
                    cursor.forward(start + spaces - cursor.index)
                    raise tab_indent(cursor.get_mark())
                break
        elif start + spaces == cursor.length and (margin is None or spaces <= margin):
            break  # indentation with no line break after it is no line
        lines.append(line)
        end = start + len(line)
    cursor.forward(end - cursor.index)
    return [line[margin:] if margin is not None else "" for line in lines]


def _has_ambiguous_spaces(cursor: Cursor, header: str, body: str) -> bool:
    """Finds the cases that YAML 1.2 forbids, or that Loopy's reader trims where 1.2 does not."""
    if not body:
        next_line_end = cursor.line_end(cursor.index + 1)
        return "+" in header and next_line_end == cursor.length and cursor.text[next_line_end - 1] == " "
    first, last = body.lstrip("\n").partition("\n")[0], body.rpartition("\n")[2]
    return not first.strip(" ") or (first[0] == " " and not last.strip(" "))


def _fold_block(body: str) -> str:
    """Folds the breaks between two lines that both start at the margin."""
    pieces = re.split(r"(\n+)", body)
    for index in range(1, len(pieces), 2):
        if pieces[index - 1][:1] not in " \t" and pieces[index + 1][:1] not in " \t":
            pieces[index] = _folded(pieces[index])
    return "".join(pieces)
