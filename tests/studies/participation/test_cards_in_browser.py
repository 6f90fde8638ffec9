"""How cards behave under a real pointer and keyboard."""

import pytest
from playwright.sync_api import expect

from studies.models import Area, Article, Click, Exposure
from studies.models.events import MouseClick
from tests.support.server import wait_for
from tests.support.studies import cohort_with, reading

pytestmark = pytest.mark.usefixtures("collection")

CARD, PHONE = "article[data-article]", {"width": 390, "height": 800}


def join(page):
    page.goto("/s/study/")
    with page.expect_navigation():
        page.locator("main form button").first.click()


def test_saving_a_rating_comes_back_to_the_same_place_on_the_list(page):
    Article.objects.update(picture="some.webp")
    cohort_with(reading(question="Good?", labels=["No", "Yes"]))
    page.set_viewport_size(PHONE)
    join(page)
    ninth = page.locator(CARD).nth(8)
    ninth.evaluate("card => scrollBy(0, card.getBoundingClientRect().top - 200)")
    ninth.click()
    page.get_by_label("Yes").check()
    page.get_by_role("button", name="Save and go back").click()
    page.wait_for_url("**/s/study/")
    assert ninth.bounding_box()["y"] == pytest.approx(200, abs=2)


def test_a_pop_up_opens_on_hover_and_by_keyboard_and_closes_on_leaving_and_on_escape(page):
    cohort_with(reading(), condition={"placement": "on-hover"})
    join(page)
    trigger, explanation = page.locator(f"{CARD} summary").first, page.locator("[data-explanation]").first
    trigger.hover()
    expect(explanation).to_be_visible()
    page.mouse.move(5, 5)
    expect(explanation).to_be_hidden()
    trigger.press("Enter")
    expect(explanation).to_be_visible()
    page.wait_for_timeout(50)  # for the toggle event
    page.keyboard.press("Escape")
    expect(explanation).to_be_hidden()
    expect(trigger).to_be_focused()
    page.reload()
    assert wait_for(lambda: Exposure.objects.filter(slot=1, popup_opens=2).exists(), 10)


def test_a_pop_ups_openings_in_two_tabs_add_up(page):
    cohort_with(reading(), condition={"placement": "pop-up"})
    join(page)
    for tab in (page, page.context.new_page()):
        tab.goto("/s/study/")
        tab.locator(f"{CARD} summary").first.click()
        tab.wait_for_timeout(50)  # for the toggle event
        tab.reload()
    assert wait_for(lambda: Exposure.objects.filter(slot=1, popup_opens=2).exists(), 10)


def test_a_pop_up_that_opens_on_hover_opens_on_a_tap_too(browser, live_server):
    cohort_with(reading(), condition={"placement": "on-hover"})
    with browser.new_context(base_url=live_server.url, viewport=PHONE, has_touch=True) as context:
        join(page := context.new_page())
        page.locator(f"{CARD} summary").first.tap()
        page.wait_for_timeout(400)
        assert page.locator("[data-explanation]").first.is_visible()


def test_a_picture_has_one_size_in_every_placement_of_a_study(page):
    levels = [{"name": each, "placement": each} for each in ("above-title", "beside-picture", "pop-up")]
    factor = {"name": "where", "varies": "card", "levels": levels}
    cohort_with(reading(), condition={"says": "A long sentence. " * 12, "layout": "grid"}, factors=[factor])
    join(page)
    for size in ({"width": 1280, "height": 900}, PHONE):
        page.set_viewport_size(size)
        boxes = [tile.bounding_box() for tile in page.locator(".tile").all()]
        assert len({(round(box["width"]), round(box["height"])) for box in boxes}) == 1


def test_a_slow_double_click_makes_one_choice(page):
    cohort_with(reading(task="choose", ends_by="articles", amount=5))
    join(page)
    with page.expect_navigation():
        page.locator(CARD).first.click(position={"x": 100, "y": 100})
    page.mouse.down()
    page.mouse.up()
    page.wait_for_timeout(700)
    assert Click.objects.count() == 1
    with page.expect_navigation():
        page.locator(CARD).first.click()
    assert Click.objects.count() == 2


def test_headlines_pictures_and_presses_are_recorded_where_they_are(page):
    Article.objects.filter(category="Sport").update(picture="some.webp")
    cohort_with(reading(record_areas=True))
    join(page)
    card = page.locator(CARD).first
    boxes = {"headline": card.locator("h2").bounding_box(), "picture": card.locator(".tile, img").bounding_box()}
    before = page.evaluate("Date.now()")
    with page.expect_navigation():
        page.mouse.click(300, 300)
    press = wait_for(MouseClick.objects.first, 10)
    assert (press.step, press.x, press.y, press.screen_width) == ("read", 300, 300, 1280)
    assert before - 5 <= press.browser_time.timestamp() * 1000 <= page.evaluate("Date.now()")
    for part, box in boxes.items():
        area = Area.objects.filter(exposure__draw=1, exposure__slot=1, part=part, width__gt=0).latest("browser_time")
        assert {name: getattr(area, name) for name in box} == pytest.approx(box, abs=0.5)
