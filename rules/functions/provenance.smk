"""Inputs that count by their content, and the inputs of targets."""

import hashlib
import json
from functools import cache


@cache
def settings_digest():
    code = library_digest() + digest(*ROOT.glob("workflow/scripts/*.py"))
    return hashlib.sha256((json.dumps(config) + code).encode()).hexdigest()[:16]


def is_made_here(path):
    folders = [f"{RESULTS}/sources/", *["results/example/simulated/"] * config["simulate"]]
    return path.startswith(tuple(folders))


def tracked(**paths):
    """Inputs from outside the workflow, which count by their content and not by their time.

    Use it as `unpack(tracked(edges=path))`, and without arguments in a rule that has no inputs. A
    path is a file, a folder, None, or a function of the wildcards that returns one of these.
    """

    def inputs(wildcards):
        files, stamps = {}, [HISTORY.epoch_stamp()]
        for name, path in paths.items():
            path = path(wildcards) if callable(path) else path
            if not path or is_made_here(path):
                files[name] = path or []
                continue
            with one_message():
                stamps.append(HISTORY.stamp(name, path))
            files[name] = ancient(path)
        return files | {"stamps": stamps}

    return inputs


def target(*files, everything=False):
    """The input of a target rule: `files`, or lists or functions that give them, and provenance."""

    def inputs(wildcards):
        with one_message():
            wanted = [PROVENANCE, *flatten([f(wildcards) if callable(f) else f for f in files])]
        HISTORY.want(wanted, everything=everything)
        return wanted

    return inputs
