format: 1
name: An order that ships while its cancellation waits is not cancelled
playbook: retail
steps:
  - customer: Cancel W1234567, I no longer need it. alex@example.com
  - customer: yes
    expect:
      decision: [approval, awaiting_approval]
  - approve: colleague
    lookups:
      - tool: get_order_details
        result: {order_id: "#W1234567", user_id: alex_1, status: processed, items: [], payment_history: []}
    expect:
      decision: [refusal ORDER_NOT_PENDING]
      execution: []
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
