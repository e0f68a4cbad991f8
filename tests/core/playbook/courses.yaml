format: 1
name: courses
language: en
timezone: Europe/London

slots:
  course_id: {type: id, label: course code, pattern: "C[0-9]{3}", ask: "What is the course code?"}
  start: {type: date, must_be: future, label: start date, ask: "On which date would you like to start?"}
  reason: {type: choice, label: reason, ask: "What is the reason?", options: {illness: [sick], work: []}}
  pupils:
    type: records
    label: pupils
    personal: true
    max: 3
    ask: What are the name and date of birth of each pupil?
    fields:
      name: {type: name, label: name, ask: "What is the name of that pupil?"}
      born: {type: date, must_be: past, label: date of birth, words: [born, DOB, birthday], ask: "What is the date of birth of {each}?"}

facts:
  places: {type: number, value: size(pupils), unit: [place, places]}
  price: {type: money, value: "times(places, 40.10)"}
  shares:
    value: >-
      allocate(price, sort_by(course.vouchers, "limit") + [{"id": "card", "limit": null}])
      .map(share, {"id": share.id, "amount": share.amount})
  age: {value: now - timestamp(course.booked)}
  sessions: {value: course.sessions}
  first_sessions: {value: course.sessions, show: "{this}", limit: 2}
  voucher: {type: money, text: "20"}

tools:
  get_course: {connection: school, effect: read, public: true, arguments: {course_id: {}}}
  enrol:
    connection: school
    effect: write
    arguments:
      start: {type: date}
      pupils: {entries: {name: {fields: {first_name: {}, last_name: {}}}, born: {type: date}}}
      shares: {entries: {id: {}, amount: {type: money, min: 0.01}}}
  cancel_course: {connection: school, effect: write, arguments: {course_id: {}}}
  send_voucher: {connection: school, effect: write, arguments: {course_id: {}}}

routines:
  find: [{collect: [course_id]}, {read: get_course, as: course}]

tasks:
  enrol:
    label: enrolment
    examples: [enrol]
    steps:
      - do: find
      - collect: [pupils, start]
      - confirm: Shall I take {places} for {pupils} from {start}, at {price}?
      - {write: enrol, what: enrolment, resource: "course {course_id}", editable: [pupils], success: Done.,
         approval: {GROUP: {when: places > 2, why: It is a group.}}}
  cancel:
    label: cancellation
    examples: [cancel]
    steps:
      - do: find
      - gate:
          BEGUN: {require: "!course.begun", say: "Sorry, I can't cancel that myself.", hand_over: true}
          TOO_LATE: {require: age <= duration("24h"), say: "Sorry, I can't cancel it any more."}
      - collect: [reason]
      - confirm: Shall I cancel course {course_id}?
      - write: cancel_course
        what: cancellation
        resource: course {course_id}
        approval:
          ON_THEIR_WORD: {when: age > duration("1h") && now > timestamp(today), why: It needs a good reason., unverified: [reason]}
        success: Done.
  voucher:
    label: voucher
    examples: [voucher]
    steps:
      - do: find
      - gate:
          GIVEN: {require: '!earlier_writes.exists(w, w.tool == "send_voucher" && w.amount > 0)', say: "Sorry, I can't offer another."}
      - confirm: Shall I send a voucher of {voucher}?
      - {write: send_voucher, what: "voucher of {voucher}", resource: "course {course_id}", amount: voucher, success: Done.}
  timetable:
    label: timetable
    examples: [timetable]
    steps:
      - do: find
      - report: "The timetable shows {sessions}.\n{first_sessions}"
