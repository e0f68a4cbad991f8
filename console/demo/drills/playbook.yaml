format: 1
name: drill_en
language: en
currency: USD
timezone: America/New_York
region: US
identity: [email]

slots:
  email: {type: email, label: e-mail address, words: [email, e-mail], scope: conversation, personal: true, ask: "Which e-mail address is on your account?"}
  order_id: {type: id, label: order number, pattern: "W[0-9]{7}", prefix: "#", ask: "What is the order number?"}
  amount: {type: money, label: amount, min: 0.01, max: 100000, ask: "How much would you like back?"}

tools:
  find_user_id_by_email: {connection: drill_shop, effect: read, arguments: {email: {}}}
  get_order_details: {connection: drill_shop, effect: read, arguments: {order_id: {}}}
  issue_refund:
    connection: drill_shop
    effect: write
    deduplicates: true
    arguments: {order_id: {}, amount: {type: money, min: 0.01, max: 100000}}

routines:
  find_order:
    - collect: [email, order_id]
    - {read: find_user_id_by_email, as: customer}
    - read: get_order_details
      as: order
      failure: Sorry, I can't find order {order_id} on your account.
    - gate:
        ORDER_OF_ANOTHER_CUSTOMER:
          require: order.user_id == customer.user_id
          say: Sorry, I can't find order {order_id} on your account.

tasks:
  order_status:
    label: order lookup
    examples: [where is my order]
    steps:
      - do: find_order
      - report: Order {order_id} shows as {order.status}.
  refund:
    label: refund
    examples: [refund, money back]
    steps:
      - do: find_order
      - collect: [amount]
      - confirm: Shall I refund {amount} on order {order_id}?
      - write: issue_refund
        what: refund of {amount} on order {order_id}
        resource: order {order_id} in {conversation}
        amount: amount
        approval:
          OVER_500: {when: amount > 500, why: More than $500 goes back on one order., expires: 4h}
        success: I have refunded {amount} on order {order_id}.

wording:
  modes: {report: free}
