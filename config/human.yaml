# Human, on the providers' current releases. These are the defaults; reference.yaml lists every key.
name: human
