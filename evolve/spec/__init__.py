"""Pure: text to a LoopSpec or located problems, and the expression language."""
