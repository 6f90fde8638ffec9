from typing import Any

from django import forms
from django.contrib.auth.models import User

from studies.lifecycle.monitoring.roster import SELECTIONS, Roster
from studies.participation.standing import Standing


class InvitationForm(forms.Form):
    count = forms.IntegerField(label="How many links", min_value=1, max_value=5000, initial=50)


class ExclusionForm(forms.Form):
    reason = forms.CharField(
        max_length=300, help_text="It goes into the export, so leave out names, panel ids and anything else personal."
    )


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    show = forms.ChoiceField(
        required=False,
        choices=[("", "Everyone"), *((name, label) for name, (label, _) in SELECTIONS.items())],
        widget=forms.Select(attrs={"class": "form-select", "aria-label": "Show"}),
    )

    def matches(self, roster: Roster) -> list[Standing]:
        if not self.is_valid():
            return []
        selection, words = self.cleaned_data["show"], self.cleaned_data["q"].casefold()
        return [
            each
            for each in (roster.select(selection) if selection else roster.standings)
            if words in each.participant.code.casefold()
            or words in each.participant.panel_id.casefold()
            or words == each.participant.receipt.casefold()
        ]


class ColleagueForm(forms.Form):
    user = forms.CharField(
        label="Add a colleague by username",
        max_length=150,
        widget=forms.TextInput(attrs={"autocapitalize": "none", "autocomplete": "off"}),
    )

    def clean_user(self) -> Any:
        name = self.cleaned_data["user"]
        accounts = User.objects.filter(is_active=True)
        user = accounts.filter(username=name).first() or accounts.filter(username__iexact=name).first()
        if user is None:
            raise forms.ValidationError(f"There is no active account “{name}”. An admin can make one.")
        return user
