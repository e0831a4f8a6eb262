"""What goes into training and what comes out, as values that need no torch."""
