"""Chromium and Firefox as the system has them, behind one small interface."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

PROGRAMS = {
    "chromium": (["chromium", "chromium-browser"], ["chromedriver"]),
    "firefox": (["firefox-esr", "firefox"], ["geckodriver"]),
}
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
WATCH = """() => {
    window.faults = [];
    addEventListener("error", ({ message }) => faults.push(message));
    addEventListener("securitypolicyviolation", ({ blockedURI }) => faults.push(blockedURI));
}"""


def start(name):
    """With both paths given, Selenium downloads nothing."""
    program, driver = map(find, PROGRAMS[name])
    kind = webdriver.chrome if name == "chromium" else webdriver.firefox
    options = kind.options.Options()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    if name == "chromium":
        options.arguments.extend(QUIET + ["--no-sandbox"] * (os.geteuid() == 0))
    browser = kind.webdriver.WebDriver(options=options, service=kind.service.Service(driver))
    browser.script.pin(WATCH)
    return browser


def find(names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"{names[0]} is not on PATH"
    )


class Page:
    def __init__(self, browser):
        self.browser = browser

    def run(self, script, *arguments):
        """Wait for two frames first, so that scrolling and the like have had their effect."""
        return self.browser.execute_script(
            "const frame = () => new Promise(requestAnimationFrame);"
            "const all = (selector) => [...document.querySelectorAll(selector)];"
            f"return frame().then(frame).then(() => {script})",
            *arguments,
        )

    def open(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)
        return self

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.browser.browsing_context.set_viewport(self.browser.current_window_handle, size)

    def texts(self, selector):
        return self.run("all(arguments[0]).map((one) => one.textContent)", selector)

    def text(self, selector):
        (text,) = self.texts(selector)
        return text.strip()

    def listed(self, name="queries"):
        return self.run("all(arguments[0]).map((row) => +row.dataset.query)", f"#{name} .row")

    def in_sight(self, selector):
        """Whether the top and the bottom of an element can be seen."""
        return self.run(
            """all(arguments[0]).some((one) => {
                const { left, top, bottom } = one.getBoundingClientRect();
                const isSeen = (y) => one.contains(document.elementFromPoint(left + 5, y));
                return isSeen(top + 3) && isSeen(bottom - 3);
            })""",
            selector,
        )

    def focused(self):
        return self.run("document.activeElement.id")

    def click(self, selector, having=""):
        found = self.browser.find_elements(By.CSS_SELECTOR, selector)
        next(one for one in found if having in one.get_property("textContent")).click()

    def search(self, words):
        field = self.browser.find_element(By.ID, "search")
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(Keys.BACKSPACE, words)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def hold(self, key, repeats):
        actions = ActionChains(self.browser, duration=0)
        for _ in range(repeats):
            actions.key_down(key)
        actions.key_up(key).perform()
