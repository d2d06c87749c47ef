"""How two specs relate: which steps are the same, and what can be proved from one to the other."""
