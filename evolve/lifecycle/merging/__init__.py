"""Changes to a spec as text: carrying one onto another revision, and telling when one undoes another."""
