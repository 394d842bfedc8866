"""Our own model: many simple experts, and one stacking model that has learnt whom to trust."""
