"""Finding a file's races among the stored ones. `which_race` gives the order of the evidence."""
