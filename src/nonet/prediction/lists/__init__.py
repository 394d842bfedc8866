"""The parts of `nonet.prediction.gene_list`."""
