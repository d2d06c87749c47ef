"""The burden of proof: each edit is named by a gate, or a rule says why it is safe, or it is unproven."""
