# A business that has nothing to do with the examples, written from the tutorial and the reference.
format: 1
name: library
language: en
currency: GBP
timezone: Europe/London
identity: [card_number]

slots:
  card_number:
    type: id
    label: library card number
    pattern: "L[0-9]{6}"
    scope: conversation
    personal: true
    ask: What is the number on your library card?
  books:
    type: pick
    label: books
    many: true
    from: member.loans
    id: barcode
    show: "{this.title} by {this.author}"
    gate:
      RESERVED_BY_ANOTHER:
        require: "!this.reserved"
        say: Sorry, another reader is waiting for {this.title}, so I can't renew it.
    ask: Which books would you like to renew?
  fine:
    type: pick
    label: fine
    from: member.fines
    id: number
    show: "{this.title}, {this.days} days late"
    ask: Which fine is it about?
  reason:
    type: choice
    label: reason
    options:
      illness: [I was ill, sick, in hospital]
      branch closed: [the library was closed, it was shut]
    ask: Was the book late because of illness, or because the branch was closed?

facts:
  owed: {type: money, value: fine.amount}
  count: {type: number, value: size(member.loans)}
  due: {type: date, value: renewal.due}

tools:
  get_member:
    connection: library
    effect: read
    arguments: {card_number: {}}
  renew_loans:
    connection: library
    effect: write
    deduplicates: true
    arguments: {card_number: {}, barcodes: {}}
  waive_fine:
    connection: library
    effect: write
    deduplicates: true
    arguments: {card_number: {}, number: {}, reason: {}}

routines:
  find_member:
    - collect: [card_number]
    - read: get_member
      as: member
      identifies: true
      failure: Sorry, I can't find that card.
      ask_again: [card_number]
    - gate:
        MEMBERSHIP_LAPSED:
          require: member.status == "active"
          say: Sorry, your membership has lapsed.

tasks:
  list_loans:
    label: loan lookup
    examples: [what do I have out, which books have I borrowed, my loans]
    steps:
      - do: find_member
      - report: You have {count} books on loan.
  renew:
    label: renewal
    examples: [renew, extend a loan, can I keep it longer]
    steps:
      - do: find_member
      - collect: [books]
      - confirm: Shall I renew {books}?
      - write: renew_loans
        with: {barcodes: "books.map(book, book.barcode)"}
        as: renewal
        what: renewal of {books}
        resource: member {card_number}
        success: I have renewed {books}. The new due date is {due}.
  waive:
    label: fine waiver
    examples: [waive my fine, cancel a late fee, I should not have been fined]
    steps:
      - do: find_member
      - collect: [fine, reason]
      - confirm: Shall I waive the fine of {owed} for {fine.title}?
      - write: waive_fine
        with: {number: fine.number}
        what: waiver of {owed}
        resource: member {card_number}
        amount: owed
        approval:
          LARGE_WAIVER: {when: running_total > 10, why: More than £10 would be waived for this member.}
        success: The fine of {owed} has been waived.
