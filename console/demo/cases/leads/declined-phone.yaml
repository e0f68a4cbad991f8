format: 1
name: 不愿留电话时改问微信，不再追问电话
playbook: leads
steps:
  - customer: 想了解一下你们的客服系统
    expect:
      decision: [ask organization_region]
  - customer: 我们单位在上海，电话就不留了
    expect:
      state: {organization_region: 上海, phone: declined}
      decision: [ask wechat]
      wording: {lacks: 电话}
  - customer: 微信是 example_2026
    expect:
      state: {wechat: example_2026, phone: declined}
      decision: [confirm]
