format: 1
name: 留下号码但不要来电：号码保留，来电被禁止
playbook: leads
steps:
  - customer: 我们想采购一批实验室设备，单位在杭州
    expect:
      state: {organization_region: 杭州}
      decision: [ask phone]
  - customer: 138 0555 0100，不过别打电话
    expect:
      understanding: [phone: 13805550100, refuse call]
      state: {phone: 13805550100, call: refused}
      decision: [confirm]
      wording: {has: 不要来电}
  - customer: 确认
    expect:
      execution:
        - submit_request: {phone: 13805550100, may_call: false}
  - outcome: success
    result: {request_id: REQ000001}
    expect:
      decision: [success]
      wording: {has: REQ000001}
