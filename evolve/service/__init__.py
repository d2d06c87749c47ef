"""The use cases: the one door for the command line and the API."""
