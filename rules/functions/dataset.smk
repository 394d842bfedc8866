"""Where a dataset's parts and features are, and which of them a job reads."""

from nonet.dataset.layout import part_file
from nonet.features.catalog import FEATURES, stored_as

# The rules that make a further part, such as `evidence/pfam` or `earlier/network`, add it here.
PARTS = {
    dataset: ["facts", "nodes", "network", "non", "annotations", "hierarchy"]
    for dataset in DATASETS
}


def add_parts(dataset, *names):
    PARTS.get(dataset, []).extend(names)


def dataset_file(dataset, name):
    """The path of a part or a feature, as it stands or as `earlier/<name>`."""
    date, _, plain = name.rpartition("/")
    file = os.path.join(date, "features", f"{plain}.npz") if plain in FEATURES else part_file(name)
    return f"{RESULTS}/datasets/{dataset}/{file}"


def part_files(dataset, names=None):
    """Rule inputs for `Dataset.open`: those of `names` that the dataset has, or all its parts."""
    present = [name for name in PARTS[dataset] if names is None or name in names]
    return {name: dataset_file(dataset, name) for name in present}


def needed_files(dataset, needs, earlier=False):
    """Rule inputs for what a feature or an approach needs, by name."""
    stored = stored_as(needs, PARTS[dataset], earlier)
    return {name: dataset_file(dataset, kept) for name, kept in stored.items()}


def call_of(entry, settings, script):
    """What a job needs to call an entry of a catalog. It reruns when any of this changes."""
    return {
        "function": entry.function,
        "needs": list(entry.needs),
        "settings": settings,
        "code": code_digest(script, entry.function),
    }


def data_files(wildcards):
    """Every dataset's parts and the paper's tasks, and the account of where they came from."""
    return [
        *(
            dataset_file(dataset, name)
            for dataset in DATASETS
            for name in (*PARTS[dataset], "tasks")
        ),
        *(f"{RESULTS}/{name}" for name in ACCOUNTS),
    ]
