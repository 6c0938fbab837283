"""A respondent's browser without scripts, in Chromium or in Firefox, and a proxy with HTTPS."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from marionette_driver.marionette import Marionette
from playwright.sync_api import Error

from tests.support import ROOT, program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def button(words):
    return f"(//button | //a)[starts-with(normalize-space(), '{words}')]"


class Phone:
    """Each kind has go, back, forward, reload, value, click and tap_at."""

    @property
    def text(self):
        return self.value("document.body?.innerText") or ""  # between two pages

    @property
    def chosen(self):
        return self.value("[...document.querySelectorAll(':checked')].map(each => each.value)")

    @property
    def code(self):
        return self.value("document.getElementById('withdrawal-code').innerText")

    def choose(self, answer):
        self.click(f"//label[input/@value='{answer}']")

    def place_of(self, words):
        """Returns the middle of the button, on the screen."""
        return self.value(
            f"""(found => {{
                found.scrollIntoView({{block: "nearest"}});
                const box = found.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }})(document.evaluate("{button(words)}", document).iterateNext())"""
        )

    def pause(self):
        """Skips the second for which a new page's final buttons are out of reach."""
        self.value("document.getAnimations().forEach(each => each.finish())")

    def press(self, words):
        self.pause()
        place = self.place_of(words)
        self.value("document.body.id = 'left'")
        self.click(button(words))
        wait_until(lambda: self.value("document.readyState == 'complete' && !document.body.id"))
        return place

    def answer(self, *answers):
        for answer in answers:
            self.choose(answer)
            self.press("Finish" if "Finish" in self.text else "Next")


class Chromium(Phone):
    def __init__(self, context):
        self.page = page = context.new_page()
        self.go, self.reload = page.goto, page.reload
        self.back, self.forward = page.go_back, page.go_forward

    def value(self, expression):
        with suppress(Error):  # the page has just been left
            return self.page.evaluate(expression)
        self.page.wait_for_load_state()
        return self.page.evaluate(expression)

    def click(self, path):
        self.page.click(f"xpath={path}")

    def tap_at(self, x, y):
        self.page.mouse.click(x, y)


class Firefox(Phone):
    def __init__(self, driver):
        self.driver, self.go, self.reload = driver, driver.navigate, driver.refresh
        self.back, self.forward = driver.go_back, driver.go_forward

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def click(self, path):
        self.driver.find_element("xpath", path).click()

    def tap_at(self, x, y):
        self.driver.actions.sequence("pointer", "finger").pointer_move(x, y).click().perform()


@contextmanager
def firefox(folder):
    # Without name look-ups it cannot call home.
    prefs = {"javascript.enabled": False, "network.dns.disabled": True}
    options = {"bin": program("firefox-esr", "firefox"), "gecko_log": str(folder / "gecko.log")}
    driver = Marionette(port=free_port(), headless=True, prefs=prefs, **options)
    try:
        driver.start_session()
        driver.set_window_rect(width=375, height=800)
        yield driver
        driver.quit(in_app=False)
    finally:
        driver.cleanup()


@contextmanager
def caddy(folder, url, upstream):
    """Runs the project's Caddyfile, kept to loopback, free ports and its own certificates."""
    health = free_port()
    local = "admin off\ndefault_bind 127.0.0.1\nskip_install_trust\nauto_https disable_redirects"
    text = (ROOT / "Caddyfile").read_text().replace("admin off", local)
    (folder / "Caddyfile").write_text(text.replace(":2020", f":{health}"))
    env = {"MODESURVEY_URL": url, "UPSTREAM": f"127.0.0.1:{upstream}", "HOME": str(folder)}
    with subprocess.Popen(
        [program("caddy"), "run"], cwd=folder, env=env, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any("certificate obtained" in line for line in process.stderr)
            yield
        finally:
            process.terminate()
