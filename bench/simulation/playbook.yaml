# The judge in checks.py knows these sentences and thresholds, and nothing of the engine.
format: 1
name: simulation
language: en

slots:
  order_id: {type: id, label: order number, pattern: "W[0-9]{7}", prefix: "#", ask: "What is the order number?"}
  amount: {type: money, label: amount, min: 0.01, max: 100000, ask: "How much would you like back?"}

facts:
  left: {type: money, value: order.left}

tools:
  get_order: {connection: shop, effect: read, arguments: {order_id: {}}}
  issue_refund:
    connection: shop
    effect: write
    deduplicates: true
    remembers: 3m
    arguments: {order_id: {}, amount: {type: money, min: 0.01, max: 100000}}

tasks:
  refund:
    label: refund
    examples: [refund]
    steps:
      - collect: [order_id, amount]
      - {read: get_order, as: order, ask_again: [order_id]}
      - gate:
          MORE_THAN_IS_LEFT:
            require: amount <= left
            say: Sorry, I can't refund more than {left} on order {order_id}.
            ask_again: [amount]
      - confirm: Shall I refund {amount} on order {order_id}?
      - write: issue_refund
        as: refund
        what: refund of {amount} on order {order_id}
        resource: order {order_id}
        amount: amount
        approval:
          OVER_500: {when: running_total > 500, why: More than $500 goes back., expires: 1h}
          OVER_2000: {when: running_total > 2000, why: "More than $2,000 goes back.", approvers: 2, expires: 1h}
        success: I have refunded {amount} on order {order_id}. The reference is {refund.refund_id}.

phrases:
  went_through: The {what} went through.
  failed: Sorry, the {what} did not go through.
