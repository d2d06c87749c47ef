"""`trigger`."""

from argparse import Namespace

from evolve.cli.output import Styled, say, say_json
from evolve.errors import Refused
from evolve.service.home import Home
from evolve.service.queries import triggers

UNITS = "~/.config/systemd/user"
TOO_OFTEN = "cron cannot start a loop several times a minute"


def trigger(arguments: Namespace) -> None:
    found = triggers.trigger(Home.from_environment(), arguments.loop, arguments.command)
    if arguments.json:
        say_json(found)
    elif arguments.only:
        if (text := getattr(found, arguments.only)) is None:
            raise Refused("too-often", TOO_OFTEN, hint="use the systemd units")
        _part(text)
    else:
        name = found.loop_id
        _part(f"# Install one of these, and remove any other trigger of {name}.")
        _part(
            f"\n# For `crontab -e`:\n{found.crontab}"
            if found.crontab
            else f"\n# No crontab line: {TOO_OFTEN}."
        )
        _part(f"\n# Or {UNITS}/{name}.service:\n{found.service}")
        _part(f"\n# with {UNITS}/{name}.timer:\n{found.timer}")
        _part(f"\n# and then: systemctl --user daemon-reload && systemctl --user enable --now {name}.timer")
        _part("# A trigger has few variables: add those that the loop needs, such as API keys.")


def _part(text: str) -> None:
    for line in text.splitlines():
        say(Styled(line, "dim") if line.startswith("#") else line)
