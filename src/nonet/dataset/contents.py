"""What a dataset may have. Approaches and protocols name those of these that they cannot lack."""

INNER_NETWORKS = "inner networks"
SEQUENCES = "sequences"
EARLIER_ANNOTATIONS = "earlier annotations"
PUBLICATIONS = "publications"
# A generated dataset's inner networks are all of a size, and its labels are balanced classes.
PLANTED_CLASSES = "planted classes"

# The config keys that bring each.
SUPPLIED_BY = {
    INNER_NETWORKS: "`own.structures`",
    SEQUENCES: "`own.sequences`",
    EARLIER_ANNOTATIONS: "`sources.earlier_annotations`, in the study `biological`",
    PUBLICATIONS: "`sources.publications`, in the study `biological`",
}
