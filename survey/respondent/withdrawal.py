"""Withdrawal codes, and deleting the respondent who has one."""

import re
import unicodedata

from django.db import transaction

from survey import cache
from survey.erasure import erase_deleted
from survey.models import Respondent, Study
from survey.respondent import balance
from survey.respondent.visits import digest
from survey.turns import in_turn

KEPT_RECEIPTS = 50


def new_code(secret: str, label: str) -> str:
    # From the cookie, so that it can be shown again without being stored. From the label too,
    # since a browser's next respondent can have the same cookie.
    return digest("withdrawal:" + secret + label)[:16].upper()


def code_of(respondent: Respondent, secret: str) -> str:
    """Returns the code as it is shown."""
    code = new_code(secret, respondent.label)
    if respondent.withdrawal_digest is None:  # started under version 0.1
        Respondent.objects.filter(pk=respondent.pk).update(withdrawal_digest=digest(code))
    elif respondent.withdrawal_digest != digest(code):  # started under version 0.2
        code = new_code(secret, "")
    return "-".join(re.findall("....", code))


@in_turn()
@transaction.atomic
def withdraw(study: Study, typed: str, form: str) -> bool:
    """Deletes the respondent with this code. Returns whether this form has done so.

    `form` is a random text on the page that was sent. Its receipt tells a double tap from a wrong
    code, and without that text leads to no one.
    """
    study, code = study.locked(), _as_issued(typed)
    receipt = digest(form + code)[:16]
    found = study.respondents.select_for_update().filter(withdrawal_digest=digest(code))
    if respondent := found.first():
        respondent.delete()
        study.withdrawals += 1
        study.withdrawal_receipts = [receipt, *study.withdrawal_receipts][:KEPT_RECEIPTS]
        study.save(update_fields=["withdrawals", "withdrawal_receipts"])
        balance.forget(study)
        cache.forget(study)
        erase_deleted()
    return receipt in study.withdrawal_receipts


def _as_issued(typed: str) -> str:
    """Reads any script's digits, full-width letters, and letters that look like digits."""
    signs = re.findall(r"[^\W_]", unicodedata.normalize("NFKC", typed).upper())
    code = "".join(str(unicodedata.decimal(sign, sign)) for sign in signs)
    return code.translate(str.maketrans("OILАВСЕО", "011ABCE0"))
