"""A school on loopback: an OpenID Connect provider, `livekt serve`, and Caddy in front with TLS."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import httpx2

from tests.browser.harness import PATIENCE_MS, Dashboard, free_port, listens

PROVIDER = Path(sys.prefix, "provider", "bin", "oidc-provider-mock")
MISSING = (
    "" if PROVIDER.exists() and shutil.which("caddy") else "See .ci/run for Caddy and a provider."
)


class School(ExitStack):
    """Everyone has an account, and only `teachers` are listed."""

    def __init__(self, folder, teachers, moodle_sites=()):
        super().__init__()
        self.folder, self.log, self.settings = folder, folder / "livekt.log", folder / "livekt.toml"
        self.port, self._provider_port, self._public_port = free_port(), free_port(), free_port()
        self.url = f"https://localhost:{self._public_port}"
        self.issuer, self.moodle_sites = f"http://127.0.0.1:{self._provider_port}", moodle_sites
        self.set_list(teachers)

    def __enter__(self):
        caddyfile = self.folder / "Caddyfile"
        caddyfile.write_text(
            "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n}\n"
            f"{self.url} {{\n bind 127.0.0.1\n tls internal\n"
            f" reverse_proxy 127.0.0.1:{self.port}\n}}\n"
        )
        commands = {
            "provider": [PROVIDER, "--port", self._provider_port, "--require-nonce", "true"],
            "caddy": ["caddy", "run", "--config", caddyfile],
            "livekt": [sys.executable, "-m", "livekt_core", "serve", self.settings],
        }
        with ExitStack() as started:
            self.processes = {
                name: self._start(name, its, started) for name, its in commands.items()
            }
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not all(map(listens, (self.port, self._provider_port, self._public_port))):
                has_ended = any(one.poll() is not None for one in self.processes.values())
                if has_ended or time.monotonic() > deadline:
                    raise RuntimeError("".join(it.read_text() for it in self.folder.glob("*.log")))
                time.sleep(0.1)
            self.push(started.pop_all())
        return self

    def _start(self, name, command, stack):
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder / "caddy"))
        with (self.folder / f"{name}.log").open("wb") as log:
            process = subprocess.Popen(
                list(map(str, command)), env=os.environ | homes, stdout=log, stderr=log
            )
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    def set_list(self, teachers):
        self.settings.write_text(
            f'address = "{self.url}"\ndata = "data"\nport = {self.port}\n'
            f"teachers = {json.dumps([f'{name}@school.invalid' for name in teachers])}\n"
            f"moodle_sites = {json.dumps(list(self.moodle_sites))}\n"
            f'[provider]\nissuer = "{self.issuer}"\nclient_id = "livekt"\nclient_secret = "s"\n'
        )

    def sign_in(self, browser, name):
        """A new browser, left on whatever page the sign-in ends at."""
        tab = Dashboard(browser, self.url, ignore_https_errors=True)
        tab.page.goto(self.url)
        tab.page.get_by_role("link", name="Sign in").click()
        self.authorise(tab.page, name)
        return tab

    def authorise(self, page, name):
        claims = {"email": f"{name}@school.invalid", "email_verified": True}
        httpx2.put(
            f"{self.issuer}/users/id-{name}", json=claims, trust_env=False
        ).raise_for_status()
        page.locator("input[name=sub]").first.fill(f"id-{name}")
        page.get_by_role("button", name="Authorize").click()
        page.wait_for_url(f"{self.url}/**")

    def restart(self):
        (old := self.processes["livekt"]).kill()
        old.wait()
        self.processes["livekt"] = self._start("livekt", old.args, self)
