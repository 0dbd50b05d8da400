"""The models by name. Their modules load only when one trains or predicts."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from django.utils.module_loading import import_string

from errors import UserError

if TYPE_CHECKING:
    from modeling.base import Classifier


class ModelInfo(NamedTuple):
    description: str
    path: str
    # The kind of dataset that it needs, if it cannot take both.
    only: str = ""


MODELS = {
    "logreg": ModelInfo("Bag-of-words logistic regression", "modeling.linear.WordCountLogistic"),
    "cnn": ModelInfo("CNN on trigrams, with 100 filters", "modeling.ama.cnn.BaselineCnn"),
    "context_cnn": ModelInfo("Context-aware CNN, on windows of 1 to 5 words", "modeling.ama.cnn.ContextCnn"),
    "timing": ModelInfo(
        "What was known when the question was asked, and its words", "modeling.ama.timing.Timing", "pairs"
    ),
    "svm": ModelInfo("Linear SVM on TF-IDF unigrams", "modeling.linear.UnigramSvm"),
    "svm_features": ModelInfo(
        "Linear SVM on word, question and topic features", "modeling.tweets.svm.FeatureSvm", "texts"
    ),
    "bilstm": ModelInfo("4-layer BiLSTM on word vectors", "modeling.tweets.bilstm.BiLstm", "texts"),
    "transformer": ModelInfo(
        "A fine-tuned hub model, on the text and its context", "modeling.transformer.Transformer"
    ),
    "probe": ModelInfo("Logistic regression on a large hub model's inner layers", "modeling.probe.Probe"),
}
# What `best` means, by kind of dataset.
BEST = {"texts": "probe", "pairs": "timing"}


def load(path: str) -> Any:
    try:
        return import_string(path)
    except ModuleNotFoundError as error:
        if error.name in ("torch", "transformers"):
            raise UserError(
                "This needs PyTorch: install Turnout with the extra `neural`, as in .[neural]."
            ) from None
        raise


def model_class(name: str) -> type["Classifier"]:
    return load(MODELS[name].path)


def read_settings(kind: type[msgspec.Struct], given: Mapping[str, Any]) -> Any:
    """Values may be text, as they are on a command line."""
    if unknown := sorted(set(given) - set(kind.__struct_fields__)):
        raise UserError(
            f"There is no setting {unknown[0]}; there are {', '.join(kind.__struct_fields__) or 'none'}."
        )
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(f"A setting is not valid: {str(error).replace('`', '').replace('$.', '')}.") from None


def split_settings(assignments: Iterable[str]) -> dict[str, str]:
    """From texts such as "epochs=3"."""
    parts = [assignment.partition("=") for assignment in assignments if assignment.strip()]
    if wrong := [name for name, equals, _ in parts if not equals]:
        raise UserError(f"Write a setting as name=value, not {wrong[0]!r}.")
    return {name.strip().replace("-", "_"): value.strip() for name, _, value in parts}
