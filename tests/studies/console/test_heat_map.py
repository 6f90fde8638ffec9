from tests.support.running import PAGE, ROOT
from tests.support.studies import cohort_with


def test_a_study_without_conditions_has_no_heat_map(client, collection, owner):
    cohort_with(PAGE, conditions=[], owner=owner)
    client.force_login(owner)
    assert client.get(f"{ROOT}gaze/heat-map/").status_code == 404
