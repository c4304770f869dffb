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
        return self.run(PLAYER, {name: it for name, it in wish.items() if it is not None})

    def forget(self):
        """Clear what local files have kept, as on a new phone."""
        self.run("() => location.protocol === 'file:' && localStorage.clear()")


class Chromium(Browser):
    def __init__(self, browser):
        self.browser, self.page = browser, browser.new_page(viewport={"width": 320, "height": 568})
        self.troubles = []
        for kind in ("console", "pageerror", "dialog"):
            self.page.on(kind, lambda event: self.troubles.append(event))
        self.page.route(lambda url: not url.startswith("file:"), self._refuse)
        self.open, self.run, self.reload = self.page.goto, self.page.evaluate, self.page.reload

    def download(self, selector):
        with self.page.expect_download() as saving:
            self.page.click(selector)
        return saving.value.path().read_text(encoding="utf-8")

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

    def download(self, selector):
        """This driver saves no files, so the text is taken as it is handed to the browser."""
        taking = """(selector) => new Promise((give) => {
            URL.createObjectURL = (file) => give(file.text());
            HTMLAnchorElement.prototype.click = () => {};
            document.querySelector(selector).click();
        })"""
        return self.run(taking, selector)

    def reload(self):
        self.ask("/refresh", {})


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
