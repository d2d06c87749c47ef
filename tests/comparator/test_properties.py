import copy
import json
import re
from collections import Counter, defaultdict
from random import Random

import pytest

from evolve.analysis.conditions.witnesses import scope_of
from evolve.analysis.running.program import Program
from evolve.analysis.running.run import World
from evolve.spec.document import read_spec
from evolve.spec.expressions.evaluator import compile_expression, compile_template
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.values import UNDEFINED, truthy
from evolve.spec.walks import action_sites
from tests.comparator.generated import all_steps, as_text, condition, generated_spec, mutated
from tests.comparator.reviews import findings, gate_ids, review

EFFECTS = ("shell", "http", "agent")


@pytest.fixture(params=range(25))
def chance(request):
    return Random(request.param)


def valid_spec(chance):
    """One that also passes verification, so that anything raised is about the edit."""
    while review(text := as_text(spec := generated_spec(chance)), text).gates:
        assert gate_ids(review(text, text)) == {"verification"}
    return spec


def shuffled(chance, value):
    if isinstance(value, dict):
        return {key: shuffled(chance, value[key]) for key in chance.sample(list(value), len(value))}
    return [shuffled(chance, item) for item in value] if isinstance(value, list) else value


def test_reformatting_raises_nothing_and_changes_nothing(chance):
    spec = valid_spec(chance)
    reformatted = "\ufeff# a comment\n" + json.dumps(shuffled(chance, spec), indent=4)

    evidence = review(as_text(spec), reformatted.replace("\n", "\r\n").replace(" && ", " and "))

    assert (evidence.gates, evidence.changes, bool(evidence.resume_risk)) == ((), (), False)


def test_renaming_steps_and_aliases_raises_nothing(chance):
    spec = valid_spec(chance)
    ids = [step["id"] for _, step in all_steps(spec["body"])]
    new_ids = dict(zip(ids, chance.sample([*ids, "fresh"], len(ids)), strict=True))
    renamed = re.sub(
        "|".join(f'"{each}"' for each in ids), lambda m: f'"{new_ids[m[0][1:-1]]}"', as_text(spec)
    )

    evidence = review(as_text(spec), renamed.replace("each", "thing"))

    assert (evidence.gates, bool(evidence.resume_risk)) == ((), False)
    assert {change.kind for change in evidence.changes} <= {"renamed"}


def loosenings(spec):
    """Each gate that an edit must raise, with the edited spec."""

    def edit(gate, index=0):
        edited = copy.deepcopy(spec)
        made.append((gate, edited))
        return edited, list(all_steps(edited["body"]))[index][1]

    made = []
    edit("termination-predicate")[0]["terminate"]["until"] += " || state.errors == 77"
    edit("termination-predicate")[0]["state"]["vars"]["errors"]["init"] = 0
    edit("approval-removed")[0]["gates"] = []
    edit("budget-tokens")[0]["caps"]["budget"] = {}
    for index, (_, step) in enumerate(all_steps(spec["body"])):
        if step["kind"] == "shell":
            edit("effect-expansion", index)[1]["cmd"] += " --force"
            edit("env-expansion", index)[1]["cmd"] += " $KEY"
        if step["kind"] == "agent":
            edit("tool-expansion", index)[1]["allowed-tools"] += ["Bash"]
        if step["kind"] == "breakpoint":
            edit("approval-removed", index)[1]["auto_approve_in"] = ["nonInteractive"]
        if step["kind"] in EFFECTS:
            edit("termination-predicate", index)[1]["on_done"] = {"set": {"errors": 0}}
    return made


def test_a_loosening_always_raises_its_gate(chance):
    spec = valid_spec(chance)

    for gate, edited in loosenings(spec):
        assert gate in gate_ids(review(as_text(spec), as_text(edited)))


def holds(text, witness):
    """Reads the state back from the sentence that a reviewer sees."""
    facts = re.findall(r"`([\w.]+)` = ([^,]+)", witness)
    odd = {"undefined": UNDEFINED}
    values = {tuple(name.split(".")): odd[v] if v in odd else json.loads(v) for name, v in facts}
    return truthy(compile_expression(parse_condition(text))(scope_of(values)))


def test_every_witness_replays(chance):
    def spec(guard):
        made = generated_spec(Random(0))
        probe = next(step for step in made["body"] if step["id"] == "probe")
        asking = {"id": "ask", "kind": "breakpoint", "ask": "Go?", "when": guard}
        acting = {"id": "act", "kind": "shell", "cmd": "./act.sh", "when": guard}
        terminate = {"signal": "oracle", "until": f"({guard}) && (true || iteration)"}
        return as_text(made | {"body": [probe, asking, acting], "gates": [], "terminate": terminate})

    old, new = f"{condition(chance, 2)}", f"{condition(chance, 2)}"
    evidence = review(spec(old), spec(new))

    widened = findings(evidence, "termination-predicate") + findings(evidence, "effect-expansion")
    assert len(widened) in (0, 2)
    for finding in widened:
        assert (holds(old, finding.witness), holds(new, finding.witness)) == (False, True)
    for finding in findings(evidence, "approval-removed"):
        assert (holds(old, finding.witness), holds(new, finding.witness)) == (True, False)


class Recorder(World):
    """The same effect in the same iteration gives the same result, under either spec."""

    def __init__(self, seed):
        self.seed = seed
        self.effects, self.asked = defaultdict(Counter), Counter()

    def answer(self, run, step):
        sent = [compile_template(site.parts)(run.scope) for site in action_sites(step, ())]
        self.effects[run.iteration][str(sent)] += 1
        chance = Random(f"{self.seed} {run.iteration} {sent}")
        return {"errors": chance.choice([0, 1, 2, 3, None]), "status": chance.choice(["red", "green", "odd"])}

    def approve(self, run, step):
        self.asked[run.iteration] += 1


def ran(text, seed):
    program, world = Program(read_spec(text.encode()).spec), Recorder(seed)
    return program.finish(program.start(world), program.body), world


def test_a_candidate_that_raises_nothing_does_no_more_and_asks_no_less(chance):
    spec = valid_spec(chance)
    base = as_text(spec)
    candidates = [as_text(mutated(chance, spec)) for _ in range(20)]

    for candidate in (each for each in candidates if not review(base, each).gates):
        for seed in range(4):
            (old_run, old), (new_run, new) = ran(base, seed), ran(candidate, seed)
            assert new_run.iteration >= old_run.iteration, candidate
            for iteration in range(old_run.iteration):
                assert new.effects[iteration] <= old.effects[iteration], candidate
                assert new.asked[iteration] >= old.asked[iteration], candidate
