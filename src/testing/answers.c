// The statements that say how actions end. game.c carries them out.
//
//   answer ACTION[(ARGUMENTS)] with RESULT, ... [after DURATION] [when CONDITION] [{ set ... }]
//   finish ACTION[(ARGUMENTS)] with RESULT
#include "mind/motive/personality.h"
#include "testing/play.h"
#include "world/actions.h"

static bool is_condition(const action_t *action) {
    return action->declared.kind == WITS_KIND_CONDITION;
}

// Null, with an error, unless an action or a native condition is next.
static const action_t *take_action(checker_t *checker, phrase_t *phrase) {
    const term_t *term = phrase->next && phrase->next->kind == TERM_CALL ? wits_take_term(phrase, "")
                                                                         : wits_take_name(phrase, "an action");
    const symbol_t *node = wits_peek(checker, SPACE_NODES, term->text),
                   *value = wits_peek(checker, SPACE_VALUES, term->text);
    bool is_asked = value && (value->kind == &wits_condition_kind.symbol || wits_is_native_motive(value));
    const symbol_t *found = node && node->kind == &wits_action_kind.symbol ? node : is_asked ? value : NULL;
    if (found) note_use(checker->reporter, term->text, found->name);
    if (found) return found->data;
    phrase->failed = true;
    if (term->kind == TERM_ERROR) return NULL;
    const wits_program *program = compiler_of(checker)->program;
    near_miss_t miss = near_miss(checker->reporter, term->text);
    for (uint32_t i = 0; i < program->actions.count; i++)
        wits_consider_spelling(&miss, program->actions.items[i]->declared.name);
    if (node || value)
        wits_report(checker->reporter, term->word, E_TYPE,
                    "'%s' is %s; only an action or a native condition has results", term->text,
                    (node ? node : value)->kind->noun);
    else
        wits_report(checker->reporter, term->word, E_UNKNOWN_NAME, "unknown action '%s'%s", term->text,
                    wits_suggestion(checker->reporter, &miss));
    return NULL;
}

static void add_parameters(checker_t *checker, span_t span, const signature_t *signature) {
    for (uint32_t i = 0, at = 0; i < signature->count; at += signature->parameters[i++].type->words) {
        const parameter_t *parameter = &signature->parameters[i];
        wits_add_local(checker, parameter->name,
                       wits_make_expr(checker, (expr_t){OP_LOCAL, parameter->type, span, .place = at}));
    }
}

static result_t take_result(test_reader_t *reader, phrase_t *phrase, const action_t *action, bool may_run) {
    if (wits_take(phrase, "success")) return (result_t){WITS_SUCCESS, NULL};
    if (wits_take(phrase, "failure")) return (result_t){WITS_FAILURE, NULL};
    if (may_run && wits_take(phrase, "running")) return (result_t){WITS_RUNNING, NULL};
    const term_t *next = phrase->next;
    near_miss_t miss = near_miss(phrase->reporter, next ? next->text : "");
    if (next && next->kind == TERM_NAME && !wits_is_value(reader->checker, next->text)) {
        wits_consider_spelling(&miss, "success");
        wits_consider_spelling(&miss, "failure");
    }
    const type_t *type = action->declared.type;
    if (type && (!miss.best || type->members))
        return (result_t){WITS_SUCCESS, wits_take_test_code(reader, phrase, type, "a result")};
    const term_t *term = wits_take_term(phrase, "'success' or 'failure'");
    if (miss.best && !phrase->failed)
        wits_report(phrase->reporter, term->span, E_UNKNOWN_NAME, "unknown result '%s'%s", term->text,
                    wits_suggestion(phrase->reporter, &miss));
    else if (!phrase->failed)
        wits_report(phrase->reporter, term->span, E_TYPE, "'%s' declares no result, so write 'success' or 'failure'",
                    action->declared.name);
    return (result_t){0};
}

// ---- Answer

static bool asks_native(const code_t *code) {
    for (const instruction_t *at = code ? code->instructions : NULL; at && at->opcode != OP_RETURN; at++) {
        if (at->opcode == OP_HOOK && code->hooks[at->b].call == wits_ask_native) return true;
    }
    return false;
}

// Two answers that asked each other's conditions would never end.
static bool depends_on_native(const answer_t *answer) {
    bool depends = asks_native(answer->when) || asks_native(answer->after);
    for (uint32_t i = 0; i < MAX_ARGUMENTS; i++) depends |= asks_native(answer->pattern.arguments[i]);
    for (uint32_t i = 0; i < answer->results.count; i++) depends |= asks_native(answer->results.items[i].value);
    for (uint32_t i = 0; i < answer->changes.count; i++) depends |= asks_native(answer->changes.items[i].value);
    return depends;
}

static const char *fault_of(const answer_t *answer) {
    const action_t *action = answer->pattern.action;
    if (action->instant && !action->native) return "the game never answers an instant action";
    if (is_condition(action) && (answer->results.count > 1 || answer->after || answer->changes.count))
        return "a condition is asked any number of times, so its answer is one result, with no 'after' and no block";
    if (action->instant && answer->after) return "an instant action ends at once, so its answer has no 'after'";
    for (uint32_t i = 0; i + 1 < answer->results.count; i++) {
        if (answer->results.items[i].outcome == WITS_RUNNING) return "'running' never ends, so it must come last";
    }
    return depends_on_native(answer) ? "an answer cannot ask a native condition" : NULL;
}

static void read_changes(test_reader_t *reader, phrase_t *phrase, answer_t *answer) {
    for (const statement_t *line = wits_take_block(phrase); line; line = line->next) {
        phrase_t inner = wits_phrase(phrase->reporter, line);
        wits_refuse_label(&inner);
        wits_expect(&inner, "set");
        BUMP_PUSH(reader->checker->keep, answer->changes, wits_read_change(reader, &inner));
        wits_end_phrase(&inner);
    }
}

static const void *read_answer(test_reader_t *reader, phrase_t *phrase) {
    case_reader_t *own = case_reader_of(reader);
    checker_t *checker = reader->checker;
    const action_t *action = take_action(checker, phrase);
    if (!action) return NULL;
    const term_t *name = phrase->last;
    const local_t *locals = checker->locals;
    reader->has_values = true; // those of whichever agent is answered
    answer_t answer = {wits_read_pattern(reader, action, name), own->role, .is_special = name->count > 0};
    add_parameters(checker, name->span, &action->signature);
    wits_expect(phrase, "with");
    do {
        BUMP_PUSH(checker->keep, answer.results, take_result(reader, phrase, action, !action->instant));
    } while (wits_take(phrase, ","));
    for (uint32_t pass = 0; pass < 2; pass++) {
        if (!answer.after && wits_take(phrase, "after")) answer.after = wits_take_length(reader, phrase);
        if (!answer.when && wits_take(phrase, "when"))
            answer.when = wits_take_test_code(reader, phrase, BOOL_TYPE, "a condition");
    }
    answer.is_special |= answer.when != NULL;
    if (phrase->statement->brace.file) read_changes(reader, phrase, &answer);
    checker->locals = locals;
    const char *fault = fault_of(&answer);
    if (fault) wits_report(checker->reporter, name->word, E_TYPE, "%s", fault);
    BUMP_PUSH(checker->keep, own->test->answers, answer);
    return NULL;
}

static wits_status play_answer(test_stage_t *stage, const void *data) {
    (void)data;
    play_of(stage)->answer_count++;
    return WITS_OK;
}

const test_statement_t wits_answer_statement = {"answer", read_answer, play_answer, .is_input = true};

// ---- Finish

typedef struct finish_t {
    pattern_t pattern;
    result_t result;
} finish_t;

static const void *read_finish(test_reader_t *reader, phrase_t *phrase) {
    checker_t *checker = reader->checker;
    const action_t *action = take_action(checker, phrase);
    if (!action) return NULL;
    const term_t *name = phrase->last;
    const local_t *locals = checker->locals;
    finish_t finish = {.pattern = wits_read_pattern(reader, action, name)};
    add_parameters(checker, name->span, &action->signature);
    wits_expect(phrase, "with");
    finish.result = take_result(reader, phrase, action, false);
    checker->locals = locals;
    if (action->instant)
        wits_report(checker->reporter, name->word, E_TYPE, "'%s' ends at once, so it is never there to be finished",
                    name->text);
    else if (asks_native(finish.result.value))
        wits_report(checker->reporter, name->word, E_TYPE, "a result cannot ask a native condition");
    return KEEP_IN_TEST(reader, finish);
}

static uint32_t find_unfinished(play_t *play, const pattern_t *pattern) {
    for (uint32_t i = 0; i < play->running.count; i++) {
        const deed_t *deed = &play->running.items[i];
        if (!deed->ending && wits_matches(play, pattern, play->line->role, deed)) return i;
    }
    return NONE;
}

static wits_status play_finish(test_stage_t *stage, const void *data) {
    const finish_t *finish = data;
    play_t *play = play_of(stage);
    // The action may be one that the lines before this are about to bring on.
    if (play->unnoticed && find_unfinished(play, &finish->pattern) == NONE) {
        play->stretch = play->steps + 1;
        wits_status status = wits_advance(play, INT64_MAX);
        if (status || has_failed(play)) return status;
    }
    uint32_t index = find_unfinished(play, &finish->pattern);
    if (index != NONE) return wits_end_deed(play, index, &finish->result);
    wits_print(stage->failure, "there is no such %s to finish: at ", finish->pattern.action->declared.name);
    wits_tell_time(play, time_of(play));
    wits_print(stage->failure, " ");
    wits_tell_running(play, play->line->role);
    return WITS_OK;
}

const test_statement_t wits_finish_statement = {"finish", read_finish, play_finish, true, true};
