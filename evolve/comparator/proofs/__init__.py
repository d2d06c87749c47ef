"""What can be shown about two specs together: which steps are the same, and what follows from a change."""
