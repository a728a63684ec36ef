"""Uses the client that openapi-python-client makes. generators.test.js puts it beside this file."""

import io
import json
import os

from jsonschema import Draft202012Validator
from sekali_client import AuthenticatedClient, models
from sekali_client.api.events import list_events
from sekali_client.api.gateways import reconcile
from sekali_client.api.money import batch, charge, topup
from sekali_client.api.operations import get_operation
from sekali_client.types import File

client = AuthenticatedClient(os.environ["SEKALI_URL"], os.environ["SEKALI_API_KEY"], httpx_args={"trust_env": False})

body = models.Topup(user_id="py", amount=500, reference="python", metadata=models.Metadata.from_dict({"a": 1}))
receipt = topup.sync(client=client, body=body, idempotency_key="python-topup")
assert receipt.new_balance == 500
assert get_operation.sync("python-topup", client=client).body == receipt

refusal = charge.sync(client=client, body=models.Charge(user_id="py", amount=900), idempotency_key="python-charge")
assert (refusal.code, refusal.available) == (models.ErrorCode.INSUFFICIENT_FUNDS, 500)

operations = [
    models.BatchHold(type_=models.BatchHoldType.HOLD, idempotency_key="python-small", user_id="py", amount=200),
    models.BatchCharge(type_=models.BatchChargeType.CHARGE, idempotency_key="python-large", user_id="py", amount=900),
]
answer = batch.sync(client=client, body=models.Batch(operations=operations))
assert [type(result.body) for result in answer.results] == [models.HoldReceipt, models.Problem]

report = File(io.BytesIO(b"Order ID,Transaction status,Amount\nti_5f0c2a9e41d7b3886e1fa0c4d92b7e63,pending,50000\n"))
assert reconcile.sync(client=client, body=report, gateway=models.Issuer.MIDTRANS, dry_run=True).rows == 1

[event] = list_events.sync(client=client, reference="python").data
assert event.data.metadata["a"] == 1

# Each event fits its schema, and has no field that the schema leaves out.
with open("openapi.json") as file:
    components = json.load(file)["components"]
validator = Draft202012Validator({"$ref": "#/components/schemas/Page_EventView", "components": components})
page = list_events.sync_detailed(client=client, limit=1000)
validator.validate(json.loads(page.content))
for event in page.parsed.data:
    assert not event.data.additional_properties, event
topics = {event.type_.value.split(".")[0] for event in page.parsed.data}
assert topics >= {"transaction", "order", "job", "hold", "wallet", "intent", "notification", "anomaly"}, topics

print("All calls were answered as described.")
