"""Agreement on spans of text, and one answer from many.

Each `label` is a list of spans, such as {"start": 0, "end": 5, "label": "Person"}, and an empty one is an
answer. A span may have a `follow_up`, a `chain` and `links`. `texts` is a Series of texts by item.
"""

from agreement.spans.figures import compare_spans, span_agreement, span_f1
from agreement.spans.merging import merge_spans
from agreement.spans.table import Spans

__all__ = ["Spans", "compare_spans", "merge_spans", "span_agreement", "span_f1"]
