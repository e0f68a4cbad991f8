format: 1
name: A regular member in economy gets a certificate only with insurance
playbook: airline
steps:
  - customer: I want compensation for BN9S4H. I am ben_okafor_1002
    expect:
      decision: [refusal NOT_ENTITLED]
      execution: []
  - customer: I want compensation for reservation BNQXZJ
  - customer: yes
    expect:
      execution: [send_certificate: {amount: 100}]
  - outcome: success
    result: {certificate_id: certificate_3221322}
lookups:
  - tool: get_user_details
    result:
      {name: {first_name: Ben, last_name: Okafor}, dob: "1975-07-30",
        payment_methods: {credit_card_2000001: {source: credit_card, brand: mastercard, last_four: "5100",
        id: credit_card_2000001}}, saved_passengers: [], membership: regular, reservations: [BN9S4H, BNQXZJ]}
  - tool: list_reservations
    result:
      - {status: booked, reservation_id: BN9S4H, origin: DEN, destination: SEA, cabin: economy,
          flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-26", price: 120,
          status: cancelled, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ben,
          last_name: Okafor, dob: "1975-07-30"}], payment_history: [{payment_id: credit_card_2000001,
          amount: 120}], insurance: "no"}
      - {status: booked, reservation_id: BNQXZJ, origin: DEN, destination: ORD, cabin: economy,
          flights: [{origin: DEN, destination: SEA, flight_number: HAT408, date: "2026-02-26", price: 120,
          status: cancelled, minutes_late: 0, direction: outbound}], passengers: [{first_name: Ben,
          last_name: Okafor, dob: "1975-07-30"}], payment_history: [{payment_id: credit_card_2000001,
          amount: 90}], insurance: "yes"}
  - tool: get_reservation_details
    with: {reservation_id: BN9S4H}
    result:
      {reservation_id: BN9S4H, origin: DEN, destination: SEA, flight_type: one_way, cabin: economy,
        passengers: [{first_name: Ben, last_name: Okafor, dob: "1975-07-30"}],
        payment_history: [{payment_id: credit_card_2000001, amount: 120}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "no"}
  - tool: get_reservation_details
    with: {reservation_id: BNQXZJ}
    result:
      {reservation_id: BNQXZJ, origin: DEN, destination: ORD, flight_type: one_way, cabin: economy,
        passengers: [{first_name: Ben, last_name: Okafor, dob: "1975-07-30"}],
        payment_history: [{payment_id: credit_card_2000001, amount: 90}], created_at: "2026-02-18T10:00:00",
        total_baggages: 0, nonfree_baggages: 0, insurance: "yes"}
