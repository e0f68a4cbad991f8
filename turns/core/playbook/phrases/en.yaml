greeting: Hello!
goodbye: You're welcome. Have a good day!
understood: Understood.
not_offered: Sorry, that isn't something I can do here.
not_understood: Sorry, I didn't understand that.
part_missed: Sorry, I can't help with part of your message. For that part, try other words or ask for a person.
amount_included: The {task} has its own amount. If you mean money on top of that, please ask again afterwards.
unclear_value: Sorry, I can't tell exactly which {slot} you mean.
value_left_out: This leaves out the {slot} that you set apart. If you meant that one too, please ask for it separately.
invalid_value: Sorry, that doesn't look like a valid {slot}.
out_of_range: Sorry, that {slot} is outside what I can accept.
unclear_yes: I need a plain yes or no before I go ahead.
noted: Thanks, you gave {value} as the {slot}.
declined: I understand.
permission_refused: "Understood: no {permission}."
withdrawn: All right, I won't go ahead with the {task}.
nothing_to_withdraw: I have no open request that matches that.
denied: All right, I won't go ahead with that. If a detail is wrong, tell me the right one.
details_changed: The details have changed, so I need your go-ahead again.
edited: A colleague suggests a change, so I need your go-ahead again.
answer_heard: Thank you. My colleague can read your answer here.
out_of_hours: Our usual hours resume on {day} at {time}, so it may take until then.
correction: Sorry, I had the {slot} wrong earlier. The right one is {value}.
correction_cleared: Sorry, I had the {slot} wrong earlier.
correction_only: This correction does not change any earlier action.
second_time: Please note that this would be a second {task}, on top of the first.
back_to: Now, about the {task}.
too_many_requests: Let's finish what is already open before we start something new.
several_fit: I want to be sure which you mean.
not_an_option: Sorry, I can't match all of that to the options.
none_available: Sorry, I can't find an available option that matches all of that.
late_reply: Sorry, my messages may have reached you out of order, so I need to ask again.
choice_expired: Sorry, that choice belongs to an earlier question.
attachment_received: Thanks. I can't open attachments, but our staff can.
choice_yes: "Yes"
choice_no: "No"
choice_all: All of these
choice_other: Something else
choice_stop: Never mind
choice_person: Talk to a person
article_quoted: "From our help article “{title}”:\n{passage}"
articles_offered: I am not sure of the answer. Would you like to see a help article?
no_article: Sorry, I don't have an answer to that.
no_article_in_request: Sorry, I don't have an answer to that. If you need a colleague, say "talk to a person".
one_customer: Sorry, I can't switch to another account in this conversation.
nothing_to_pick: Sorry, I can't offer any {slot} for this.
signed_in: I can only go by the account that you are signed in with.
code_sent: I need to be sure it's you. If those details match an account, look for a code in its e-mail inbox. You can also say "resend", or ask for a person.
ask_code: What is the verification code?
code_right: Thank you, that is the right code.
code_wrong: Sorry, that is not the right code.
code_expired: Sorry, that code has expired.
offer: What can I help you with?
anything_else: Is there anything else I can help with?
offer_person: Would you like to talk to a colleague about it?
offer_instead: Would you like to do this instead?
did_you_mean: Did you mean one of these?
choose_or_rephrase: You can also put it in other words. Which of these would you like?
still_missing: For the {task}, I still need the {slot}. How would you like to go on?
still_unconfirmed: Would you like the {task} as described above?
cannot_continue: Sorry, I can't go on with the {task} without the {slot}.
sign_in_first: Sorry, I can't go on with the {task} unless you are signed in.
not_found: Sorry, I couldn't find that in our records.
unreachable: Sorry, I can't reach our records at the moment. I'll try again and let you know here.
awaiting_approval: The {what} needs a colleague's review first. Nothing has been done yet, and I'll let you know here.
still_awaiting_approval: The {what} is still waiting for a colleague's review. I'll let you know here.
in_progress: I don't have a result for the {what} yet. I'll let you know here.
held_up: The {what} has to wait for now. Nothing has been done yet, and I'll let you know here.
outcome_unknown: I'm still confirming the result of the {what}. I'll let you know here.
outcome_needs_person: I still can't confirm the result of the {what}. A colleague will look into it.
too_late_to_change: Sorry, it's too late for me to change the {what}. I don't have its result yet, and I'll let you know here.
went_through: The {what} went through.
failed: Sorry, the {what} did not go through.
done_after_all: Sorry, I have a correction. The {what} did go through after all.
failed_after_all: Sorry, I have a correction. The {what} has not been made after all.
rejected: Sorry, the {what} was not approved, so it has not been made.
already_rejected: Sorry, the {what} was not approved earlier, so I can't ask for it again.
not_made: The {task} has not been made.
expired: Sorry, nobody was able to review the {what} in time, so it has not been made. You can ask again if you still want it.
hand_over: A colleague will take over from here.
hand_over_stuck: Sorry, I can't help with this myself. A colleague will take over from here.
