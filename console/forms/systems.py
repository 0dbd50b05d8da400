"""The form of a ranking's settings."""

import re
from typing import Any

import msgspec
from django import forms

from annotation.models import Study
from annotation.questions.ranked import NOTHING_TO_RANK, ranked_questions
from annotation.questions.systems import ITEM, Systems, metric_column
from annotation.studies.system_guessing import compared_in, guessed, outputs_of, prompt_among
from annotation.studies.system_settings import questions_of, stamp_of, tasks_of
from annotation.validation import BadDesign, convert
from tabular.labels import as_number

ITEMS_LOOKED_AT = 50
WEIGHT = re.compile(r"(.+?)\s*[=:]\s*([^=:]+)")


class SystemsForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data)
        self.study, self.tasks, columns = study, tasks_of(study), study.dataset.columns
        start = study.task.systems or guessed(study.task, columns.names)
        self.start = start or Systems(prompt=prompt_among(columns.names))
        self.initial = msgspec.structs.asdict(self.start) | {"seen": stamp_of(study.task.systems)}
        self.initial["weights"] = "\n".join(f"{name} = {n:.15g}" for name, n in self.start.weights.items())
        others = compared_in(study.task) if self.start.names else outputs_of(study.task)
        self.outputs = list(dict.fromkeys([*self.start.names, *others])) or [ITEM]
        # A dataset of outputs knows both.
        if not columns.systems:
            self._ask_for_columns()
        self._ask_for_the_rest()

    def _ask_for_columns(self) -> None:
        names = self.study.dataset.columns.names
        hidden = [(name, name) for name in names if name not in self.study.task.columns]
        for number, output in enumerate(self.outputs):
            is_alone = len(self.outputs) == 1
            self.fields[f"system_{number}"] = forms.ChoiceField(
                label="Column that names the system" + ("" if is_alone else f" of {output}"),
                choices=[("", "None" if is_alone else f"None: the system is {output}"), *hidden],
                required=False,
                initial=self.start.names.get(output, ""),
                help_text="" if number else "Workers must not see it",
            )
        self.fields["prompt"] = forms.ChoiceField(
            label="Column that names the prompt",
            choices=[("", "None: each thread, or else each item"), *((name, name) for name in names)],
            required=False,
            help_text="Outputs for one prompt are alike, so without it the intervals may be too narrow",
        )

    def _ask_for_the_rest(self) -> None:
        metrics, lower, has_errors = self._metrics(), [], False
        for key, question in questions_of(self.tasks).items():
            judging = question.judging(self.start.names)
            is_errors = bool(judging and judging.kind == "errors")
            has_errors |= is_errors
            if (judging and not is_errors) or key in self.start.lower_is_better:
                lower.append((key, f"{key}: {question.prompt[:80]}"))
        lower += [(name, f"The metric {name}") for name in metrics]
        fields = dict.fromkeys([*self.start.by, *breakdown_fields(self.study, self.start)])
        lists = {
            "metrics": (
                "Automatic metrics",
                [(name, name) for name in metrics],
                "Each is set against the people's ranking",
            ),
            "lower_is_better": (
                "Low is good on",
                lower,
                "As where people count faults, or choose the worse output",
            ),
            "by": ("Always break the ranking down by", [(name, name) for name in fields], ""),
        }
        for name, (label, choices, hint) in lists.items():
            if choices:
                self.fields[name] = forms.MultipleChoiceField(
                    label=label,
                    choices=choices,
                    required=False,
                    help_text=hint,
                    widget=forms.CheckboxSelectMultiple,
                )
        if has_errors or self.start.weights:
            self.fields["weights"] = forms.CharField(
                label="Penalties for errors",
                required=False,
                max_length=20_000,
                widget=forms.Textarea(
                    {"rows": 4, "placeholder": "Major = 5\nMinor = 1\nMinor/Fluency/Punctuation = 0.1"}
                ),
                help_text="A line for a severity, a category, or severity/category. The rest stay as in MQM",
            )

    def _metrics(self) -> list[str]:
        """The names of what holds a number for each output, to judge by the first items."""
        dataset, taken = self.study.dataset, {*self.start.columns(), *self.study.task.columns}
        items = list(dataset.items.order_by("id").values_list("fields", flat=True)[:ITEMS_LOOKED_AT])
        numeric = [
            name
            for name in dataset.columns.names
            if name not in taken
            and not name.endswith("id")
            and (cells := [item[name] for item in items if item.get(name, "").strip()])
            and all(map(as_number, cells))
        ]
        names = numeric if len(self.outputs) == 1 else [name.rpartition("_")[0] for name in numeric]
        found = [
            n
            for n in names
            if all(metric_column(n, o, numeric, len(self.outputs) == 1) for o in self.outputs)
        ]
        return list(dict.fromkeys([*self.start.metrics, *found]))

    def clean_weights(self) -> dict[str, float]:
        weights = {}
        for line in filter(None, map(str.strip, self.cleaned_data["weights"].splitlines())):
            if not ((found := WEIGHT.fullmatch(line)) and (number := as_number(found[2]))):
                raise forms.ValidationError(
                    f"Write each as a name and a number, such as Major = 5, and not “{line[:40]}”."
                )
            weights[found[1].strip('"')] = float(number)
        return weights

    def systems(self) -> Systems:
        """The settings that were sent, or BadDesign."""
        given, settings = self.cleaned_data, msgspec.to_builtins(self.start)
        settings |= {name: given[name] for name in Systems.__struct_fields__ if name in given}
        if "prompt" in given:
            chosen = {output: given[f"system_{number}"] for number, output in enumerate(self.outputs)}
            settings["names"] = {output: column for output, column in chosen.items() if column}
        known = {*questions_of(self.tasks), *settings.get("metrics", ())}
        settings["lower_is_better"] = [key for key in settings.get("lower_is_better", ()) if key in known]
        systems = convert(settings, Systems)
        if not any(ranked_questions(task, systems) for task in self.tasks):
            raise BadDesign(
                "", NOTHING_TO_RANK if systems.names else "choose the column that names the system"
            )
        return systems


def breakdown_fields(study: Study, systems: Systems) -> list[str]:
    """The columns that a ranking may be broken down by: all but the outputs, and what belongs to just one of two."""
    columns, outputs = study.dataset.columns, list(systems.names) or outputs_of(study.task)
    taken = {*outputs, *systems.names.values(), *columns.media, *systems.metrics}
    endings = tuple(f"_{output.rpartition('_')[2]}" for output in outputs) if outputs[1:] else ()
    return [name for name in columns.names if name not in taken and not name.endswith(endings)]
