format: 1
name: leads
language: zh
currency: CNY
timezone: Asia/Shanghai
region: CN
identity: [phone, wechat]
default_task: request_contact

slots:
  need:
    type: text
    label: 需求
    ask: [请问您有什么需求？, 请问您想了解哪方面的产品或服务？]
    cues:
      [需求是, 需求改成, 需求改为, 想了解, 想咨询, 想采购, 想购买, 想买, 想找人, 想找, 想做, 想订, 想上, 想装, 想换, 求购, 想要, 要采购, 要买, 打算买, 在找,
       需要, 采购, 购买, 咨询, 了解一下]
  organization_region:
    type: place
    label: 单位所在地区
    words: [地区, 城市, 所在地]
    cues: [单位在, 公司在, 我们在, 我在, 位于, 来自]
    scope: conversation
    ask: [请问您的单位在哪个地区？, 请问贵单位在哪个城市？]
  phone:
    type: phone
    label: 电话
    words: [手机, 手机号, 号码, 电话号码, 座机]
    scope: conversation
    personal: true
    ask: [方便留一个联系电话吗？, 请问您的联系电话是多少？]
  wechat:
    type: id
    label: 微信号
    words: [微信, wechat, weixin, vx, wx, v信]
    pattern: "[A-Za-z][-_A-Za-z0-9]{5,19}|1[3-9][0-9]{9}"
    case: keep
    scope: conversation
    personal: true
    ask: [方便留一个微信号吗？, 请问您的微信号是多少？]

permissions:
  call:
    label: 电话联系
    words: [打电话, 打我电话, 打我手机, 接电话, 电话沟通, 来电, 致电, 打给我, 打过来]

facts:
  may_call: {value: phone != null && call != false}

tools:
  submit_request:
    connection: crm
    effect: write
    deduplicates: true
    arguments:
      need: {}
      organization_region: {}
      phone: {optional: true}
      wechat: {optional: true}
      may_call: {type: flag}
      summary: {}
  void_request:
    connection: crm
    effect: write
    deduplicates: true
    arguments: {request_id: {}}

routines:
  submit:
    - collect: [need, organization_region, {one_of: [phone, wechat]}]
    # A note for the sales team, beside the confirmed values. The model is shown no contact details.
    - generate: brief
      goal: 用一句话向销售同事说明客户的需求和所在地区。
      with: {need: need, region: organization_region}
      fields:
        summary: {about: 一句话的需求摘要, max_length: 200}
      template:
        summary: "{organization_region}的客户，需求是{need}。"
    - when: may_call
      confirm: 请您核对：需求是{need}，单位在{organization_region}，电话是{phone}。确认提交吗？
    - when: phone != null && !may_call
      confirm: 请您核对：需求是{need}，单位在{organization_region}，号码是{phone}，但不要来电。确认提交吗？
    - when: phone == null
      confirm: 请您核对：需求是{need}，单位在{organization_region}，微信号是{wechat}。确认提交吗？
    - write: submit_request
      # The CRM takes one contact, so it gets the one that the customer was shown.
      with: {wechat: "phone == null ? wechat : null", summary: brief.summary}
      as: request
      what: 需求登记
      resource: lead {conversation}
      success: 您的需求已提交，编号是{request.request_id}。

tasks:
  request_contact:
    label: 需求登记
    examples: [我想咨询, 想了解一下, 请联系我, 登记需求, 我有采购需求, 要个报价]
    steps:
      - do: submit

  replace_request:
    label: 更正登记
    compensates: submit_request
    steps:
      - confirm: 编号为{repaired.request_id}的登记信息有误，需要先作废再重新提交。可以吗？
      - write: void_request
        with: {request_id: repaired.request_id}
        what: 作废{repaired.request_id}
        resource: lead {conversation}
        approval:
          VOIDS_A_REQUEST: {when: "true", why: 作废之后无法恢复。}
        success: 编号为{repaired.request_id}的登记已作废。
      - do: submit

answers:
  price:
    examples: [多少钱, 价格是多少, 怎么收费, 贵不贵, 什么价格, 价格怎么样, 费用是多少, 怎么卖, 问价格]
    say: 价格取决于具体需求，我这里无法报价。
  working_hours:
    examples: [你们几点上班, 工作时间是什么时候, 周末上班吗, 几点下班]
    say: 我们的工作时间是周一至周五，上午9点到下午6点。
  contact_time:
    examples: [什么时候联系我, 多久联系我, 多久回复, 什么时候回复]
    say: 具体的联系时间我这里无法确定。
  privacy:
    examples: [会泄露我的信息吗, 信息安全吗, 为什么要留电话, 为什么要联系方式, 为什么要手机号, 为什么要微信]
    say: 联系方式只用于沟通本次需求。
  who:
    examples: [你是真人吗, 你是谁, 你叫什么名字]
    say: 我是智能客服。如果需要，您可以随时要求转人工。

phrases:
  offer: 我可以帮您登记需求。请问有什么可以帮您？

wording:
  mode: fixed  # `chosen` 和 `free` 会用到语气和礼貌用语，每轮多调用一次模型
  tone: 礼貌、简洁，称呼对方为“您”。
  courtesies: [好的。, 谢谢您。]
