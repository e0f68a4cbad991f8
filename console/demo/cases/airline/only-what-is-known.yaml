format: 1
name: It answers from the policy, recommends nothing, and hands over when asked
playbook: airline
steps:
  - customer: How long do refunds take?
    expect:
      decision: [answer]
      wording: {has: 5 to 7 business days}
  - customer: Which flight do you recommend?
    expect:
      decision: [answer]
      wording: {has: "can't make recommendations"}
  - customer: I want to talk to a person
    expect:
      decision: [hand_over PERSON_REQUESTED]
