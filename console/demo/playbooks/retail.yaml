format: 1
name: retail
language: en
currency: USD
timezone: America/New_York
region: US
identity: [email, full_name, zip]
email_outcomes: {to: email, subject: About your request, permission: mail}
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
  full_name:
    type: name
    label: name
    scope: conversation
    personal: true
    ask: What are your first name and last name?
  zip:
    type: id
    label: zip code
    words: [zip, zipcode, postcode, postal code]
    pattern: "[0-9]{5}"
    scope: conversation
    personal: true
    ask: What is the zip code on your account?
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
  listed_order:
    type: pick
    label: purchase
    from: orders
    id: order_id
    show: "{this.order_id} ({contents}, status: {this.status})"
    detail: "{detailed_contents}, city: {this.address.city}, state: {this.address.state}"
    fills: order_id
    ask: Which of these is it?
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
    hint: &whole_address Sorry, I can't make out a full address there. It needs a street, a city, and a state and zip code or a country.
  known_address:
    type: pick
    label: address on file
    cues: [same as, same address as, to match, address on file, address from]
    personal: true
    from: 'concat([{"order_id": "", "address": profile.address, "items": []}], orders)'
    id: address
    show: "{this.address}"
    detail: "{contents}"
    called:
      - {when: this.order_id == "", phrases: [default, default address, profile, account, on file, home]}
      - {when: this.order_id != "", phrases: "{this.order_id}"}
    fills: address
    ask: What is the new address, if it is not one of these?
    hint: *whole_address
  item:
    type: pick
    label: item
    from: order.items
    id: item_id
    show: &item "{this.name} ({this.options}, {price})"
    ask: Which item is it about?
  items:
    type: pick
    label: items
    many: true
    from: order.items
    id: item_id
    show: *item
    ask: Which items is it about?
    hint: Sorry, I can't find that among the items of this order.
  new_items:
    type: pick
    label: replacement
    for_each: items
    from: products.filter(p, p.product_id == each.product_id)[0].variants
    id: item_id
    show: "{this.options}, {price}"
    gate:
      SAME_ITEM:
        require: this.item_id != each.item_id
        say: Sorry, I can't swap the {each.name} for the very same version.
      ITEM_UNAVAILABLE:
        require: this.available
        say: Sorry, I can't offer that {each.name} ({this.options}). It shows as out of stock.
    ask: Which version would you like in place of the {each}?
    hint: Sorry, I can only swap an item for one of these versions of the same product.
  refund_method:
    type: pick
    label: refund method
    from: profile.payment_methods
    id: id
    show: "{method}"
    possible: &kinds [gift card, giftcard, paypal, credit card, visa, mastercard, amex, american express, cash, bank transfer]
    called: &methods
      - when: this.id == paid_with
        phrases: [original, originally, same card, same method, same payment, same way, way I paid, card I used, I paid with]
      - {when: this.source == "credit_card", phrases: [debit card, bank card]}
      - {when: this.source == "gift_card", phrases: [GC, store credit]}
    gate:
      NOT_ORIGINAL_OR_GIFT_CARD:
        require: this.id == paid_with || this.source == "gift_card"
        say: Sorry, I can't use your {this}. A refund can only go to the original payment method or to a gift card.
    ask: Where should the money go back to?
    hint: &not_on_file Sorry, I can only use a payment method that is on your account.
  payment_method:
    type: pick
    label: payment method
    from: profile.payment_methods
    id: id
    show: "{method}"
    possible: *kinds
    called: *methods
    gate:
      GIFT_CARD_TOO_LOW:
        require: this.source != "gift_card" || this.balance >= difference
        say: Sorry, I can't use your gift card. It shows {balance}, and the difference is {difference}.
    ask: That would be {new_items}. Which payment method should I use for the price difference?
    hint: *not_on_file
  new_payment_method:
    type: pick
    label: other payment method
    from: profile.payment_methods
    id: id
    show: "{method}"
    possible: *kinds
    called: *methods
    gate:
      SAME_PAYMENT_METHOD:
        require: this.id != paid_with
        say: Sorry, I can't switch to your {this}. The order already uses it.
      GIFT_CARD_TOO_LOW:
        require: this.source != "gift_card" || this.balance >= refundable
        say: Sorry, I can't use your gift card. It shows {balance}, and the order comes to {refundable}.
    ask: Which other payment method would you like to use?
    hint: *not_on_file

permissions:
  mail:
    label: e-mail updates
    words:
      [email me, e-mail me, mail me, emailing me, e-mailing me, emails, e-mails, write to me, email please, e-mail please,
       send me email, send me e-mail, send me an email, send me an e-mail, send me any email, send me any e-mail,
       send an email, send an e-mail, want an email, want an e-mail, contact me by email, contact me by e-mail]

facts:
  paid:
    type: money
    value: sum(order.payment_history.filter(p, p.transaction_type == "payment").map(p, p.amount))
  refunded:
    type: money
    value: sum(order.payment_history.filter(p, p.transaction_type == "refund").map(p, p.amount))
  # A return or an exchange pays out only when the goods arrive, so the history does not list it yet.
  promised:
    type: money
    value: >-
      has(order.return_items)
      ? sum(order.return_items.map(id, order.items.filter(i, i.item_id == id)[0].price))
      : has(order.exchange_price_difference) && order.exchange_price_difference < 0
      ? minus(0, order.exchange_price_difference) : 0
  refundable: {type: money, value: "minus(paid, sum([refunded, promised]))"}
  # Whatever went back earlier counts, so splitting it up does not get round an approval.
  refunds_with_this_one: {type: money, value: "sum([refunded, promised, amount])"}
  refunds_with_return: {type: money, value: "sum([refunded, promised, worth])"}
  refunds_with_saving: {type: money, value: "saving > 0 ? sum([refunded, promised, saving]) : 0"}
  goods: {value: "order.items.map(i, i.name)"}
  picked_goods: {value: "items.map(i, i.name)"}
  total: {type: money, value: "sum(order.items.map(i, i.price))"}
  payments: {value: 'order.payment_history.filter(p, p.transaction_type == "payment")'}
  # After a change to dearer items, the last payment was only for the difference.
  paid_with:
    value: >-
      last(payments, has(order.modification_price_difference) && order.modification_price_difference > 0
      ? 2 : 1)[0].payment_method_id
  paid_by: {value: "values(profile.payment_methods).filter(m, m.id == paid_with)", show: "{method}"}
  worth: {type: money, value: "sum(items.map(i, i.price))"}
  difference: {type: money, value: "minus(sum(new_items.map(i, i.price)), worth)"}
  saving: {type: money, value: "difference < 0 ? minus(0, difference) : 0"}
  surcharge: {type: money, value: "difference > 0 ? difference : 0"}
  kept: {type: money, value: "minus(total, promised)"}
  # What the requests of this conversation come to.
  counted: {value: "shared.filter(r, order_id == null || r.order == order_id)"}
  backs: {value: "counted.filter(r, r.back > 0)", show: "Order {this.order}: {back}"}
  dues: {value: "counted.filter(r, has(r.due) && r.due > 0)", show: "Order {this.order}: {due}"}
  total_back: {type: money, value: "sum(backs.map(r, r.back))"}
  total_due: {type: money, value: "sum(dues.map(r, r.due))"}
  methods_used:
    value: values(profile.payment_methods).filter(m, counted.exists(r, has(r.method) && r.method == m.id))
    show: "{method}, for order {orders_by_method}"
  spent: {type: money, value: 'sum(orders.filter(o, o.status != "cancelled").map(o, sum(o.items.map(i, i.price))))'}
  tracking: {value: "order.fulfillments.map(f, join(f.tracking_id, ', '))"}
  order_lines: {value: order.items, show: *item}
  order_list: {value: orders, show: "{this.order_id} ({this.status}, {order_total}): {contents}"}
  method_list: {value: values(profile.payment_methods), show: "{method}"}
  gift_cards: {value: 'values(profile.payment_methods).filter(m, m.source == "gift_card")'}
  gift_balance: {type: money, value: "sum(gift_cards.map(card, card.balance))"}
  in_stock: {value: "values(product.variants).filter(v, v.available)", show: "{this.options}, {price}"}
  versions: {type: number, value: size(in_stock)}
  card_refund_time: {text: 5 to 7 business days}
  # These describe one option or one line of a list.
  price: {type: money, value: this.price}
  balance: {type: money, value: this.balance}
  order_total: {type: money, value: "sum(this.items.map(i, i.price))"}
  back: {type: money, value: this.back}
  due: {type: money, value: this.due}
  orders_by_method: {value: "counted.filter(r, has(r.method) && r.method == this.id).map(r, r.order)"}
  contents: {value: "join(this.items.map(i, i.name), ', ')"}
  detailed_contents: {value: this.items, show: *item}
  method:
    value: >-
      this.source == "credit_card" ? join(["credit card (", this.brand, " ending in ", this.last_four, ")"], "")
      : this.source == "paypal" ? "PayPal account" : "gift card"

tools:
  find_user_id_by_email:
    connection: shop
    effect: read
    arguments: {email: {}}
  find_user_id_by_name_zip:
    connection: shop
    effect: read
    arguments: {first_name: {}, last_name: {}, zip: {}}
  get_user_details:
    connection: shop
    effect: read
    arguments: {user_id: {}}
  get_product_details:
    connection: shop
    effect: read
    public: true
    arguments: {product_id: {}}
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
  modify_user_address:
    connection: shop
    effect: write
    deduplicates: true
    arguments: {user_id: {}, address1: {}, address2: {}, city: {}, state: {}, country: {}, zip: {}}
  modify_pending_order_payment:
    connection: shop
    effect: write
    deduplicates: true
    does: [issue_refund]
    arguments: {order_id: {}, payment_method_id: {}}
  modify_pending_order_items:
    connection: shop
    effect: write
    deduplicates: true
    does: [issue_refund]
    arguments: {order_id: {}, item_ids: {}, new_item_ids: {}, payment_method_id: {}}
  return_delivered_order_items:
    connection: shop
    effect: write
    deduplicates: true
    does: [issue_refund]
    arguments: {order_id: {}, item_ids: {}, payment_method_id: {}}
  exchange_delivered_order_items:
    connection: shop
    effect: write
    deduplicates: true
    does: [issue_refund]
    arguments: {order_id: {}, item_ids: {}, new_item_ids: {}, payment_method_id: {}}

routines:
  identify:
    - collect: [{one_of: [email, full_name]}]
    - read: find_user_id_by_email
      when: email != null
      as: customer
      identifies: true
      reread: false
      failure: Sorry, I can't find an account for {email}.
      ask_again: [email]
    - collect: [zip]
      when: email == null
    - read: find_user_id_by_name_zip
      when: email == null
      with: {first_name: full_name.first_name, last_name: full_name.last_name}
      as: customer
      identifies: true
      reread: false
      failure: Sorry, I can't find an account for {full_name} with the zip code {zip}.
      ask_again: [zip]
  read_profile:
    - {read: get_user_details, with: {user_id: customer.user_id}, as: profile}
  find_order:
    # Someone who describes the order, or does not know its number, gets it from among their own.
    - read: get_user_details
      when: &without_number order_id == null && (described || "order_id" in declined)
      with: {user_id: customer.user_id}
      as: profile
    - read: get_order_details
      when: *without_number
      for_each: last(profile.orders, 20)
      with: {order_id: each}
      as: orders
    - collect: [{one_of: [listed_order, order_id]}]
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
  read_addresses:
    - {read: get_user_details, when: address == null, with: {user_id: customer.user_id}, as: profile}
    - read: get_order_details
      when: address == null
      for_each: last(profile.orders, 20)
      with: {order_id: each}
      as: orders
  choose_replacements:
    - read: get_product_details
      for_each: items
      with: {product_id: each.product_id}
      as: products
    - collect: [new_items]
    - {read: get_user_details, with: {user_id: customer.user_id}, as: profile}
    - {collect: [payment_method], shares: {order: order_id, back: saving, due: surcharge}}
    - shares: {method: payment_method.id}
      gate:
        ALREADY_REFUNDED:
          require: saving <= refundable
          say: Sorry, I can't give back {saving}. Only {refundable} is left to refund on order {order_id}.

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
      - do: identify
      - do: find_order
      - report: Order {order_id} ({goods}) shows as {order.status}.

  cancel_order:
    label: cancellation
    examples: [cancel my order, cancel, cancellation, stop my order, call off my order]
    prefer: &pending {listed_order: this.status == "pending"}
    steps:
      - do: identify
      - do: find_order
      - gate:
          ITEMS_ALREADY_CHANGED: &not_changed_before
            require: order.status != "pending (items modified)"
            say: Sorry, I can't change or cancel order {order_id}, because its items were already changed once.
          ORDER_NOT_PENDING:
            require: order.status == "pending"
            say: Sorry, I can't cancel order {order_id}. It shows as {order.status}, and I can only cancel pending orders.
      - {collect: [items], optional: true}
      - gate:
          ONLY_WHOLE_ORDERS:
            require: items == null || size(items) == size(order.items)
            say: Sorry, I can't cancel an item alone, only a whole order. Order {order_id} holds {goods}.
            offer: {cancel_order: Cancel the whole order}
      - {collect: [reason], shares: {order: order_id, back: refundable, method: paid_with}}
      - confirm: >-
          Shall I cancel order {order_id} ({reason}) and refund {refundable}?
          That is the whole order: {goods}. The refund can only go to the original payment method.
      - write: cancel_pending_order
        what: cancellation of order {order_id}
        resource: order {order_id}
        amount: refundable
        approval: &whole_order
          OVER_500: {when: paid > 500, why: More than $500 goes back on one order., expires: 4h}
          OVER_2000: {when: paid > 2000, why: "More than $2,000 goes back on one order.", approvers: 2, expires: 4h}
        success: >-
          Order {order_id} is cancelled, and {refundable} has been refunded to your original payment method.
          Refunds to a gift card are immediate, and others take {card_refund_time}.

  refund:
    label: refund
    examples: [I want a refund, refund, give me my money back, money back, reimburse me, reimbursement, pay me back]
    steps:
      - do: identify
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
        shares: {order: order_id, back: amount, method: paid_with}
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
      - ship my order to my default address
      - send the order to my default address
      - change the order address to my default address
      - change the suite number
      - the apartment number is wrong
      - modify the address of my pending order
    prefer: *pending
    steps:
      - do: identify
      - do: find_order
      - gate:
          ITEMS_ALREADY_CHANGED: *not_changed_before
          ORDER_NOT_PENDING:
            require: order.status == "pending"
            say: Sorry, I can't change the address for order {order_id}. It shows as {order.status}, and I can only change pending orders.
      - do: read_addresses
      - {collect: [{one_of: [known_address, address]}], current: {address: order.address}}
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

  change_account_address:
    label: change of default address
    examples:
      - change my default address
      - change my default shipping address
      - change my default delivery address
      - change the address on my account
      - change my profile address
      - change my user address
      - change my home address
      - my default address is wrong
      - the address on my account is wrong
      - my default address too
      - also my default address
      - as my default address
      - set my default address
    steps:
      - do: identify
      - do: read_addresses
      - collect: [{one_of: [known_address, address]}]
        current: {address: profile.address}
      - confirm: Shall I change the default address on your account to {address}? Orders already placed keep theirs.
      - write: modify_user_address
        with:
          user_id: customer.user_id
          address1: address.address1
          address2: address.address2
          city: address.city
          state: address.state
          country: address.country
          zip: address.zip
        what: change of default address
        resource: customer {customer.user_id}
        success: Your default address has been changed to {address}.

  change_payment:
    label: change of payment method
    examples:
      - change the payment method
      - change my payment
      - change how I pay
      - pay with a different card
      - use a different card
      - use a different payment method
      - wrong card
      - wrong payment method
      - switch the card
      - charge another card
    prefer: *pending
    steps:
      - do: identify
      - do: find_order
      - gate:
          ITEMS_ALREADY_CHANGED: *not_changed_before
          ORDER_NOT_PENDING:
            require: order.status == "pending"
            say: Sorry, I can't change the payment for order {order_id}. It shows as {order.status}, and I can only change pending orders.
      - do: read_profile
      - collect: [new_payment_method]
      - confirm: Shall I charge {refundable} for order {order_id} to your {new_payment_method} and refund the original payment?
      - write: modify_pending_order_payment
        with: {payment_method_id: new_payment_method.id}
        what: change of payment for order {order_id} to the {new_payment_method}
        resource: order {order_id}
        amount: refundable
        # The whole of the first payment goes back.
        approval: *whole_order
        success: >-
          The payment for order {order_id} has been changed to your {new_payment_method}.
          Refunds to a gift card are immediate, and others take {card_refund_time}.

  change_items:
    label: change of items
    examples:
      - change an item
      - change the items in my order
      - change my order
      - modify my pending order
      - change the color
      - change the colour
      - change the size
      - change the version
      - change the model
      - change it to another version
      - modify an item
      - upgrade an item
      - switch an item
      - adjust an item
    goes_last: true  # afterwards nothing else about the order can be changed
    prefer: *pending
    steps:
      - do: identify
      - do: find_order
      - gate:
          ITEMS_ALREADY_CHANGED: *not_changed_before
          ORDER_ALREADY_DELIVERED:
            require: order.status != "delivered"
            say: Sorry, I can't change the items in order {order_id}. It shows as delivered.
            offer: {exchange_items: Exchange the items}
          ORDER_NOT_PENDING:
            require: order.status == "pending"
            say: Sorry, I can't change the items in order {order_id}. It shows as {order.status}, and I can only change pending orders.
      - collect: [items]
        ask: {items: "Which items of order {order_id} would you like to change? Please name them all, since I can do this only once."}
      - do: choose_replacements
      - when: difference >= 0
        confirm: >-
          Shall I change {new_items} in order {order_id} and charge {difference} to your {payment_method}?
          Say yes only if those are all the items, because after that the order can't be changed or cancelled.
      - when: difference < 0
        confirm: >-
          Shall I change {new_items} in order {order_id} and refund {saving} to your {payment_method}?
          Say yes only if those are all the items, because after that the order can't be changed or cancelled.
      - write: modify_pending_order_items
        with: &swaps
          item_ids: items.map(i, i.item_id)
          new_item_ids: new_items.map(i, i.item_id)
          payment_method_id: payment_method.id
        what: change of {picked_goods} in order {order_id}
        resource: order {order_id}
        amount: saving
        approval: &saving
          OVER_500: {when: refunds_with_saving > 500, why: More than $500 goes back on one order., expires: 4h}
          OVER_2000: {when: refunds_with_saving > 2000, why: "More than $2,000 goes back on one order.", approvers: 2, expires: 4h}
        success: "The items in order {order_id} have been changed: {new_items}."

  return_items:
    label: return
    examples: [return, return my order, return an item, send it back, send an item back, ship it back]
    prefer: &delivered {listed_order: this.status == "delivered"}
    steps:
      - do: identify
      - do: find_order
      - gate:
          ORDER_NOT_DELIVERED:
            require: order.status == "delivered"
            say: Sorry, I can't take a return on order {order_id}. It shows as {order.status}, and only delivered orders qualify.
      - collect: [items]
        ask: {items: "Which items of order {order_id} would you like to return? Please name them all, since an order allows only one return."}
      - gate:
          ALREADY_REFUNDED:
            require: worth <= refundable
            say: Sorry, I can't give back {worth}. Only {refundable} is left to refund on order {order_id}.
      - do: read_profile
      - {collect: [refund_method], shares: {order: order_id, back: worth}}
      - confirm: Shall I request the return of {items} from order {order_id}, with {worth} going back to your {refund_method}?
        shares: {method: refund_method.id}
      - write: return_delivered_order_items
        with:
          item_ids: items.map(i, i.item_id)
          payment_method_id: refund_method.id
        what: return of {picked_goods} from order {order_id}
        resource: order {order_id}
        amount: worth
        approval:
          OVER_500: {when: refunds_with_return > 500, why: More than $500 goes back on one order., expires: 4h}
          OVER_2000: {when: refunds_with_return > 2000, why: "More than $2,000 goes back on one order.", approvers: 2, expires: 4h}
        success: I have requested the return for order {order_id}. The instructions for sending it back come by e-mail.

  exchange_items:
    label: exchange
    examples: [exchange, exchange my order, exchange an item, swap, replace, replacement, trade it in, different size,
               different color, different colour, wrong size, wrong color, wrong colour, does not fit]
    prefer: *delivered
    steps:
      - do: identify
      - do: find_order
      - gate:
          ORDER_STILL_PENDING:
            require: order.status != "pending"
            say: Sorry, I can't arrange an exchange on order {order_id}. It shows as pending.
            offer: {change_items: Change the items before they ship}
          ORDER_NOT_DELIVERED:
            require: order.status == "delivered"
            say: Sorry, I can't arrange an exchange on order {order_id}. It shows as {order.status}, and only delivered orders qualify.
      - collect: [items]
        ask: {items: "Which items of order {order_id} would you like to exchange? Please name them all, since an order allows only one exchange."}
      - do: choose_replacements
      - when: difference >= 0
        confirm: >-
          Shall I request the exchange of {new_items} on order {order_id}, with {difference} to pay by your {payment_method}?
          Say yes only if those are all the items, because an order allows only one exchange.
      - when: difference < 0
        confirm: >-
          Shall I request the exchange of {new_items} on order {order_id}, with {saving} going back to your {payment_method}?
          Say yes only if those are all the items, because an order allows only one exchange.
      - write: exchange_delivered_order_items
        with: *swaps
        what: exchange of {picked_goods} from order {order_id}
        resource: order {order_id}
        amount: saving
        approval: *saving
        success: >-
          I have requested the exchange for order {order_id}. The instructions for sending the items back come by
          e-mail, and there is no need for a new order.

  order_details:
    label: order summary
    examples:
      - what is in my order
      - what did I order
      - order details
      - how much did I pay
      - order total
      - tracking number
      - which address is my order going to
      - how did I pay for my order
      - which card did I use
      - which payment method did I use
      - how much did it cost
      - how much was it
      - what was the price
      - what is the total
      - where was my order sent
      - what are the specs of the item I bought
      - how much did I pay for the remaining items
    steps:
      - do: identify
      - do: find_order
      - report: "Order {order_id} shows as {order.status}, with a total of {total} and the address {order.address}:\n{order_lines}"
      - do: read_profile
      - when: size(paid_by) > 0
        report: "The payment shows on this method:\n{paid_by}"
      - when: size(tracking) > 0
        report: The tracking number is {tracking}.
      - when: has(order.return_items)
        report: Of the total, {promised} is for the items going back and {kept} is for the others.

  amounts:
    label: summary of amounts
    examples:
      - how much will I get back
      - how much money do I get back in total
      - how much would I get back
      - how much is the refund
      - how much will be refunded
      - how much will my refund be
      - how much am I getting refunded
      - how much refund
      - total amount of the refund
      - what is the total refund
      - what is the refund amount
      - what is the total amount I get back
      - how much do I save
      - how much did I save
      - what does that add up to
      - grand total of the refunds
      - total refund across all of them
      - total refund for my cancellations and returns
      - tell me the total refund
      - what total should I expect
      - what is the price difference
      - how much more do I have to pay
      - how much extra
      - which card does the refund go to
      - which payment method does the refund go to
      - which card will be charged
      - which card is that
      - where does the money go
    steps:
      - do: identify
      - {collect: [order_id], optional: true}
      - gate:
          NO_AMOUNTS_YET:
            require: size(counted) > 0 || order_id != null
            say: Sorry, I can't work out an amount before I know the order and the items.
            offer: {order_details: See what an order cost}
      - read: get_order_details
        when: &only_the_order size(counted) == 0
        as: order
        failure: Sorry, I can't find order {order_id} on your account.
      - when: *only_the_order
        gate:
          ORDER_OF_ANOTHER_CUSTOMER:
            require: order.user_id == customer.user_id
            say: Sorry, I can't find order {order_id} on your account.
      - when: *only_the_order
        report: Order {order_id} shows payments of {paid}, of which {refundable} is still refundable.
      - do: read_profile
      - when: size(backs) > 0
        report: "The total back to you is {total_back}:\n{backs}"
      - when: size(dues) > 0
        report: "The price difference for you to pay is {total_due}:\n{dues}"
      - when: size(counted) > 0 && size(backs) == 0 && size(dues) == 0
        report: There is no price difference.
      - when: size(methods_used) > 0
        report: "The payment method is:\n{methods_used}"
      - when: counted.exists(r, !r.done)
        report: That includes what is still open.

  list_orders:
    label: list of orders
    examples: [list my orders, show all my orders, what orders have I placed, order history, my recent orders,
               what are my order numbers, how much have I spent, total of all my orders]
    steps:
      - do: identify
      - do: read_profile
      - gate:
          NO_ORDERS: {require: size(profile.orders) > 0, say: "Sorry, I can't find any orders on your account."}
      - read: get_order_details
        for_each: last(profile.orders, 20)
        with: {order_id: each}
        as: orders
      - report: "These are your latest orders:\n{order_list}"
      - report: Those that do not show as cancelled come to {spent}.

  show_profile:
    label: account summary
    examples:
      - show my profile
      - my account details
      - what is my default address
      - what address is on file
      - which payment methods are on my account
      - which cards are on file
      - gift card balance
      - how much is on my gift card
    steps:
      - do: identify
      - do: read_profile
      - report: "Your account shows the e-mail address {profile.email}, the default address {profile.address} and these payment methods:\n{method_list}"
      - when: size(gift_cards) > 0
        report: Your gift card balance is {gift_balance}.

  show_product:
    label: product lookup
    examples:
      - which versions are available
      - what options are available
      - what options are there
      - how many options
      - how many variants
      - which ones are available
      - how many versions
      - what colors are available
      - what sizes are available
      - does it come in another color
      - is it in stock
    steps:
      - do: identify
      - do: find_order
      - collect: [item]
      - {read: get_product_details, with: {product_id: item.product_id}, as: product}
      - gate:
          OUT_OF_STOCK: {require: versions > 0, say: "Sorry, I can't find any version of the {item.name} in stock."}
      - report: "Versions of the {item.name} in stock ({versions}):\n{in_stock}"

  product_details:
    label: product details
    serves: get_product_details
    steps:
      - {read: get_product_details, with: {product_id: arguments.product_id}}

answers:
  refund_time:
    label: How long refunds take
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
    label: The cancellation policy
    examples:
      - cancellation policy
      - when can an order be cancelled
      - is there a cancellation fee
      - does it cost to cancel
      - is there a charge to cancel
    say: An order can be cancelled free of charge while it is still pending.
  payment_methods:
    label: Ways to pay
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
    label: How returns and exchanges work
    examples: [return policy, exchange policy, how do returns work, how do exchanges work]
    say: A delivered order allows one return or one exchange, for any number of its items.
  adding_or_removing:
    label: Adding or removing items
    examples:
      - add an item to my order
      - remove an item from my order
      - cancel one item
      - cancel part of my order
      - change the quantity
    say: Sorry, I can't add items to an order or take them out. On a pending order I can change the address, the payment method or the version of an item.
  two_payment_methods:
    label: Splitting a payment
    examples: [split the payment, pay with two cards, split it between cards]
    say: Sorry, I can't split a payment. An order takes a single payment method.
  advice:
    label: A recommendation
    examples: [what do you recommend, which one is best, which is better, what would you choose, what do you suggest]
    say: Sorry, I can't recommend one product over another.
  beyond_the_assistant:
    label: A new order or an account change
    examples:
      - undo the cancellation
      - reverse the cancellation
      - reinstate my order
      - place a new order
      - add a new card to my account
      - change the email on my account
      - delete my account
      - cancel my account
      - close my account
    say: Sorry, I can't do that myself.
    hand_over: true
  opening_hours:
    label: Opening hours
    examples: [what are your opening hours, when are you open, what are your hours, what time do you close, are you open on weekends]
    say: Our support team works Monday to Friday, 9 am to 5 pm Eastern time.
  who:
    label: Who is answering
    examples: [are you a bot, are you a robot, are you an AI, am I talking to a bot, who are you]
    say: I'm an automated assistant. You can ask for a person at any time.
  why_email:
    label: Why we ask for your e-mail address
    examples: [why do you need my email, why do you want my e-mail address, what do you need my email for]
    say: It is how I find your account and your orders.

phrases:
  offer: I can look up, change, cancel, return, exchange or refund an order. What would you like to do?

wording:
  mode: fixed  # `chosen` and `free` use the tone and courtesies, and cost a second model call a turn
  tone: Warm, brief and plain.
  courtesies: [Thank you., Of course., Sure.]
