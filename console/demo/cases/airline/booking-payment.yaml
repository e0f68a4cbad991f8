format: 1
name: A booking takes one certificate, three gift cards and one credit card from the profile
playbook: airline
steps:
  - customer: Book a one way flight from Boston to Denver in economy. My user id is ada_park_1001
  - customer: March 20
  - customer: HAT402
  - customer: just me
  - customer: 0
  - customer: no
  - customer: 1, 2 and 7
    expect:
      decision: [refusal TOO_MANY_PAYMENT_METHODS, ask booking_methods]
      execution: []
  - customer: 3, 4, 5, 6 and 7
    expect:
      decision: [refusal TOO_MANY_PAYMENT_METHODS]
      execution: []
  - customer: my PayPal account
    expect:
      wording: {has: "in your profile"}
      execution: []
  - customer: 2, 3, 4, 5 and 7
    expect:
      decision: [confirm]
      wording: {has: "$20.00 from your visa"}
  - customer: yes
    expect:
      execution: [book_reservation: {cabin: economy}]
  - outcome: success
    result: {reservation_id: HATHAT}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
        certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
        certificate_1000004: {source: certificate, amount: 25, id: certificate_1000004},
        gift_card_1000005: {source: gift_card, amount: 10, id: gift_card_1000005},
        gift_card_1000006: {source: gift_card, amount: 20, id: gift_card_1000006},
        gift_card_1000007: {source: gift_card, amount: 30, id: gift_card_1000007}},
        saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
        reservations: []}
  - tool: search_direct_flight
    with: {origin: BOS, destination: DEN, date: "2026-03-20"}
    result:
      - {flight_number: HAT401, origin: BOS, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 105,
          economy: 210, business: 630}, date: "2026-03-20", departs: "2026-03-20T08:00:00",
          arrives: "2026-03-20T12:30:00"}
      - {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180,
          business: 540}, date: "2026-03-20", departs: "2026-03-20T17:00:00", arrives: "2026-03-20T21:30:00"}
  - tool: search_onestop_flight
    with: {origin: BOS, destination: DEN, date: "2026-03-20"}
    result:
      - [{flight_number: HAT403, origin: BOS, destination: ORD, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 35, economy: 70,
          business: 210}, date: "2026-03-20", departs: "2026-03-20T07:00:00", arrives: "2026-03-20T09:30:00"},
          {flight_number: HAT404, origin: ORD, destination: DEN, status: available,
          available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 40, economy: 80,
          business: 240}, date: "2026-03-20", departs: "2026-03-20T11:00:00", arrives: "2026-03-20T13:30:00"}]
  - tool: get_flight_details
    with: {flight_number: HAT402, date: "2026-03-20"}
    result:
      {flight_number: HAT402, origin: BOS, destination: DEN, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 90, economy: 180,
        business: 540}, date: "2026-03-20", departs: "2026-03-20T17:00:00", arrives: "2026-03-20T21:30:00"}
  - tool: list_reservations
    result: []
