"""The dataset: nodes, their network of networks, annotations and further evidence."""
