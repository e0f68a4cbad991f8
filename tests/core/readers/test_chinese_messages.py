import pytest

from tests.core.readers.conversations import LEADS, OPENING, during, rows, understood

TASK = "request_contact"

FIRST_WORDS = """
你好 -> greet
在吗 -> greet
我想咨询一下 -> start:request_contact
您好，想了解一下 -> greet | start:request_contact
请联系我 -> start:request_contact
我有采购需求 -> start:request_contact
我想采购50台服务器 -> need=50台服务器
你好，想咨询一下CRM系统 -> greet | start:request_contact | need=CRM系统
我们需要一套人工智能客服系统 -> need=一套人工智能客服系统
想买20台ThinkPad，用于新员工入职 -> need=20台ThinkPad，用于新员工入职
想买德国进口的机床 -> need=德国进口的机床
想买一批手机 -> need=一批手机
想了解一下你们的客服系统 -> start:request_contact | need=你们的客服系统
想了解关于你们的售后方案 -> need=你们的售后方案
想咨询下你们的云服务 -> start:request_contact | need=你们的云服务
想了解来电显示功能 -> need=来电显示功能
想买服务器，公司在杭州，电话13800138000 -> need=服务器 | organization_region=杭州 | phone=13800138000
想买服务器我们在上海电话13800138000 -> need=服务器 | organization_region=上海 | phone=13800138000
我们是深圳的一家公司，需要ERP -> organization_region=深圳 | need=ERP
我们单位在上海，电话就不留了 -> organization_region=上海 | decline:phone
多少钱？ -> question:price
你们怎么收费的 -> question:price
需要多少钱 -> question:price
想买服务器，多少钱 -> need=服务器 | question:price
你们几点上班 -> question:working_hours
转人工 -> person
我要找人工客服 -> person
不用转人工 ->
谢谢 -> thank
今天天气不错 ->
"""
ASKED_NEED = """
办公电脑 -> need=办公电脑
一批打印机，大概20台 -> need=一批打印机，大概20台
你好，云存储方案 -> greet | need=云存储方案
CRM -> need=CRM
视频会议系统，我们在成都 -> need=视频会议系统 | organization_region=成都
北京烤鸭礼盒 -> need=北京烤鸭礼盒
进度管理软件 -> need=进度管理软件
你好 -> greet
好的 -> affirm
你们有什么产品？ ->
asdfghjkl -> ?invalid:need
哈哈哈哈 ->
123456 -> ?invalid:need
？？？ ->
13800138000 -> phone=13800138000
办公用品 北京 13912345678 -> need=办公用品 | organization_region=北京 | phone=13912345678
随便看看 -> ?invalid:need
不锈钢管材 -> need=不锈钢管材
算了 -> withdraw
不知道 -> decline:need
"""
ASKED_REGION = """
上海 -> organization_region=上海
在上海 -> organization_region=上海
上海市浦东新区 -> organization_region=上海市浦东新区
广东深圳 -> organization_region=广东深圳
浙江省余姚市 -> organization_region=浙江省余姚市
余姚市 -> organization_region=余姚市
我们在余姚 -> organization_region=余姚
Shanghai -> organization_region=Shanghai
不在北京，在天津 -> organization_region=天津
不是北京，是南京 -> amend | organization_region=南京
北京或者上海 -> ?ambiguous:organization_region
上海分公司 -> ?ambiguous:organization_region
the Shanghai branch -> ?ambiguous:organization_region
外地 -> ?vague:organization_region
你猜 -> ?invalid:organization_region
不方便说 -> decline:organization_region
我们单位在上海，电话就不留了 -> organization_region=上海 | decline:phone
上海，需要你们尽快回复 -> organization_region=上海
"""
ASKED_PHONE = """
13800138000 -> phone=13800138000
138 0013 8000 -> phone=13800138000
+86 138-0013-8000 -> phone=13800138000
１３８００１３８０００ -> phone=13800138000
幺三八零零幺三八零零零 -> phone=13800138000
好的，我的手机号是13800138000，谢谢 -> phone=13800138000
021-61234567 -> phone=02161234567
+1 415 555 2671 -> phone=+14155552671
1380013800 -> ?invalid:phone
12345 -> ?invalid:phone
13800138000，但别打电话 -> phone=13800138000 | refuse:call
13800138000 不要给我打电话 -> phone=13800138000 | refuse:call
13800138000，不方便接电话 -> phone=13800138000 | refuse:call
13800138000，请勿来电 -> phone=13800138000 | refuse:call
13800138000，别打 -> phone=13800138000 | refuse:call
13800138000，不要电话联系 -> phone=13800138000 | refuse:call
13800138000，可以打电话 -> phone=13800138000 | grant:call
13800138000，不介意来电 -> phone=13800138000 | grant:call
别打电话 -> refuse:call
不方便 -> decline:phone
没有 -> decline:phone
不 -> decline:phone
不想留电话 -> decline:phone
电话就算了 -> decline:phone
不留了 -> decline:phone
留微信吧 -> decline:phone
我没说不留电话 -> ?invalid:phone
电话不方便，加微信吧 -> decline:phone
电话不留了，微信是zhang_san88 -> decline:phone | wechat=zhang_san88
电话和微信都不想留 -> decline:phone | decline:wechat
微信13800138000 -> wechat=13800138000
电话和微信都是13800138000 -> phone=13800138000 | wechat=13800138000
13800138000，微信同手机号 -> phone=13800138000 | ?ambiguous:wechat
13800138000或者13900139000 -> ?ambiguous:phone
为什么要留电话？ -> question:privacy
可以 -> affirm
方便 -> affirm
地区改成北京 -> amend | organization_region=北京
把上海改成北京 -> amend | organization_region=北京
不对，我们在苏州 -> amend | organization_region=苏州
需求改成采购打印机 -> amend | need=打印机
算了，不用了 -> withdraw
"""
ASKED_WECHAT = """
zhang_san88 -> wechat=zhang_san88
ZhangSan -> wechat=ZhangSan
我的微信号是wxid_ab12cd -> wechat=wxid_ab12cd
vx: li-wei2020 -> wechat=li-wei2020
wechat is abc12345 -> wechat=abc12345
13800138000 -> wechat=13800138000
还是留电话吧，13800138000 -> phone=13800138000
电话13800138000 -> phone=13800138000
微信同手机号 -> ?ambiguous:wechat
同号 -> ?ambiguous:wechat
abc -> ?invalid:wechat
thanks -> thank
没有微信 -> decline:wechat
我不用微信 -> decline:wechat
也不方便 -> decline:wechat
"""


@pytest.mark.parametrize(
    ("state", "text", "expected"),
    rows(
        (OPENING, FIRST_WORDS),
        (during(TASK, "need"), ASKED_NEED),
        (during(TASK, "organization_region", need="服务器"), ASKED_REGION),
        (during(TASK, "phone", need="服务器", organization_region="上海"), ASKED_PHONE),
        (during(TASK, "wechat", need="服务器", organization_region="上海"), ASKED_WECHAT),
    ),
)
def test_a_customer_typing_freely_is_understood(state, text, expected):
    assert understood(text, state, LEADS) == expected
