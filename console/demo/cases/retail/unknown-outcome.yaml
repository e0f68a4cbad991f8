format: 1
name: A refund whose outcome is unknown is not claimed until it is found
playbook: retail
steps:
  - customer: I'd like $40 back on order W1234567, alex@example.com
    expect:
      state: {amount: 40}
      decision: [confirm]
  - customer: Actually, make it $45
    expect:
      state: {amount: 45}
      wording: {has: $45.00}
  - customer: Yes please
    expect:
      execution:
        - issue_refund: {order_id: "#W1234567", amount: 45}
  - outcome: unknown
    expect:
      decision: [in_progress OUTCOME_UNKNOWN]
      execution: []
      wording: {lacks: have refunded}
  - outcome: success
    result: {refund_id: R1000001, amount: 45.0}
    expect:
      decision: [success]
      wording: {has: [$45.00, R1000001]}
lookups:
  - {tool: find_user_id_by_email, with: {email: alex@example.com}, result: {user_id: alex_1}}
  - tool: get_order_details
    with: {order_id: "#W1234567"}
    result:
      order_id: "#W1234567"
      user_id: alex_1
      status: delivered
      items: [{name: Kettle, product_id: "71", item_id: "81", price: 90.0, options: {}}]
      payment_history:
        - {transaction_type: payment, amount: 90.0, payment_method_id: credit_card_1}
