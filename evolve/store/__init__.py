"""What is ours on disk: the event stream, its views, files by hash and the write lock."""
