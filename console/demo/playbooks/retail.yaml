format: 1
name: retail
language: en
currency: USD
timezone: America/New_York
region: US
identity: [email]
working_hours:
  week: {mon-fri: "09:00-17:00"}

slots:
  email:
    type: email
    label: e-mail address
    words: [email, e-mail]
    scope: conversation
    personal: true
    ask: [Which e-mail address is on your account?, What e-mail address do you use for your account?]
  order_id:
    type: id
    label: order number
    words: [order id, order no, order num]
    pattern: "W[0-9]{7}"
    prefix: "#"
    ask: [What is the order number?, Could you give me the order number?]
    hint: An order number is the letter W followed by digits, as shown at the top of your receipt.
    shorthand:
      phrases: [it, that order, this order, the same order, that one, the same one]
  reason:
    type: choice
    label: reason
    ask: Is that because you no longer need it, or because you ordered it by mistake?
    hint: Sorry, I can only cancel for one of these reasons.
    options:
      no longer needed:
        [no longer need, don't need, don't want it, no longer want, changed my mind, no need for it,
         no use for it, no longer required, not needed, useless to me, already have one]
      ordered by mistake:
        [mistake, mistakenly, by accident, accidental, in error, ordered the wrong, bought the wrong,
         ordered it twice, didn't mean to order, didn't mean to buy]
  amount:
    type: money
    label: amount
    min: 0.01
    max: 100000
    ask: How much would you like back?
    shorthand:
      phrases:
        [full refund, in full, full amount, full price, whole amount, entire amount, whole order, entire order,
         whole thing, all of it, all my money, everything, all, full, max, maximum]
      means: refundable
  address:
    type: address
    label: new address
    words: [address]
    personal: true
    ask: What is the new address, with street, city, state and zip code?
    hint: Sorry, I can't make out a full address there.

facts:
  paid:
    type: money
    value: sum(order.payment_history.filter(p, p.transaction_type == "payment").map(p, p.amount))
  refunded:
    type: money
    value: sum(order.payment_history.filter(p, p.transaction_type == "refund").map(p, p.amount))
  refundable: {type: money, value: "minus(paid, refunded)"}
  # Earlier refunds count, so splitting a refund does not get round an approval.
  refunds_with_this_one: {type: money, value: "sum([refunded, amount])"}
  goods: {value: "order.items.map(item, item.name)"}

tools:
  find_user_id_by_email:
    connection: shop
    effect: read
    arguments: {email: {}}
  get_order_details:
    connection: shop
    effect: read
    arguments: {order_id: {}}
  cancel_pending_order:
    connection: shop
    effect: write
    deduplicates: true
    does: [cancel_order, issue_refund]
    arguments:
      order_id: {}
      reason: {options: [no longer needed, ordered by mistake]}
  issue_refund:
    connection: shop
    effect: write
    deduplicates: true
    arguments:
      order_id: {}
      amount: {type: money, min: 0.01, max: 100000}
  modify_pending_order_address:
    connection: shop
    effect: write
    deduplicates: true
    arguments: {order_id: {}, address1: {}, address2: {}, city: {}, state: {}, country: {}, zip: {}}

routines:
  find_order:
    - collect: [email]
    - read: find_user_id_by_email
      as: customer
      reread: false
      failure: Sorry, I can't find an account for {email}.
      ask_again: [email]
    - collect: [order_id]
    - read: get_order_details
      as: order
      # The same words as for someone else's order, so that nobody learns which numbers exist.
      failure: Sorry, I can't find order {order_id} on your account.
      ask_again: [order_id]
    - gate:
        ORDER_OF_ANOTHER_CUSTOMER:
          require: order.user_id == customer.user_id
          say: Sorry, I can't find order {order_id} on your account.
          ask_again: [order_id]

tasks:
  order_status:
    label: order lookup
    examples:
      - where is my order
      - order status
      - track my order
      - check my order
      - has my order shipped
      - when will my order arrive
      - where is my package
      - where is my stuff
      - track my package
      - when will my package arrive
      - look up my order
      - what happened to my order
      - my order hasn't arrived
      - I haven't received my order
      - was my order delivered
      - tracking
      - when is my order coming
      - when do I get my order
    steps:
      - do: find_order
      - report: Order {order_id} ({goods}) shows as {order.status}.

  cancel_order:
    label: cancellation
    examples: [cancel my order, cancel, cancellation, stop my order, call off my order]
    steps:
      - do: find_order
      - gate:
          ORDER_NOT_PENDING:
            require: order.status == "pending"
            say: Sorry, I can't cancel order {order_id}. It shows as {order.status}, and I can only cancel pending orders.
      - collect: [reason]
      - confirm: Shall I cancel order {order_id} ({reason}) and refund {refundable}?
      - write: cancel_pending_order
        what: cancellation of order {order_id}
        resource: order {order_id}
        amount: refundable
        approval:
          OVER_500: {when: paid > 500, why: More than $500 goes back on one order., expires: 4h}
          OVER_2000: {when: paid > 2000, why: "More than $2,000 goes back on one order.", approvers: 2, expires: 4h}
        success: Order {order_id} is cancelled, and {refundable} has been refunded to your original payment method.

  refund:
    label: refund
    examples: [I want a refund, refund, give me my money back, money back, reimburse me, reimbursement, pay me back]
    steps:
      - do: find_order
      - gate:
          NOTHING_TO_REFUND:
            require: refundable > 0
            say: Sorry, there is nothing left to refund on order {order_id}.
      - collect: [amount]
        ask: {amount: "How much would you like back, up to {refundable}?"}
      - gate:
          MORE_THAN_WAS_PAID:
            require: amount <= refundable
            say: Sorry, I can't refund more than {refundable} on order {order_id}.
            ask_again: [amount]
      - confirm: Shall I refund {amount} on order {order_id}?
      - write: issue_refund
        as: refund
        what: refund of {amount} on order {order_id}
        resource: order {order_id}
        amount: amount
        editable: [amount]
        approval:
          OVER_500: {when: refunds_with_this_one > 500, why: More than $500 goes back on one order., expires: 4h}
          OVER_2000: {when: refunds_with_this_one > 2000, why: "More than $2,000 goes back on one order.", approvers: 2, expires: 4h}
        success: I have refunded {amount} on order {order_id}. The reference is {refund.refund_id}.

  change_address:
    label: change of address
    examples:
      - change my address
      - change the shipping address
      - update the delivery address
      - wrong address
      - ship it somewhere else
      - send it to a different address
      - I have moved
      - new address
      - ship to this address
      - send to this address
      - deliver to this address
      - correct the address
    steps:
      - do: find_order
      - gate:
          ORDER_NOT_PENDING:
            require: order.status == "pending"
            say: Sorry, I can't change the address for order {order_id}. It shows as {order.status}, and I can only change pending orders.
      - collect: [address]
      - confirm: Shall I change the address for order {order_id} to {address}?
      - write: modify_pending_order_address
        with:
          address1: address.address1
          address2: address.address2
          city: address.city
          state: address.state
          country: address.country
          zip: address.zip
        what: change of address for order {order_id}
        resource: order {order_id}
        success: The address for order {order_id} has been changed to {address}.

answers:
  refund_time:
    examples:
      - how long do refunds take
      - how long until I get my money back
      - how many days for a refund
      - how soon is the refund
      - when will I get my money back
      - when do I get the refund
      - when will the refund arrive
      - when will I be refunded
    say: Refunds to a gift card are immediate. Other payment methods take 5 to 7 business days.
  cancellation_policy:
    examples:
      - cancellation policy
      - when can an order be cancelled
      - is there a cancellation fee
      - does it cost to cancel
      - is there a charge to cancel
    say: An order can be cancelled free of charge while it is still pending.
  payment_methods:
    examples:
      - which payment methods do you accept
      - how can I pay
      - do you take paypal
      - do you accept paypal
      - can I pay with paypal
      - do you take credit cards
      - do you accept credit cards
    say: We accept credit cards, PayPal and gift cards.
  returns:
    examples:
      - return my order
      - return an item
      - I want to return it
      - return policy
      - exchange
      - exchange my order
      - exchange an item
      - I want to exchange it
      - different size
    say: Sorry, I can't arrange a return or an exchange. You can ask to speak to a person about it.
  opening_hours:
    examples: [what are your opening hours, when are you open, what are your hours, what time do you close, are you open on weekends]
    say: Our support team works Monday to Friday, 9 am to 5 pm Eastern time.
  who:
    examples: [are you a bot, are you a robot, are you an AI, am I talking to a bot, who are you]
    say: I'm an automated assistant. You can ask for a person at any time.
  why_email:
    examples: [why do you need my email, why do you want my e-mail address, what do you need my email for]
    say: It is how I find your account and your orders.

phrases:
  offer: I can look up an order, cancel one, refund one or change its address. What would you like to do?

wording:
  mode: chosen
  tone: Warm, brief and plain.
  courtesies: [Thank you., Of course., Sure.]
