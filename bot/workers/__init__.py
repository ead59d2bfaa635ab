"""Where slow work is done: in threads that the clubs share, and in processes that may die."""
