"""The rows of the paper's tables: each one's model, and the paper's figures on its test split."""

from typing import NamedTuple

from modeling.tweets.features import BEST_COMBINATION, QT_SVM, QUESTION_FEATURES, WITH_PRIOR

# Train, dev and test.
SPLIT_SIZES = 3200, 797, 1000


class Row(NamedTuple):
    # Macro precision, recall and F1.
    figures: str
    # None for a BiLSTM.
    features: list[str] | None = None


BILSTM, BILSTM_WITH_PRIOR = "BiLSTM(QT)", "BiLSTM(PT + QT)"
ALL_TOPICS, PRIOR_ADDED = "+ ALL topic features (QT-SVM)", "QT-SVM + Embed(PT) + Sbj(PT)"
BEST = "Best combination: + Specific + LDA + GTopic"
TABLE_1 = {
    "SVM Embed(QT)": Row("67.6 / 67.8 / 67.6", ["embedding"]),
    "SVM Unigrams(QT)": Row("68.8 / 68.9 / 68.9", ["unigrams"]),
    BILSTM: Row("71.0 / 70.9 / 70.8"),
    "SVM Unigrams(QT) + QFeatures(QT)": Row("73.5 / 73.5 / 73.5", QUESTION_FEATURES),
    "+ NounEmbed(QT)": Row("72.9 / 72.9 / 72.9", [*QUESTION_FEATURES, "nouns"]),
    "+ Specific(QT)": Row("73.1 / 73.1 / 73.1", [*QUESTION_FEATURES, "specificity"]),
    "+ LDA(QT)": Row("73.4 / 73.4 / 73.4", [*QUESTION_FEATURES, "lda"]),
    "+ GTopic(QT)": Row("73.5 / 73.6 / 73.5", [*QUESTION_FEATURES, "topics"]),
    ALL_TOPICS: Row("73.9 / 74.0 / 73.9", QT_SVM),
}
TABLE_2 = {
    BILSTM_WITH_PRIOR: Row("70.3 / 70.1 / 70.2"),
    PRIOR_ADDED: Row("74.4 / 74.5 / 74.5", WITH_PRIOR),
    "+ Specific(PT)": Row("74.7 / 74.8 / 74.8", [*WITH_PRIOR, "specificity:prior"]),
    "+ LDA(PSnippet)": Row("74.7 / 74.8 / 74.8", [*WITH_PRIOR, "lda:prior_snippet"]),
    "+ GTopic(PSnippet)": Row("74.8 / 74.9 / 74.8", [*WITH_PRIOR, "topics:prior_snippet"]),
    "+ NounEmbed(PT + PSnippet)": Row("75.1 / 75.2 / 75.2", [*WITH_PRIOR, "nouns:prior+prior_snippet"]),
    BEST: Row("75.4 / 75.5 / 75.5", BEST_COMBINATION),
}
# Precision and recall of each label.
TABLE_3 = {
    ALL_TOPICS: {"RQ": "71.3 / 72.4", "IQ": "76.5 / 75.5"},
    PRIOR_ADDED: {"RQ": "71.7 / 73.3", "IQ": "77.1 / 75.7"},
    BEST: {"RQ": "72.9 / 74.2", "IQ": "77.9 / 76.8"},
}
# Questions, and the percentage of them that is rhetorical.
TABLE_4 = {
    "Computers & Electronics": (85, 20),
    "Internet & Telecom": (70, 23),
    "Games": (94, 24),
    "Autos & Vehicles": (34, 29),
    "Home & Garden": (41, 56),
    "Law & Government": (74, 58),
    "Books & Literature": (42, 60),
    "Sensitive Subjects": (41, 71),
}
