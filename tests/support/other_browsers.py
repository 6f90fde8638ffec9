"""Debian's Firefox and WebKit, through WebDriver, since Playwright drives only its own builds of them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import NoSuchFrameException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = {"firefox": ("firefox-esr", "geckodriver"), "webkit": ("WebKitWebDriver", "Xvfb")}


class Tab:
    """The few things that these tests do, by CSS selector."""

    def __init__(self, driver, base_url):
        self.driver, self.base_url = driver, base_url

    def goto(self, path):
        self.driver.get(self.base_url + path)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def click(self, selector):
        target = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        self.until(lambda: target.value_of_css_property("pointer-events") != "none")
        target.click()

    def follow(self, selector):
        """Clicks, and waits for the next page."""
        self._leaving(lambda: self.click(selector))

    def back(self):
        self.driver.back()

    def until(self, found):
        unloading = [NoSuchFrameException]  # WebKit's answer to a question that a page is left in the middle of
        return WebDriverWait(self.driver, 20, poll_frequency=0.05, ignored_exceptions=unloading).until(
            lambda _: found()
        )

    def _leaving(self, action):
        page = self.find("html")
        action()
        self.until(lambda: staleness_of(page)(self.driver))
        self.until(lambda: self.driver.execute_script("return document.readyState") == "complete")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


LAUNCHERS = {"firefox": firefox, "webkit": webkit}
