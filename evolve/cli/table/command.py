"""What a command declares."""

from msgspec import Struct

from evolve.cli.arguments import Argument


class Command(Struct, frozen=True):
    name: str
    summary: str
    example: str
    handler: str
    """`module:function` under evolve.cli, imported only when the command runs."""
    arguments: tuple[Argument, ...] = ()
    error_status: int = 1
    takes_command: bool = False
