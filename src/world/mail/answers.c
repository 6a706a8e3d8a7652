// Commands that are sent for an answer at once.
//
//   answer NAME with VALUE        in a character
//   ask(MEMBER, NAME(ARGUMENTS))
//
// The dispatcher's thread works the answer out. The member is not thinking then, but a neighbor in its block may be,
// and may move the block's pool. So an answer reads only columns, where the parameters that it needs are mirrored.
#include "world/mail/post_office.h"

enum { MAX_ANSWER_REGISTERS = 2048 };

// ---- Asking

const code_t *wits_answer_of(const mail_part_t *mail, const character_t *character, const message_t *message) {
    for (; character; character = character->parent) {
        const mail_responses_t *own = responses_of(mail, character);
        for (uint32_t i = 0; own && i < own->count; i++) {
            if (own->items[i].message == message && own->items[i].answer) return own->items[i].answer;
        }
    }
    return NULL;
}

static void ask(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const message_t *message = data;
    const think_t *think = think_of(machine);
    const state_t *state = think->state;
    const roster_row_t *row =
        state->program->has_dispatchers
            ? find_member(roster_of(chain_of(state->program), think->block, think->lane), load_wide(arguments))
            : NULL;
    block_t *block = row ? block_of(state, row->agent) : NULL;
    uint32_t lane = block ? (uint32_t)row->agent % LANES : 0, words = message->call.declared.type->words;
    const code_t *answer =
        block ? wits_answer_of(mail_of(state->program), character_at(state, block, lane), message) : NULL;
    if (!answer) {
        memset(result, 0, words * sizeof *result);
        return;
    }
    uint32_t registers[MAX_ANSWER_REGISTERS];
    machine_t theirs = {registers, block->columns + lane, (uint32_t *)arguments + 2, NULL, machine->now, INT64_MAX};
    copy_words(result, run_code(&theirs, answer), words);
}

static const message_t *find_question(checker_t *checker, const term_t *term) {
    if (term->kind != TERM_CALL && term->kind != TERM_NAME && term->kind != TERM_ERROR) {
        wits_report(checker->reporter, term->span, E_SYNTAX, "expected a command that has an answer");
        return NULL;
    }
    const message_t *message = wits_find_message(checker, term);
    if (!message || message->call.declared.type) return message;
    wits_report(checker->reporter, term->word, E_TYPE,
                "'%s' has no answer; a command that has is declared with '-> type'", term->text);
    return NULL;
}

static const expr_t *use_ask(checker_t *checker, const term_t *term) {
    const term_t *call = term->operands->next;
    const expr_t *operands[1 + MAX_ARGUMENTS] = {wits_check_addressee(checker, term->operands)};
    const message_t *message = find_question(checker, call);
    if (!message) return wits_make_error(checker, term->span);
    const signature_t *signature = &message->call.signature;
    BUMP_PUSH(checker->keep, mail_of(compiler_of(checker)->program)->questions, (mention_t){message, call->span});
    const expr_t **arguments = wits_check_arguments(checker, call, signature);
    for (uint32_t i = 0; i < signature->count; i++) operands[1 + i] = arguments[i];
    return wits_make_expr(checker,
                          (expr_t){OP_HOOK, message->call.declared.type, term->span, operands, 1 + signature->count,
                                   .hook = {ask, message}, .meaning = hash_text(1, signature->name), .traits = POLLED});
}

const function_t wits_ask_function = {"ask", 2, use_ask};

// ---- Answering

static const expr_t *in_columns(compiler_t *compiler, const expr_t *expr, span_t span) {
    checker_t *checker = &compiler->checker;
    if (expr->opcode == OP_PARAMETER) return wits_read_variable(checker, expr->span, wits_mirror_of(compiler, expr));
    if (expr->opcode == OP_HOOK && !wits_is_curve(expr))
        return wits_refuse(checker, span, E_NOT_PURE,
                           "an answer has no effects, and reads only its arguments, facts, memory, parameters and the "
                           "time; keep anything else in a memory");
    if (!expr->count || expr->constant) return expr;
    const expr_t **operands = BUMP_NEW(checker->scratch, const expr_t *, expr->count);
    for (uint32_t i = 0; i < expr->count; i++) {
        operands[i] = in_columns(compiler, expr->operands[i], span);
        if (operands[i]->type == ERROR_TYPE) return operands[i];
    }
    expr_t copy = *expr;
    copy.operands = operands;
    return wits_bump_copy(checker->scratch, &copy, 1, sizeof copy);
}

static void read_answer(compiler_t *compiler, character_t *character, phrase_t *phrase) {
    checker_t *checker = &compiler->checker;
    const term_t *name = wits_take_name(phrase, "a command");
    const message_t *message = find_question(checker, name);
    wits_expect(phrase, "with");
    const term_t *term = wits_take_term(phrase, "a value");
    if (!message) return;
    const signature_t *signature = &message->call.signature;
    for (uint32_t i = 0, offset = 0; i < signature->count; offset += signature->parameters[i++].type->words) {
        const parameter_t *parameter = &signature->parameters[i];
        wits_add_local(checker, parameter->name,
                       wits_make_expr(checker, (expr_t){OP_LOCAL, parameter->type, name->span, .place = offset,
                                                        .meaning = hash_text(0, parameter->name)}));
    }
    const expr_t *value = wits_check_as(checker, term, message->call.declared.type);
    checker->locals = NULL;
    if (value->registers > MAX_ANSWER_REGISTERS)
        value =
            wits_refuse(checker, term->span, E_LIMIT, "this is too long for an answer; keep part of it in a memory");
    const code_t *answer = wits_compile_expr(compiler, in_columns(compiler, value, term->span));
    wits_add_response(compiler, character, (mail_response_t){message, .answer = answer}, name->span);
}

const character_line_t wits_answer_line = {"answer", read_answer, NULL};
