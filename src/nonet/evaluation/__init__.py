"""Protocols, measures and intervals. Nothing here knows any approach."""
