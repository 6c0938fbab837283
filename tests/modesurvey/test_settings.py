import logging
import re

from modesurvey.logs import AnonymousFormatter
from tests.support import run

BEHIND_A_PROXY = """
from django.test import Client
browser = Client(enforce_csrf_checks=True, headers={"host": "study.example.org"})
cookie = browser.get("/admin/login/", secure=True).cookies["csrftoken"]
for origin in ("https://study.example.org", "https://other.example.org"):
    form = {"csrfmiddlewaretoken": cookie.value}
    sent = browser.post("/admin/login/", form, secure=True, headers={"origin": origin})
    print(sent.status_code)
print(cookie["secure"])
"""


def test_the_public_address_admits_its_own_forms_only(tmp_path):
    address = {"MODESURVEY_URL": "https://Study.example.org/"}
    result = run(tmp_path / "data", "shell", "-v0", "-c", BEHIND_A_PROXY, env=address)
    assert result.stdout.split() == ["200", "403", "True"], result.stderr


def test_an_errors_message_is_not_logged():
    sent = "panel" + "-42"
    try:
        int(sent)
    except ValueError as error:
        failure = (ValueError, error, error.__traceback__)
    record = logging.LogRecord("django.request", 40, "log.py", 1, "At %s", (sent,), failure)
    text = AnonymousFormatter().format(record)
    assert "ValueError" in text and "int(sent)" in text and sent not in text


def test_the_front_page_leads_to_the_dashboard(client, db):
    link = re.search(r'href="([^"]+)">Researchers', client.get("/").text)[1]
    assert "Log in" in client.get(link, follow=True).text
