"""What a spec of the right shape can still get wrong. Each check yields remarks, lazily."""
