// Expectations: judging them, and saying what happened instead.
//
//   expect [no] SUBJECT [canceled | stopped] [within DURATION | for DURATION]
//   expect [no] (report | command) NAME[(ARGUMENTS)] [within DURATION | for DURATION]
#include "testing/play.h"
#include "world/mail/mail.h"
#include "world/trace.h"

typedef struct expectation_t {
    subject_t subject;
    span_t words; // all that follows the keyword
    bool is_negative, is_cancel;
    const code_t *within, *lasting; // at most one is set
} expectation_t;

// Whether it is about something that happens at a moment, rather than something that is so for a while.
static bool is_momentary(const expectation_t *expectation) {
    const action_t *action = expectation->subject.pattern.action;
    return action && (action->instant || expectation->is_cancel);
}

// The phrase stands after `term`.
static bool names_message(const term_t *term, const phrase_t *phrase) {
    const term_t *next = phrase->next;
    return (term_is(term, "report") || term_is(term, "command")) && next && !term_is(next, "within") &&
           !term_is(next, "for") && !term_is(next, "stopped") && !term_is(next, "canceled");
}

static subject_t read_message(test_reader_t *reader, const term_t *kind, phrase_t *phrase) {
    const term_t *term;
    const message_t *message = wits_take_message(reader->checker, phrase,
                                                 term_is(kind, "report") ? WITS_KIND_REPORT : WITS_KIND_COMMAND, &term);
    return message ? (subject_t){.pattern = wits_read_pattern(reader, &message->call, term)} : (subject_t){0};
}

static const void *read_expect(test_reader_t *reader, phrase_t *phrase) {
    if (!wits_require_agent(reader, phrase)) {
        phrase->failed = true;
        return NULL;
    }
    const term_t *first = phrase->next;
    expectation_t own = {.is_negative = !wits_is_value(reader->checker, "no") && wits_take(phrase, "no")};
    const term_t *term = wits_take_term(phrase, "an action, a behavior, a label or a condition");
    if (term_is(phrase->next, "=") || phrase->failed) return NULL;
    uint32_t errors = phrase->reporter->count;
    own.subject = names_message(term, phrase) ? read_message(reader, term, phrase) : wits_read_subject(reader, term);
    own.is_cancel = wits_take(phrase, "canceled");
    const action_t *action = own.subject.pattern.action;
    if (own.is_cancel && (!action || action->instant) && errors == phrase->reporter->count)
        wits_report(phrase->reporter, phrase->last->span, E_TYPE, "only an action that takes time can be canceled");
    bool is_stop = !own.is_cancel && !own.is_negative && wits_take(phrase, "stopped");
    if (is_stop && (action ? action->instant : !own.subject.is_node) && errors == phrase->reporter->count)
        wits_report(phrase->reporter, phrase->last->span, E_TYPE, "only something that runs can have stopped");
    if (wits_take(phrase, "within"))
        own.within = wits_take_length(reader, phrase);
    else if (wits_take(phrase, "for"))
        own.lasting = wits_take_length(reader, phrase);
    // `no flee within 2s` could mean that it never begins, or that it soon ends.
    if (own.is_negative && own.within)
        wits_report(phrase->reporter, first->span, E_SYNTAX,
                    "write 'no ... for' if it must not happen, or '... stopped within' if it must end");
    else if (!own.is_negative && own.lasting && is_momentary(&own))
        wits_report(phrase->reporter, term->span, E_TYPE, "this happens in an instant, so write 'within', not 'for'");
    own.is_negative |= is_stop;
    own.words = span_between(first->span, phrase->last->span);
    return KEEP_IN_TEST(reader, own);
}

// ---- Judging

static bool is_true(play_t *play, const condition_test_t *tests) {
    uint32_t at = 0;
    while (at < ENDS_FALSE) at = tests[at].next[*wits_work_out(play, play->line->role, NULL, tests[at].code) != 0];
    return at == ENDS_TRUE;
}

// The earliest from that step on, or null.
static happening_t *find_happening(play_t *play, const expectation_t *expectation, uint32_t since) {
    happening_t *found = NULL;
    for (uint32_t i = play->log.count; i-- && play->log.items[i].step >= since;) {
        happening_t *each = &play->log.items[i];
        if (each->is_cancel == expectation->is_cancel && !each->is_spent &&
            wits_matches(play, &expectation->subject.pattern, play->line->role, &each->deed))
            found = each;
    }
    return found;
}

// The run of the action that makes the subject so, or null. A lasting one may have begun and ended in the latest step.
static const deed_t *find_deed(play_t *play, const expectation_t *expectation, uint32_t since) {
    bool momentary = is_momentary(expectation);
    for (uint32_t i = 0; !momentary && i < play->running.count; i++) {
        if (wits_matches(play, &expectation->subject.pattern, play->line->role, &play->running.items[i]))
            return &play->running.items[i];
    }
    happening_t *happening = find_happening(play, expectation, momentary ? since : play->steps);
    if (happening && momentary && !expectation->is_negative) happening->is_spent = true;
    return happening ? &happening->deed : NULL;
}

static bool is_met(play_t *play, const expectation_t *expectation, uint32_t since) {
    const subject_t *subject = &expectation->subject;
    bool is_so = subject->condition ? is_true(play, subject->condition)
                                    : subject->pattern.action && find_deed(play, expectation, since);
    for (uint32_t i = 0; i < subject->places.count; i++)
        is_so |= play->actors[play->line->role].seen[subject->places.items[i]] == play->steps;
    return is_so != expectation->is_negative;
}

// ---- Saying what happened

static void tell_test(play_t *play, const condition_test_t *test, const uint32_t *registers) {
    const phrasing_t *phrasing = play->program->phrasings.items[test->phrasing];
    const char *text = phrasing->text;
    for (uint32_t i = 0; i < phrasing->count; i++) {
        size_t length = strcspn(text, SLOT);
        put_bytes(play->stage.failure, text, length);
        text += length + 1;
        uint32_t truth = (*registers != 0) != test->shown_negated;
        wits_tell_value(play, phrasing->types[i], i + 1 < phrasing->count ? registers + test->registers[i] : &truth);
    }
    wits_print(play->stage.failure, "%s", text);
}

// As `why` does, this gives only the parts that speak for the outcome.
static void tell_condition(play_t *play, const condition_test_t *tests, bool outcome) {
    for (uint32_t at = 0, told = 0; at < ENDS_FALSE;) {
        const uint32_t *registers = wits_work_out(play, play->line->role, NULL, tests[at].code);
        bool truth = *registers;
        if ((truth != tests[at].negated) == outcome) {
            wits_print(play->stage.failure, "%s", told++ ? "; " : "");
            tell_test(play, &tests[at], registers);
        }
        at = tests[at].next[truth];
    }
}

// The latest thing of the kind that was expected, whatever its arguments: often the clue.
static void tell_latest(play_t *play, const expectation_t *expectation) {
    for (uint32_t i = play->log.count; i--;) {
        const happening_t *each = &play->log.items[i];
        if (each->deed.action != expectation->subject.pattern.action || each->deed.role != play->line->role) continue;
        wits_print(play->stage.failure, "; ");
        wits_tell_deed(play, &each->deed);
        wits_print(play->stage.failure, " last %s at step %u%s", each->is_cancel ? "was canceled" : "began", each->step,
                   each->is_spent ? ", and met an earlier expectation" : "");
        return;
    }
}

static void tell_failure(play_t *play, const expectation_t *expectation, uint32_t since) {
    buffer_t *text = play->stage.failure;
    const subject_t *subject = &expectation->subject;
    span_t words = expectation->words;
    if (has_failed(play)) return; // its agent has been deleted
    wits_print(text, "expected %.*s, but at ", (int)words.length, words.file->text + words.at);
    wits_tell_time(play, time_of(play));
    wits_print(text, " ");
    const deed_t *deed =
        expectation->is_negative && subject->pattern.action ? find_deed(play, expectation, since) : NULL;
    if (subject->condition) {
        tell_condition(play, subject->condition, expectation->is_negative);
    } else if (deed) {
        wits_tell_deed(play, deed);
        wits_print(text, expectation->is_cancel      ? " had been canceled"
                         : is_momentary(expectation) ? " had been done"
                                                     : " was running");
    } else {
        wits_print(text, expectation->is_negative    ? "it ran; "
                         : is_momentary(expectation) ? "it had not happened; "
                                                     : "it was not running; ");
        wits_tell_running(play, play->line->role);
        tell_latest(play, expectation);
    }
}

static wits_status play_expect(test_stage_t *stage, const void *data) {
    const expectation_t *expectation = data;
    play_t *play = play_of(stage);
    const code_t *length = expectation->within ? expectation->within : expectation->lasting;
    wits_duration end = length ? wits_deadline(play, length) : INT64_MAX;
    if (has_failed(play)) return WITS_OK;
    uint32_t first = play->steps + 1;
    for (bool steps = play->unnoticed || expectation->lasting;; steps = true) {
        if (steps) {
            play->stretch = first;
            wits_status status = wits_advance(play, end);
            if (status || has_failed(play)) return status;
        }
        uint32_t since = length ? play->steps : play->stretch;
        bool met = is_met(play, expectation, since), is_over = !length || time_of(play) >= end;
        if (!is_over && met == (expectation->lasting != NULL)) continue;
        if (!met) tell_failure(play, expectation, since);
        return WITS_OK;
    }
}

const test_statement_t wits_expect_statement = {.keyword = "expect", .read = read_expect, .play = play_expect};
