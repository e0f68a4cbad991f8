format: 1
name: Basic economy flights cannot be changed, but the cabin can, for the difference
playbook: airline
steps:
  - customer: Change my flight on reservation PK8M2B. I am ada_park_1001
    expect:
      decision: [refusal BASIC_ECONOMY_FLIGHTS]
      execution: []
  - customer: Can I upgrade only one passenger?
    expect:
      decision: [answer]
      execution: []
  - customer: Upgrade reservation PK8M2B to economy
  - customer: the gift card
    expect:
      decision: [refusal GIFT_CARD_TOO_LOW, ask payment_method]
      execution: []
  - customer: the visa
    expect:
      wording: {has: "charge $75.00"}
  - customer: yes
    expect:
      execution: [update_reservation_flights: {cabin: economy, payment_id: credit_card_1000001}]
  - outcome: success
    result: {reservation_id: PK8M2B}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
        certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
        certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004}},
        saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
        reservations: [PK8M2B]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK8M2B, origin: BOS, destination: DEN, cabin: basic_economy,
          flights: [{origin: BOS, destination: ORD, flight_number: HAT403, date: "2026-04-16", price: 35,
          status: available, minutes_late: 0, direction: outbound}, {origin: ORD, destination: DEN,
          flight_number: HAT404, date: "2026-04-16", price: 40, status: available, minutes_late: 0,
          direction: outbound}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 75}], insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: PK8M2B}
    result:
      {reservation_id: PK8M2B, origin: BOS, destination: DEN, flight_type: one_way, cabin: basic_economy,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}],
        payment_history: [{payment_id: credit_card_1000001, amount: 75}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_flight_details
    with: {flight_number: HAT403, date: "2026-04-16"}
    result:
      {flight_number: HAT403, origin: BOS, destination: ORD, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 35, economy: 70,
        business: 210}, date: "2026-04-16", departs: "2026-04-16T07:00:00", arrives: "2026-04-16T09:30:00"}
  - tool: get_flight_details
    with: {flight_number: HAT404, date: "2026-04-16"}
    result:
      {flight_number: HAT404, origin: ORD, destination: DEN, status: available,
        available_seats: {basic_economy: 12, economy: 9, business: 2}, prices: {basic_economy: 40, economy: 80,
        business: 240}, date: "2026-04-16", departs: "2026-04-16T11:00:00", arrives: "2026-04-16T13:30:00"}
