"""The builder's words for the schema's names, where the name itself would not do."""

from studies.protocol.styles import STYLES

LABELS = {
    "accept": "Answers that pass",
    "actual_question": "Question after reading",
    "after_click": "After an article is opened",
    "agree": "Button",
    "background": "Earlier readers",
    "cap": "Cap on participants",
    "check": "Use as a check",
    "closes": "Recruitment closes",
    "code": "Completion code",
    "collection": "Articles",
    "conditions": "Only in these conditions",
    "delete_panel_ids_on": "Delete panel ids on",
    "ends_by": "Ends",
    "explainer": "Explained by",
    "finished_code": "Code for finishing",
    "grid": "Grid heading",
    "keep_latest": "Keep only the latest",
    "labels": "Rating labels",
    "max_age_days": "Oldest article, in days",
    "max_failed_checks": "Most failed attention checks",
    "min_articles": "Fewest articles to open",
    "min_minutes": "Fewest minutes",
    "min_readers": "Fewest readers to cite",
    "no_consent_code": "Code for no consent",
    "opens": "Recruitment opens",
    "outcome": "Primary outcome",
    "paid_after_days": "Days of attendance for payment",
    "paths": "Meta paths",
    "ranker": "Ranked by",
    "return_url": "Return URL",
    "reverse": "Reverse-keyed",
    "screened_out_code": "Code for being screened out",
    "show": "Explanation",
    "source": "Participants come from",
    "window_hours": "Window, in hours",
    "with_consent": "On the consent page",
}

# In place of the schema's descriptions, where those speak of YAML values or would only repeat the form's label.
HELP = {
    "amount": "How many minutes, days or whatever else ends it.",
    "background": "They give the first participants someone to cite. The debrief discloses simulated ones.",
    "cap": "Empty means no limit.",
    "condition": "A phase with one condition for everyone, such as a run-in, is not analysed.",
    "control": "The condition to compare the others with.",
    "finished_code": "Empty gives each person their own.",
    "kind": "",
    "learn_from": "",
    "required": "",
    "reverse": "Scored from high to low.",
    "screened_out_code": "",
    "show": "One that is not shown is still recorded, but never sent to the browser.",
    "source": "",
    "task": "Choosing picks one article from each of a series of lists, without opening it.",
}

_PATHS = {path: f"{style.label} ({path})" if path.isupper() else style.label for path, style in STYLES.items()}
CHOICES = {
    "after_click": {"refill": "Refill its slot", "rerank": "Rank the list again"},
    "background": {
        "none": "None: start with no readers",
        "log": "The collection's imported click log",
        "study": "Another study's participants",
        "pilot": "A pilot's participants",
        "simulated": "Simulated readers",
    },
    "check": {"": "No", "screening": "Screening question", "attention": "Attention check"},
    "condition": {"": "Follows each group's order"},
    "control": {"": "The first condition"},
    "ends_by": {
        "articles": "After a number of articles",
        "active-minutes": "After minutes of activity",
        "minutes": "After a number of minutes",
        "hours": "After a number of hours",
        "days": "After a number of days",
        "date": "On a shared date",
        "readers": "When enough people have read",
        "researcher": "When you end it",
    },
    "kind": {"likert": "Likert scale", "single": "Single choice", "multiple": "Multiple choice"},
    "language": {"en": "English", "de": "German", "it": "Italian"},
    "learn_from": {"everyone": "Everyone, as they read", "background": "The earlier readers alone"},
    "outcome": {"scale": "A questionnaire scale", "promotion": "Promotion (paired rating)"},
    "paths": _PATHS,
    "placement": {"above-title": "Above the title", "beside-picture": "Beside the picture", "pop-up": "In a pop-up"},
    "show": {"none": "Not shown", "text": "A sentence", "bar": "A bar", "both": "A sentence and a bar"},
    "source": {
        "open": "An open link",
        "invitation": "Personal invitation links",
        "prolific": "Prolific",
        "sona": "SONA",
        "panel": "Another panel",
    },
    "task": {"read": "Read freely", "choose": "Choose one from each list"},
}

# Each kind of step's name and icon.
STEPS = {
    "consent": ("Consent", "shield-check"),
    "page": ("Page", "file-text"),
    "questionnaire": ("Questionnaire", "list-checks"),
    "interests": ("Interests", "tags"),
    "reading": ("Reading phase", "newspaper"),
    "wait": ("Wait", "hourglass"),
    "style-rating": ("Style rating", "star"),
    "paired-rating": ("Paired rating", "scale"),
    "debrief": ("Debrief", "message-circle"),
    "finish": ("Finish", "flag"),
}


def plain(name: str) -> str:
    words = name.replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def label_of(setting: str) -> str:
    return LABELS.get(setting) or plain(setting)


def choice_label(setting: str, value: str) -> str:
    return CHOICES.get(setting, {}).get(value) or plain(value)
