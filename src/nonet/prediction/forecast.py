"""Learn from what experiments added between the earlier and the current annotations."""

import numpy as np

from nonet.approaches.fusion.labels import forecast_labels
from nonet.approaches.fusion.training import learn_from_additions
from nonet.evaluation.temporal import additions
from nonet.features.views import Views
from nonet.graph.tasks import POSITIVE
from nonet.io.arrays import Arrays, prefixed
from nonet.prediction.aspects import Aspect

# With fewer added pairs, cross-validated weights are the better guess.
_LEAST_ADDITIONS = 100


def learn_forecast(aspect: Aspect, earlier_views: Views, seed: int) -> Arrays:
    """Return the weights of a forecast, or none if too little was added to learn from."""
    data, earlier = aspect.data, aspect.data.earlier
    assert earlier
    views = {name: view for name, view in earlier_views.items() if name in aspect.views}
    implies = data.hierarchy.ancestors[:, aspect.columns]
    labels = forecast_labels(earlier.known, implies, aspect.weights["likeness"], data.mapped)
    added = additions(earlier, data, data.hierarchy.terms[aspect.columns]).T
    if (added == POSITIVE).sum() < _LEAST_ADDITIONS:
        return {}
    stacker = learn_from_additions(views, labels, np.arange(len(data.nodes)), added, seed)
    return prefixed(vars(stacker), "forecast") | {"forecast_views": np.array(list(views))}
