"""The HTTP API: Flask under waitress."""
