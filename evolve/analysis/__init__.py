"""Pure: facts about one spec."""
