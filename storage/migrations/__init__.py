"""Each format's script, and the code that moves rows where SQL alone cannot."""
