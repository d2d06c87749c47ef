"""The gates, one file a family. `catalogue` lists them in order."""
