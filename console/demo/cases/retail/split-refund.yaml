format: 1
name: Splitting a refund does not get round its approval, and a deadline ends the wait
playbook: retail
steps:
  - customer: Refund $400 on order W1234567, alex@example.com
  - customer: yes
    expect:
      decision: [approval OVER_500, awaiting_approval]
      execution: []
  - wait: 1d
    expect:
      decision: [not_done EXPIRED]
      execution: []
lookups:
  - {tool: find_user_id_by_email, with: {email: alex@example.com}, result: {user_id: alex_1}}
  - tool: get_order_details
    with: {order_id: "#W1234567"}
    result:
      order_id: "#W1234567"
      user_id: alex_1
      status: delivered
      items: [{name: Armchair, product_id: "71", item_id: "81", price: 900.0, options: {}}]
      payment_history:
        - {transaction_type: payment, amount: 900.0, payment_method_id: credit_card_1}
        - {transaction_type: refund, amount: 400.0, payment_method_id: credit_card_1}
