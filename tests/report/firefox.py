"""Firefox behind the few calls of Playwright's `Page` that the log's tests make.

Playwright drives only its own build of Firefox, so this uses Mozilla's Marionette.
"""

import shutil
from contextlib import contextmanager
from types import SimpleNamespace

from tests.support import optional, require

_NAMED_KEYS = {"Tab": "\ue004", "Escape": "\ue00c", "Space": " "}


@contextmanager
def firefox(workspace):
    marionette = optional("marionette_driver.marionette")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "needs Firefox on PATH")
    log = str(workspace / "gecko.log")
    driver = marionette.Marionette(
        bin=program, port=0, headless=True, workspace=str(workspace), gecko_log=log
    )
    try:
        driver.start_session()
        driver.timeout.script = 120
        yield driver
    finally:
        driver.cleanup()


class FirefoxPage:
    def __init__(self, driver):
        self._driver = driver
        self._tab = driver.open(type="tab", focus=True)["handle"]
        self.keyboard = SimpleNamespace(
            press=lambda key: self._type(_NAMED_KEYS.get(key, key)), type=self._type
        )
        self.context = SimpleNamespace(new_page=lambda: FirefoxPage(driver))

    @property
    def driver(self):
        if self._driver.window != self._tab:
            self._driver.switch_to_window(self._tab)
        return self._driver

    @property
    def url(self):
        return self.driver.get_url()

    def _type(self, text):
        self.driver.actions.sequence("key", "keyboard").send_keys(text).perform()

    def _find(self, selector):
        self.wait_for_selector(selector)
        return self.driver.find_element("css selector", selector)

    def goto(self, url):
        self.driver.navigate(url)

    def reload(self):
        self.driver.refresh()

    def close(self):
        if self._tab in self._driver.window_handles:
            self._driver.switch_to_window(self.driver.close()[0])

    def evaluate(self, script, argument=None):
        call = f"const value = ({script}); return typeof value === 'function' ? value(arguments[0]) : value"
        return self.driver.execute_script(call, [argument], sandbox=None)

    def wait_for_function(self, script, arg=None):
        optional("marionette_driver").Wait(self.driver, 15).until(lambda _: self.evaluate(script, arg))

    def wait_for_selector(self, selector):
        self.wait_for_function("selector => !!document.querySelector(selector)", selector)

    def click(self, selector):
        self._find(selector).click()

    def fill(self, selector, text):
        self._find(selector).clear()
        self._find(selector).send_keys(text)

    def select_option(self, selector, value):
        self.click(f"{selector} [value='{value}']")

    def input_value(self, selector):
        return self._find(selector).get_property("value")

    def text_content(self, selector):
        return self._find(selector).get_property("textContent")

    def is_visible(self, selector):
        return self._find(selector).is_displayed()
