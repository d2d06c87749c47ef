"""Small loops for tests."""

from evolve.analysis.facts import Facts
from evolve.spec.document import read_spec


def spec_of(text):
    document = read_spec(text.encode())
    assert document.spec, document.problems
    return document.spec


def facts_of(text):
    return Facts(spec_of(text))


def loop(variables, *steps, until="state.status == 'done'", caps="max_iterations: 40", inputs="", on_exit=""):
    """A loop whose first step, `probe`, saves `status`. Variables and steps are flow-style YAML, unbraced."""
    body = "".join(f"  - {{{step}}}\n" for step in steps)
    return f"""\
loopspec: "0.1"
id: sample
pattern: react
inputs: {{{inputs}}}
state:
  vars: {{status: {{type: "enum[idle,red,amber,done]", init: idle}}, {variables}}}
body:
  - {{id: probe, kind: shell, cmd: probe, save: {{status: $.status}}}}
{body}\
terminate: {{signal: oracle, until: "{until}", {f"on_exit: {on_exit}" if on_exit else ""}}}
caps: {{{caps}}}
"""


def step(name, when="", rest=""):
    return f'id: {name}, kind: shell, cmd: run, when: "{when}", {rest}'


def reduce(name, over, *steps, when="", alias="item"):
    body = ", ".join(f"{{{each}}}" for each in steps)
    return f'id: {name}, kind: reduce, when: "{when}", over: "{over}", as: {alias}, body: [{body}]'


def wait(name, until, when=""):
    return f'id: {name}, kind: sleep, when: "{when}", until: "{until}"'


RED = "state.status == 'red'"
AMBER = "state.status == 'amber'"
