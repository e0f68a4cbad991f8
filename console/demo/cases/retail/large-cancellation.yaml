format: 1
name: A large cancellation waits for approval, and is announced only with its receipt
playbook: retail
steps:
  - customer: Please cancel order W1234567. I'm alex@example.com
    expect:
      understanding: [start cancel_order, order_id: "#W1234567", email: alex@example.com]
      decision: [ask reason]
  - customer: I ordered it by mistake
    expect:
      state: {reason: ordered by mistake}
      decision: [confirm]
      wording: {has: $640.00}
  - customer: yes
    expect:
      decision: [approval OVER_500 by 1, awaiting_approval]
      execution: []
      wording: {lacks: is cancelled}
  - approve: colleague
    expect:
      execution:
        - cancel_pending_order: {order_id: "#W1234567", reason: ordered by mistake}
      wording: ""
  - outcome: success
    expect:
      decision: [success]
      wording: {has: is cancelled}
lookups:
  - {tool: find_user_id_by_email, with: {email: alex@example.com}, result: {user_id: alex_1}}
  - tool: get_order_details
    with: {order_id: "#W1234567"}
    result:
      order_id: "#W1234567"
      user_id: alex_1
      status: pending
      items: [{name: Standing Desk, product_id: "71", item_id: "81", price: 640.0, options: {}}]
      payment_history:
        - {transaction_type: payment, amount: 640.0, payment_method_id: credit_card_1}
