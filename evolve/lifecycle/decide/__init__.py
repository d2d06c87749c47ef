"""The rules of each decision: facts and a command in, what to record or a refusal out."""
