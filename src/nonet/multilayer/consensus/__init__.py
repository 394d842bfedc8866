"""The default method: searches for a matching, and samples that say how sure each pair is."""
