# record.py and customer.py know these sentences. Each seed sets the write tool's abilities, and activations the thresholds.
format: 1
name: simulation
language: en
identity: [email]

slots:
  email: {type: email, label: e-mail address, words: [email], scope: conversation, ask: "Which e-mail address is on your account?"}
  order_id: {type: id, label: order number, pattern: "W[0-9]{7}", prefix: "#", ask: "What is the order number?"}
  amount: {type: money, label: amount, min: 0.01, max: 100000, ask: "How much would you like back?"}

facts:
  left: {type: money, value: "sum(order.entries.map(entry, entry.amount))"}

tools:
  get_order: {connection: shop, effect: read, arguments: {email: {}, order_id: {}}}
  issue_refund:
    connection: shop
    effect: write
    deduplicates: true
    remembers: 3m
    arguments: {order_id: {}, amount: {type: money, min: 0.01, max: 100000}}

tasks:
  look_up:
    label: order lookup
    serves: get_order
    steps: [{collect: [email, order_id]}, {read: get_order}]
  refund:
    label: refund
    examples: [refund]
    steps:
      - collect: [email, order_id, amount]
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
          LARGE: {when: running_total > 500, why: A large sum goes back., expires: 1h}
          VERY_LARGE: {when: running_total > 2000, why: A very large sum goes back., approvers: 2, expires: 1h}
        success: I have refunded {amount} on order {order_id}. The reference is {refund.refund_id}.

phrases:
  went_through: The {what} went through.
  failed: Sorry, the {what} did not go through.
