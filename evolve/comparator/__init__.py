"""Pure: two specs to a diff, gates and evidence."""
