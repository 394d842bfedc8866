"""Sentences that compare approaches. They claim a difference only where its interval does."""

from nonet.approaches.catalog import APPROACHES
from nonet.evaluation.scores import RANDOM
from nonet.evaluation.verdicts import LOSS, TIE, WIN, Interval, Standing
from nonet.report.words import listed, score, sides, title

_VERBS = {WIN: "is clearly ahead of", TIE: "cannot be told apart from", LOSS: "is clearly behind"}
_HELPS = {
    WIN: "Combining the levels beats either level alone",
    TIE: "Combining the levels makes no clear difference",
    LOSS: "One level alone beats combining them",
}
_MOST_NAMED = 3


def choice(standing: Standing) -> str:
    """nonet's own approach, unless the test speaks against it; then the highest scorer."""
    ours = _best_of("ours", standing)
    if ours and standing.outcome(ours, RANDOM) == WIN and not _rivals(standing, ours, LOSS):
        return ours
    return standing.approaches[0]


def beats_chance(standing: Standing, approach: str) -> bool:
    return standing.outcome(approach, RANDOM, _picked_among(standing, approach)) == WIN


def against_chance(standing: Standing, approach: str) -> str:
    level = standing.level(approach)
    measure, chance = "an AUPR", "random guessing"
    if standing.metric == "accuracy":
        measure, chance = "an accuracy", "always guessing the largest class"
    among = _picked_among(standing, approach)
    that = f"For the best of {among}, that" if among > 1 else "That"
    return (
        f"{title(approach)} has {measure} of {score(level.value)} ({_interval(level)}), where "
        f"{chance} scores {score(standing.chance)}."
    ) + f" {that} is not clearly above chance." * (not beats_chance(standing, approach))


def against_the_rest(standing: Standing, approach: str, subject: str = "It") -> list[str]:
    """Where the `choice` stands among the others, and whether its test score picked it."""
    others, tied = len(standing.approaches) - 1, _rivals(standing, approach, TIE)
    if not others:
        return []
    if tied:
        whom = listed(list(map(title, tied)))
        whom = whom if len(tied) <= _MOST_NAMED else f"{len(tied)} of the {others} other approaches"
        rest = ", and is clearly ahead of the rest" * (len(tied) < others)
        sentences = [f"{subject} {_VERBS[TIE]} {whom}{rest}."]
    else:
        whom = f"the {others} other approaches" if others > 1 else title(standing.approaches[1])
        sentences = [f"{subject} {_VERBS[WIN]} {whom}."]
    baseline = _best_of("baseline", standing)
    if baseline and baseline != approach and baseline not in tied:
        ratio = standing.lead(approach, baseline, "ratio")
        sentences.append(
            f"It scores {ratio.value:.2f} times as high as the best simple baseline, "
            f"{title(baseline)} (95% interval {ratio.low:.2f} to {ratio.high:.2f})."
        )
    if _picked_among(standing, approach) > 1:
        sentences.append(
            f"It was picked among {others + 1} on these same test scores, which flatters it."
        )
    return sentences


def against(standing: Standing, ours: str, theirs: str, among: int = 1) -> str:
    verb = _VERBS[standing.outcome(ours, theirs, among)]
    picked = f", as the best of {among} on the test scores," * (among > 1)
    return (
        f"{_with_score(standing, ours)}{picked} {verb} {_with_score(standing, theirs)}: "
        f"{_difference(standing, ours, theirs)}."
    )


def on_levels(standing: Standing) -> list[str]:
    """The paper's question: whether approaches that see both levels beat those that see one."""
    single, combined = sides(standing.approaches)
    ours, theirs = standing.best(combined), standing.best(single)
    if not (ours and theirs):
        return []
    sentence = (
        f"{_HELPS[standing.contest(combined, single)]}. Between {_with_score(standing, ours)} and "
        f"{_with_score(standing, theirs)}, {_difference(standing, ours, theirs)}."
    )
    if len(single) + len(combined) > 2:
        sentence += (
            f" These are the best of {len(combined)} combined and {len(single)} single-level "
            "approaches, picked on the test scores. The verdict allows for that."
        )
    return [sentence]


def summary(standing: Standing) -> str:
    approach = choice(standing)
    rest = against_the_rest(standing, approach) if beats_chance(standing, approach) else []
    return " ".join([against_chance(standing, approach), *rest])


def _picked_among(standing: Standing, approach: str) -> int:
    """nonet's own approach is named in advance. Any other is spoken of because it came first."""
    return 1 if APPROACHES[approach].family == "ours" else len(standing.approaches)


def _difference(standing: Standing, ours: str, theirs: str) -> str:
    lead = standing.lead(ours, theirs)
    return f"the difference is {score(lead.value, '+')} ({_interval(lead, '+')})"


def _with_score(standing: Standing, approach: str) -> str:
    return f"{title(approach)} ({score(standing.level(approach).value)})"


def _best_of(family: str, standing: Standing) -> str | None:
    return standing.best([name for name, entry in APPROACHES.items() if entry.family == family])


def _rivals(standing: Standing, approach: str, outcome: str) -> list[str]:
    others = (name for name in standing.approaches if name != approach)
    return [name for name in others if standing.outcome(approach, name) == outcome]


def _interval(interval: Interval, sign: str = "") -> str:
    return f"95% interval {score(interval.low, sign)} to {score(interval.high, sign)}"
