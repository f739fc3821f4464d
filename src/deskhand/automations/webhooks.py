"""Calls from other systems. Each automation has a secret of its own, which opens nothing else."""

import hmac
from collections.abc import Mapping
from hashlib import sha256

from deskhand.core.automations import Automation, Webhook
from deskhand.core.errors import ConflictError
from deskhand.runtime.parts import Parts

MAX_BODY_BYTES = 128 * 2**10
MAX_QUEUED = 100
_SAME_BODY_SECONDS = 300
_DELIVERY_HEADERS = ("idempotency-key", "x-github-delivery", "webhook-id")


def secret_name(automation: Automation) -> str:
    return f"WEBHOOK_{automation.id.upper()}_SECRET"


def authenticated(parts: Parts, automation: str, headers: Mapping[str, str], body: bytes) -> bool:
    """By the secret as a bearer token, or by GitHub's signature of the body."""
    standing = parts.store.automations.find(automation)
    if not standing or standing.automation.id != automation or not isinstance(standing.automation.trigger, Webhook):
        return False
    if not (secret := parts.store.secrets.all().get(secret_name(standing.automation))):
        return False
    scheme, _, token = headers.get("authorization", "").partition(" ")
    proofs = [
        (token.strip() if scheme.lower() == "bearer" else "", secret),
        (headers.get("x-hub-signature-256", ""), f"sha256={hmac.new(secret.encode(), body, sha256).hexdigest()}"),
    ]
    return any(hmac.compare_digest(given.encode(errors="replace"), right.encode()) for given, right in proofs)


def receive(parts: Parts, automation: str, headers: Mapping[str, str], body: bytes) -> bool:
    """False for a repeat: of a delivery's id ever, or with no id, of a body within about five minutes."""
    store, now = parts.store, parts.store.log.now()
    if delivery := next(filter(None, map(headers.get, _DELIVERY_HEADERS)), None):
        keys = [sha256(delivery.encode(errors="replace")).hexdigest()]
    else:
        period = int(now.timestamp() // _SAME_BODY_SECONDS)
        keys = [f"{sha256(body).hexdigest()} {number}" for number in (period, period - 1)]
    with store.database.transaction(sync=True):
        if store.runs.has_any(automation, "webhook", keys):
            return False
        if store.automations.get(automation).paused:
            raise ConflictError("This automation is paused. Resume it, and call again.")
        if store.runs.queued(automation) >= MAX_QUEUED:
            raise ConflictError(f"{MAX_QUEUED} calls are already waiting for their turn. Call again later.")
        store.runs.claim(automation, "webhook", keys[0], now, parts.vault.redact(body.decode(errors="replace")))
    return True
