import pytest

from studies.protocol.mentions import rename_field


@pytest.mark.parametrize("term", ["reason:source", "reason * source", "reason × source"])
def test_a_hypothesis_follows_a_renamed_factor_however_its_interaction_is_written(term):
    data = {"analysis": {"hypotheses": [{"term": term}]}}
    rename_field(data, "source", "outlet")
    assert data["analysis"]["hypotheses"] == [{"term": "reason:outlet"}]
