from dataclasses import asdict
from typing import Any

from agreement import coefficients as c
from agreement.votes import Votes


def summarise(given: c.Input) -> dict[str, Any]:
    """Every coefficient, as plain data. Ordinal and interval alpha come where the labels are a scale."""
    votes = Votes.of(given)
    estimates = {
        "observed_agreement": c.observed_agreement(votes),
        "fleiss_kappa": c.fleiss_kappa(votes),
        "cohen_kappa": c.cohen_kappa(votes),
        "krippendorff_alpha": c.krippendorff_alpha(votes),
        "gwet_ac1": c.gwet_ac1(votes),
    }
    if votes.numbers is not None and len(votes.labels) > 2:
        estimates |= {
            f"krippendorff_alpha_{level}": c.krippendorff_alpha(votes, level)
            for level in ("ordinal", "interval")
        }
    return {
        **{name: asdict(estimate) for name, estimate in estimates.items()},
        "label_kappa": {str(label): asdict(estimate) for label, estimate in c.label_agreement(votes).items()},
        "resampled_by": "thread" if 1 < len(set(votes.thread.tolist())) < len(votes.items) else "item",
    }
