format: 1
name: 有条件的同意不算确认，提交失败时不说已提交
playbook: leads
steps:
  - customer: 想买打印机，单位在上海，电话13805550100
    expect:
      decision: [confirm]
  - customer: 如果有优惠就提交
    expect:
      decision: [confirm]
      execution: []
  - customer: 确认
    expect:
      decision: [write submit_request]
  - outcome: failure
    expect:
      decision: [not_done]
      wording: {lacks: 已提交}
