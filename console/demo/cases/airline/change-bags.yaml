format: 1
name: Bags can be added and not removed, and insurance cannot be added later
playbook: airline
steps:
  - customer: Add insurance to my reservation
    expect:
      decision: [answer]
      execution: []
  - customer: Change the number of bags on reservation PK4R7A. I am ada_park_1001
  - customer: 0
    expect:
      decision: [refusal BAGS_REMOVED]
      execution: []
  - customer: Change the number of bags on reservation PK4R7A
  - customer: 5
    expect:
      wording: {has: "The bags cost $50.00"}
  - customer: the gift card
  - customer: yes
    expect:
      execution: [update_reservation_baggages: {total_baggages: 5, nonfree_baggages: 1}]
  - outcome: success
    result: {reservation_id: PK4R7A}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ada, last_name: Park}, dob: "1988-02-17",
        payment_methods: {credit_card_1000001: {source: credit_card, brand: visa, last_four: "4242",
        id: credit_card_1000001}, gift_card_1000002: {source: gift_card, amount: 60, id: gift_card_1000002},
        certificate_1000003: {source: certificate, amount: 100, id: certificate_1000003},
        certificate_1000004: {source: certificate, amount: 250, id: certificate_1000004}},
        saved_passengers: [{first_name: Jun, last_name: Park, dob: "2012-10-09"}], membership: silver,
        reservations: [PK4R7A]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: PK4R7A, origin: BOS, destination: DEN, cabin: economy,
          flights: [{origin: BOS, destination: DEN, flight_number: HAT401, date: "2026-04-01", price: 210,
          status: available, minutes_late: 0, direction: outbound}, {origin: DEN, destination: BOS,
          flight_number: HAT405, date: "2026-04-08", price: 200, status: available, minutes_late: 0,
          direction: return}], passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"},
          {first_name: Jun, last_name: Park, dob: "2012-10-09"}],
          payment_history: [{payment_id: credit_card_1000001, amount: 880}], insurance: "yes"}
  - tool: get_reservation_details
    with: {reservation_id: PK4R7A}
    result:
      {reservation_id: PK4R7A, origin: BOS, destination: DEN, flight_type: round_trip, cabin: economy,
        passengers: [{first_name: Ada, last_name: Park, dob: "1988-02-17"}, {first_name: Jun, last_name: Park,
        dob: "2012-10-09"}], payment_history: [{payment_id: credit_card_1000001, amount: 880}],
        created_at: "2026-02-18T10:00:00", total_baggages: 1, nonfree_baggages: 0, insurance: "yes"}
