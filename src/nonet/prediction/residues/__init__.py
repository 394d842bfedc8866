"""Where in a protein a function lies: a weight for each residue."""
