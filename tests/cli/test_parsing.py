import os

import pytest

from tests.world import LOOP


@pytest.mark.parametrize("name", ["run", "step", "pause", "resume", "stop", "handoff"])
def test_loopys_commands_say_where_they_live(empty, name):
    result = empty.run(name, LOOP)
    assert result.status == 2
    assert f"@loopyc/operator loopyd {name}" in result.err


@pytest.mark.parametrize("words", ["--help", "--version", "evolve approve --help"])
def test_help_that_nobody_reads_prints_no_error(empty, words):
    reader, writer = os.pipe()
    os.close(reader)
    result = empty.process(*words.split(), stdout=writer)
    os.close(writer)
    assert result.err == ""


@pytest.mark.parametrize("words", ["exec -- ship-watch true", "exec ship-watch git log -- path"])
def test_a_command_that_is_split_by_the_dashes_is_not_guessed_at(world, words):
    assert world.run(*words.split()).status == 2
    assert "run-started" not in world.types()
