"""Browsers for the page's tests: Chromium, or WebKitGTK with PAGE_BROWSER=webkit."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

WEBKIT = os.environ.get("PAGE_BROWSER") == "webkit"
PROGRAM = shutil.which("WebKitWebDriver" if WEBKIT else "chromium")
PLAYER = Path(__file__).with_name("player.js").read_text().strip().removesuffix(";")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Browser:
    def play(self, **wish):
        """Work the controls as `player.js` does, and read the page."""
        return self.run(PLAYER, wish)


class Chromium(Browser):
    def __init__(self, browser):
        self.browser, self.page = browser, browser.new_page(viewport={"width": 320, "height": 568})
        self.troubles = []
        for kind in ("console", "pageerror", "dialog"):
            self.page.on(kind, lambda event: self.troubles.append(event))
        self.page.route(lambda url: not url.startswith("file:"), self._refuse)
        self.open, self.run, self.click = self.page.goto, self.page.evaluate, self.page.click
        self.reload, self.back = self.page.reload, self.page.go_back

    def _refuse(self, route):
        self.troubles.append(route.request.url)
        route.abort()


class WebKit(Browser):
    troubles = ()

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/session"
        self.url += "/" + self.ask("", {"capabilities": {}})["sessionId"]

    def ask(self, command, body, method="POST"):
        request = Request(self.url + command, json.dumps(body).encode(), method=method)
        try:
            with build_opener(ProxyHandler({})).open(request) as answer:
                return json.load(answer)["value"]
        except HTTPError as error:
            raise AssertionError(f"{command}: {error.read().decode()}") from None

    def open(self, url):
        self.ask("/url", {"url": url})

    def run(self, function, argument=None):
        script = f"return (\n{function})(arguments[0])"
        return self.ask("/execute/sync", {"script": script, "args": [argument]})

    def click(self, selector):
        (found,) = self.ask("/element", {"using": "css selector", "value": selector}).values()
        self.ask(f"/element/{found}/click", {})

    def reload(self):
        self.ask("/refresh", {})

    def back(self):
        self.ask("/back", {})


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=PROGRAM, args=QUIET))


@contextmanager
def webkit():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([PROGRAM, f"--port={port}"]) as driver:
        try:
            time.sleep(2)  # it does not say when it is listening
            yield (browser := WebKit(port))
            browser.ask("", {}, "DELETE")
        finally:
            driver.terminate()


start_browser = webkit if WEBKIT else chromium
