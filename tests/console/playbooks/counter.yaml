format: 1
name: counter
language: en
identity: [email]

slots:
  email: {type: email, label: e-mail address, scope: conversation, personal: true, ask: "What is your e-mail address?"}
  order_id: {type: id, label: order number, pattern: "W[0-9]{7}", prefix: "#", ask: "What is the order number?"}
  amount: {type: money, label: amount, ask: "How much would you like back?"}

tools:
  get_order_details: {connection: shop, effect: read, public: true, arguments: {order_id: {}}}
  issue_refund:
    connection: shop
    effect: write
    deduplicates: true
    arguments: {order_id: {}, amount: {type: money, min: 0.01, max: 1000}}

tasks:
  refund:
    label: refund
    examples: [refund]
    steps:
      - collect: [email, order_id]
      - {read: get_order_details, as: order}
      - gate:
          CANCELLED:
            require: order.status != "cancelled"
            say: Sorry, I can't refund order {order_id}.
      - collect: [amount]
      - confirm: Shall I refund {amount} on order {order_id}, which shows as {order.status}?
      - write: issue_refund
        as: refund
        what: refund of {amount} on order {order_id}
        resource: order {order_id}
        amount: amount
        approval:
          LARGE: {when: amount > 100, why: It is a large refund.}
        success: I have refunded {amount} on order {order_id}. The reference is {refund.refund_id}.
