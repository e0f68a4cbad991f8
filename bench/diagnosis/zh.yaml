format: 1
name: drill_zh
language: zh
currency: CNY
timezone: Asia/Shanghai
region: CN
identity: [email]

slots:
  email: {type: email, label: 邮箱, scope: conversation, personal: true, ask: 请问您账户的邮箱是什么？}
  order_id: {type: id, label: 订单号, pattern: "W[0-9]{7}", prefix: "#", ask: 请问订单号是多少？}
  amount: {type: money, label: 金额, min: 0.01, max: 100000, ask: 请问您想退多少钱？}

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
      failure: 抱歉，您的账户下查不到订单{order_id}。
    - gate:
        ORDER_OF_ANOTHER_CUSTOMER:
          require: order.user_id == customer.user_id
          say: 抱歉，您的账户下查不到订单{order_id}。

tasks:
  order_status:
    label: 订单查询
    examples: [我的订单到哪了, 查订单]
    steps:
      - do: find_order
      - report: 订单{order_id}的状态显示为{order.status}。
  refund:
    label: 退款
    examples: [我要退款, 退款]
    steps:
      - do: find_order
      - collect: [amount]
      - confirm: 为订单{order_id}退款{amount}，确认吗？
      - write: issue_refund
        what: 订单{order_id}的{amount}退款
        resource: order {order_id} in {conversation}
        amount: amount
        approval:
          OVER_500: {when: amount > 500, why: 单笔退款超过500元。, expires: 4h}
        success: 已为订单{order_id}退款{amount}。

wording:
  modes: {report: free}
