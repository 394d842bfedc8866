"""The example study: invented proteins, written out as the providers would."""
