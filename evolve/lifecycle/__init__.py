"""Pure: events, the state that they fold to, and the rules of each decision."""
