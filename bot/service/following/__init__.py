"""Following a Manage2Sail event, so that results arrive by themselves."""
