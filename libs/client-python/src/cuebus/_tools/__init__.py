"""Functions of the caller that agents can call."""
