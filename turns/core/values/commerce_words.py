"""General words of commerce that reading needs. A business's own words come from its playbook."""

# Alternatives to put into a pattern.
RECORDS = "order|booking|reservation"  # what an id usually numbers
BOUGHT = "bought|purchased|ordered"
PAID = "paid|charged"
DOCUMENTS = "receipt|invoice|label|confirmation|instructions"
DETAIL_KINDS = "tracking|shipping|return"  # as in "tracking number" and "return label"

# A task with one of these in its label ends something, or takes it away from the customer.
ENDINGS = "cancel|cancellation|return|delete|deletion|close|unsubscribe|取消|退货|退订|注销"
