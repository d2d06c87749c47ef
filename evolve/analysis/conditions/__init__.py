"""Proving things about conditions, by trying the values that can tell them apart.

Does the new exit `5 >= errors && ok` imply the old one, `errors < 5 && ok`? It does unless some values
make the new one true and the old one false, so `solver` looks for such values:

1. `shapes` gives each condition one spelling: `errors <= 5 && ok`.
2. `domains` says what each name can hold: `errors` any whole number, `ok` true or false.
3. `atoms` finds where each smallest test turns. Both tests of `errors` turn at 5, and nowhere else.
4. `samples` picks a few values that stand for all the rest: 5, and a number on either side of it.
5. `search` finds samples that meet the goal, and `witnesses` makes a state of them, on which the real
   evaluator confirms it: `errors` = 5, `ok` = true.

The other way round no samples meet the goal. They stand for every value, so that is a proof. Where they do
not, as for `errors * size < 5`, or when the `allowance` of steps runs out, the answer is "could not tell".
"""
