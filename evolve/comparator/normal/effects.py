"""What an effect does to the world: its command, its request or its harness."""

from msgspec import Struct

from evolve.comparator.normal.spelling import Speller, json_text
from evolve.spec.expressions.tree import Template
from evolve.spec.model import AgentStep, ExitAction, HttpHook, HttpStep, Request, ShellHook, ShellStep
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED
from evolve.spec.walks import Action


class Field(Struct, frozen=True, gc=False):
    path: Path
    """From the step."""
    templates: tuple[Template, ...]
    is_list: bool = False
    is_json: bool = False
    """A body that is not text."""

    @property
    def parts(self) -> Template:
        return tuple(part for template in self.templates for part in template)


Effect = tuple[Field, ...]


def effect_of(action: Action, speller: Speller) -> tuple[str, Effect]:
    """The action's kind and its fields. An agent's prompt is not among them."""
    match action:
        case AgentStep(harness=harness) | ExitAction(kind="agent", harness=harness):
            return "agent", (Field(("harness",), ((harness,),)),)
        case ShellStep(cmd=cmd, args=args) if args is not None:
            program = Field(("cmd",), (speller.template(cmd),))
            return "shell", (program, Field(("args",), tuple(map(speller.template, args)), is_list=True))
        case ShellStep(cmd=cmd) | ShellHook(cmd=cmd) | ExitAction(kind="shell", cmd=str(cmd)):
            return "shell", (Field(("cmd",), (speller.template(_without_last_line_end(cmd)),)),)
    assert isinstance(action, HttpStep | HttpHook | ExitAction) and action.request
    return "http", _request(action.request, speller)


def _without_last_line_end(script: str) -> str:
    """A block scalar ends with one, and a shell ignores it."""
    trimmed = script.rstrip("\n")
    return script if trimmed.endswith("\\") else trimmed


def _request(request: Request, speller: Speller) -> Effect:
    fields = [
        Field(("request", "method"), ((request.method,),)),
        Field(("request", "url"), (speller.template(request.url),)),
    ]
    if request.headers:
        by_name = sorted(request.headers.items(), key=lambda header: header[0].lower())
        headers = tuple((f"{name.lower()}: ", *speller.template(value)) for name, value in by_name)
        fields.append(Field(("request", "headers"), headers, is_list=True))
    if isinstance(request.body, str):
        fields.append(Field(("request", "body"), (speller.template(request.body),)))
    elif request.body is not UNDEFINED:
        text = json_text(request.body)
        template = speller.template(text) if speller.compiler.fills_mappings else (text,)
        fields.append(Field(("request", "body"), (template,), is_json=True))
    return tuple(fields)


def changed_fields(before: Effect, after: Effect) -> list[tuple[Path, Field | None, Field | None]]:
    old, new = ({field.path: field for field in effect} for effect in (before, after))
    return [(path, old.get(path), new.get(path)) for path in new | old if old.get(path) != new.get(path)]
