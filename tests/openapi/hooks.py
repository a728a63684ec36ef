"""Steers Schemathesis to records that exist, and holds the server to its documented error codes."""

import itertools
import os
import random
import re

import schemathesis

ROW_ID = re.compile(r"\b([a-z]+)_(?:[0-9a-f]{16}){1,2}\b")
SEEDED = {"user_id": "user-42", "from_user_id": "user-42", "to_user_id": "user-43", "product_id": "sneakers"}

# The only reasons to refuse a request that fits the schema: rules that the document gives in words.
BEYOND_THE_SCHEMA = [
    "no decimal point",  # JSON Schema counts 8.0 as an integer.
    "expected a string or a whole number",
    "must be a whole number from",  # No pattern bounds a string of digits.
    "must be in the future",
    "must differ from from_user_id",
    "must not be zero",
    "either amount or items",
    'needs "restock"',
    "applies only to the refund of an order",
    "so it needs user_id",
    "differs between the query and the body",
    "ISO 4217",
    "levels deep",
    "could be mistaken for another id",
    "only when units are restocked",
    "^payees: (add up to|go with amount|a payee's amount)",
    "its own payee or seller",
    "has two `(in|out)` limits",
    "together with the amount",
    "a till's key needs the wallet",
    "this scope would ignore it",
    "^If-None-Match: must be",
    "differ from its operations' keys",
    "cannot narrow a journal for hledger",
    "^to: (must be later|must be after|must not be earlier|makes more than)",
    "^(from|to|timezone): must be a (date|zone)",
    "^(source|paid_status|[a-z]+_column): (must name|is only for|is needed)",
    "^from: is needed",
    "^q: must be 1 to",  # Spaces alone.
    "^ignore_column: the column",
    "Idempotency-Key: (begins with a quote|must be valid UTF-8|must be 1 to)",
]

dice = random.Random(1)
keys = itertools.count()
latest_ids = {}


def remember_ids(text):
    latest_ids.update({found[1]: found[0] for found in ROW_ID.finditer(text)})


remember_ids(os.environ["SEEDED_IDS"])


def existing(name, value):
    if not isinstance(value, str) or dice.random() < 0.3:
        return value
    if row_id := ROW_ID.fullmatch(value):
        return latest_ids.get(row_id[1], value)
    return SEEDED.get(name, value)


@schemathesis.hook
def before_call(context, case, kwargs):
    if not case.meta or not case.meta.generation.mode.is_positive:
        return
    if "Idempotency-Key" in case.headers and dice.random() < 0.9:
        case.headers["Idempotency-Key"] = f"key-{next(keys)}"
    for fields in (case.path_parameters, case.body):
        if isinstance(fields, dict):
            fields.update({name: existing(name, value) for name, value in fields.items()})


@schemathesis.hook
def after_call(context, case, response):
    if response.status_code < 300:
        remember_ids(response.text)


@schemathesis.hook
def filter_failure(context, failure, case, response):
    kind = type(failure).__name__
    if kind == "RejectedPositiveData" and response.status_code == 400:
        return not any(re.search(rule, response.json()["detail"]) for rule in BEYOND_THE_SCHEMA)
    if kind == "AcceptedNegativeData" and "`Sekali-Actor`" in failure.message:
        # An empty one counts as absent, and a route that records no author does not read it.
        return False
    if kind == "AcceptedNegativeData" and case.path == "/batch" and response.status_code == 200:
        # A batch that is not atomic refuses a malformed operation in that operation's result.
        return all(result["status_code"] != 400 for result in response.json()["results"])
    return True


@schemathesis.check
def error_code_is_documented(context, response, case):
    if response.status_code >= 400 and case.method.upper() == case.operation.method.upper():
        documented = case.operation.definition.raw["responses"].get(str(response.status_code), {})
        assert f"`{response.json()['code']}`" in documented.get("description", ""), "undocumented code"
