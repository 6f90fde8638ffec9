from django.urls import URLPattern, URLResolver, include, path

from studies.console.builder import (
    as_yaml,
    conditions,
    creating,
    factors,
    groups,
    hypotheses,
    item_urls,
    overview,
    settings,
    steps,
)
from studies.console.texts import document, translation

design: list[URLPattern | URLResolver] = [
    path("checks/", overview.checks, name="design-checks"),
    path("preview/", overview.preview, name="preview"),
    path("delete/", overview.delete, name="delete-study"),
    path("basics/", settings.basics, name="edit-basics"),
    *(path(f"{name}/", settings.section, {"name": name}, name=f"edit-{name}") for name in settings.SECTIONS),
    path("yaml/", as_yaml.edit, name="edit-yaml"),
    path("protocol.yaml", as_yaml.download, name="download-yaml"),
    path("translation/", translation.page, name="edit-translation"),
    path("texts.<slug:format>", translation.download, name="download-texts"),
    path("document/", document.download, name="study-document"),
    path("wording/", conditions.wording, name="edit-wording"),
    path("new-condition/", conditions.edit, name="add-condition"),
    path("conditions/<slug:name>/", conditions.edit, name="edit-condition"),
    path("conditions/<slug:name>/change/", conditions.remove, name="remove-condition"),
    path("new-factor/", factors.add, name="add-factor"),
    path("factors/<slug:name>/", factors.edit, name="edit-factor"),
    path("factors/<slug:name>/change/", factors.remove, name="remove-factor"),
    path("factors/<slug:name>/new-level/", factors.edit_level, name="add-level"),
    path("factors/<slug:name>/levels/<slug:level>/", factors.edit_level, name="edit-level"),
    path("factors/<slug:name>/levels/<slug:level>/change/", factors.remove_level, name="remove-level"),
    path("common/", factors.common, name="edit-common"),
    path("cells/", overview.cells, name="design-cells"),
    path("hypotheses/", hypotheses.edit, name="edit-hypotheses"),
    path("groups/", groups.edit, name="edit-groups"),
    path("groups/arrange/", groups.arrange, name="arrange-groups"),
    path("new-step/", steps.choose_kind, name="choose-step"),
    path("new-step/<slug:kind>/", steps.add, name="add-step"),
    path("steps/<slug:name>/", steps.edit, name="edit-step"),
    path("steps/<slug:name>/change/", steps.change, name="change-step"),
    *item_urls.design,
]

urlpatterns = [
    path("", overview.studies, name="studies"),
    path("new/", creating.new, name="new-study"),
    path("studies/<slug:slug>/", overview.design, name="design"),
    path("studies/<slug:slug>/design/", include(design)),
]
