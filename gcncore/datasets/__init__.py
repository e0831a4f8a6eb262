"""Example graphs: generated, built in, or downloaded on first use."""
