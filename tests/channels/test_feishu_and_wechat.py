from datetime import timedelta

from deskhand.core import events as e
from tests.support.bridge import bridged, pair, quiet, settle_in
from tests.support.chat import until
from tests.support.feishu import FeishuServer
from tests.support.model_server import call
from tests.support.wechat import WeChatServer


async def test_a_message_that_feishu_replays_hours_after_a_restart_is_not_run_again(desk):
    desk.model.script("Once.")
    with FeishuServer() as feishu:
        await desk.app.channels.add("feishu", feishu.values)
        async with bridged(desk.app, desk.folder, desk.model.model):
            await settle_in(desk.app, feishu)
            said = feishu.say("Count", chat=feishu.group)
            await feishu.sees("Once.")
        later = desk.app.store.log.now() + timedelta(hours=7)
        desk.app.store.log.now = lambda: later
        feishu.push(said)
        async with bridged(desk.app, desk.folder, desk.model.model):
            await quiet(feishu)
    [task] = desk.app.store.tasks.recent()
    assert (len(desk.events(task, e.UserWrote)), feishu.texts().count("Once.")) == (1, 1)


async def test_wechat_approves_by_an_exact_reply_and_gets_the_file(desk):
    desk.model.script(call("write_file", path="计划.txt", content="十月"), "Here is [the plan](artifact:计划.txt).")
    with WeChatServer() as wechat:
        await desk.app.channels.add("wechat", wechat.values)
        async with bridged(desk.app, desk.folder, desk.model.model):
            await pair(desk.app, wechat, wechat.owner, owner=True)
            wechat.say("写个计划")
            await wechat.sees("计划.txt")
            assert not (desk.folder / "计划.txt").exists()
            wechat.say("同意")
            await until(lambda: wechat.shown[-1].file)
    assert wechat.shown[-1].file == ("计划.txt", "十月".encode())
