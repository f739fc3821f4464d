"""What each request to WeChat carries, and signing in by QR code."""

import asyncio
import base64
import secrets
from collections.abc import Callable
from urllib.parse import urlsplit

from deskhand.chat.wire import Wire
from deskhand.core.errors import DeskhandError
from deskhand.settings.models import NetworkSettings

ORIGIN = "https://ilinkai.weixin.qq.com"
# The protocol asks other programs for the plugin version that they follow, and then their own name.
BASE_INFO = {"channel_version": "3.0.1/deskhand", "bot_agent": "Deskhand/1"}
_APP = {"iLink-App-Id": "bot", "iLink-App-ClientVersion": str(0x030001)}
_POLL_SECONDS = 1


def headers(token: str = "") -> dict[str, str]:
    nonce = base64.b64encode(str(secrets.randbits(32)).encode()).decode()
    bearer = {"Authorization": f"Bearer {token}"} if token else {}
    return {**_APP, "AuthorizationType": "ilink_bot_token", "X-WECHAT-UIN": nonce, **bearer}


async def sign_in(
    origin: str, network: NetworkSettings, show: Callable[[str], None], ask_digits: Callable[[], str]
) -> dict[str, str]:
    """Returns the channel's values. `show` is given what the QR code must hold."""
    wire = Wire("WeChat", network)
    try:
        address = f"{origin}/ilink/bot/get_bot_qrcode?bot_type=3"
        code = await wire.json(address, delivers=False, headers=headers(), json={"local_token_list": []})
        if "qrcode" not in code:
            raise DeskhandError(f"WeChat gave no QR code: {code.get('errmsg', 'no reason')}. Try again later.")
        show(code["qrcode_img_content"])
        query = {"qrcode": code["qrcode"]}
        while True:
            address = f"{origin}/ilink/bot/get_qrcode_status"
            state = await wire.json(address, delivers=False, method="GET", headers=_APP, params=query)
            match str(state.get("status")):
                case "confirmed":
                    return {"token": state["bot_token"], "api_url": state.get("baseurl") or origin}
                case "wait":
                    await asyncio.sleep(_POLL_SECONDS)
                case "scaned":
                    query.pop("verify_code", None)
                    await asyncio.sleep(_POLL_SECONDS)
                case "scaned_but_redirect":
                    origin = f"{urlsplit(origin).scheme}://{state.get('redirect_host') or urlsplit(origin).netloc}"
                case status if "need_verifycode" in status:
                    query["verify_code"] = ask_digits().strip()
                case status:
                    raise DeskhandError(f"WeChat ended the sign-in ({status}). Run the command again for a new code.")
    finally:
        await wire.close()
