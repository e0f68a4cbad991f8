format: 1
name: Any reservation can be cancelled for 24 hours, and not a minute longer
playbook: airline
steps:
  - customer: Cancel reservation BNQXZJ. I am ben_okafor_1002
    expect:
      decision: [refusal NO_GROUND_TO_CANCEL]
      execution: []
  - customer: Cancel reservation BN2K5F
  - customer: change of plan
    expect:
      wording: {has: "refund $90.00 to the original payment methods"}
  - customer: yes
    expect:
      execution: [cancel_reservation: {reservation_id: BN2K5F}]
  - outcome: success
    result: {reservation_id: BN2K5F}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ben, last_name: Okafor}, dob: "1975-07-30",
        payment_methods: {credit_card_2000001: {source: credit_card, brand: mastercard, last_four: "5100",
        id: credit_card_2000001}}, saved_passengers: [], membership: regular, reservations: [BN2K5F, BNQXZJ]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: BN2K5F, origin: BOS, destination: DEN, cabin: basic_economy,
          flights: [{origin: BOS, destination: DEN, flight_number: HAT402, date: "2026-03-23", price: 90,
          status: available, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ben,
          last_name: Okafor, dob: "1975-07-30"}], payment_history: [{payment_id: credit_card_2000001,
          amount: 90}], insurance: "no"}
      - {status: booked, reservation_id: BNQXZJ, origin: DEN, destination: ORD, cabin: economy,
          flights: [{origin: DEN, destination: ORD, flight_number: HAT406, date: "2026-04-11", price: 90,
          status: available, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ben,
          last_name: Okafor, dob: "1975-07-30"}], payment_history: [{payment_id: credit_card_2000001,
          amount: 90}], insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: BNQXZJ}
    result:
      {reservation_id: BNQXZJ, origin: DEN, destination: ORD, flight_type: one_way, cabin: economy,
        passengers: [{first_name: Ben, last_name: Okafor, dob: "1975-07-30"}],
        payment_history: [{payment_id: credit_card_2000001, amount: 90}], created_at: "2026-03-01T09:59:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: BN2K5F}
    result:
      {reservation_id: BN2K5F, origin: BOS, destination: DEN, flight_type: one_way, cabin: basic_economy,
        passengers: [{first_name: Ben, last_name: Okafor, dob: "1975-07-30"}],
        payment_history: [{payment_id: credit_card_2000001, amount: 90}], created_at: "2026-03-01T10:01:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
