"""Networks, known matches and priors, from files, tables and networkx."""
