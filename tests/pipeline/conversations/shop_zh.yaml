format: 1
name: shop_zh
language: zh
currency: CNY
slots:
  order_id: {type: id, label: 订单号, pattern: "W[0-9]{7}", prefix: "#", ask: 请问订单号是多少？}
  amount: {type: money, label: 金额, min: 0.01, max: 100000, ask: 请问要退多少钱？}
tools:
  issue_refund:
    connection: shop
    effect: write
    deduplicates: true
    arguments: {order_id: {}, amount: {type: money, min: 0.01, max: 100000}}
  cancel_pending_order:
    connection: shop
    effect: write
    deduplicates: true
    does: [cancel_order, issue_refund]
    arguments: {order_id: {}, reason: {}}
tasks:
  refund:
    label: 退款
    examples: [我要退款, 申请退款, 退钱, 把钱退给我]
    steps:
      - collect: [order_id, amount]
      - confirm: 要为订单{order_id}退款{amount}吗？
      - write: issue_refund
        what: 订单{order_id}的{amount}退款
        resource: order {order_id}
        amount: amount
        approval:
          OVER_500: {when: amount > 500, why: 金额较大。}
        success: 订单{order_id}已退款{amount}。
  cancel_order:
    label: 取消订单
    examples: [取消, 我要取消订单, 撤单]
    steps:
      - collect: [order_id]
      - confirm: 要取消订单{order_id}吗？
      - write: cancel_pending_order
        with: {reason: '"no longer needed"'}
        what: 取消订单{order_id}
        resource: order {order_id}
        success: 订单{order_id}已取消。
