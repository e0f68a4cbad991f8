format: 1
name: starter
language: en

slots:
  booking_id:
    type: id
    label: booking number
    pattern: "B[0-9]{5}"
    ask: What is the booking number?

tools:
  get_booking:
    connection: bookings
    effect: read
    arguments: {booking_id: {}}

tasks:
  booking_status:
    label: booking lookup
    examples:
      - check my booking
      - booking status
      - is my booking confirmed
      - did my reservation go through
      - can you look up my reservation
      - what is happening with my booking
      - I haven't had a confirmation yet
      - am I still booked in
      - any news on my reservation
      - I'd like to see the details of my booking
    steps:
      - collect: [booking_id]
      - read: get_booking
        as: booking
        failure: Sorry, I can't find booking {booking_id}.
        ask_again: [booking_id]
      - report: Booking {booking_id} shows as {booking.status}.
