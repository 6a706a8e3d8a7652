// Turning expressions into code for the board: members' traits, and capturing whatever no choice can change.
#include "team/missions/reader.h"

// Beside DRAWS_RANDOM and POLLED: it reads a local or a trait. As a trait of expressions it is also seen through
// functions of all members, whose insides are no operands.
enum { ON_BOARD = 1 << 16, MAX_CAPTURED_WORDS = 4096 };

const type_t wits_step_label_type = {.kind = WITS_TYPE_INT, .words = 1, .name = "a step"};

const expr_t *wits_make_local(checker_t *checker, span_t span, const char *name, const type_t *type, uint32_t place) {
    return wits_make_expr(
        checker, (expr_t){OP_LOCAL, type, span, .place = place, .meaning = hash_text(0, name), .traits = ON_BOARD});
}

uint32_t wits_name_parameters(checker_t *checker, const tasking_t *tasking, uint32_t place) {
    checker->locals = NULL;
    for (uint32_t i = 0; i < tasking->signature.count; i++) {
        const parameter_t *parameter = &tasking->signature.parameters[i];
        wits_add_local(checker, parameter->name,
                       wits_make_local(checker, tasking->symbol->span, parameter->name, parameter->type, place));
        place += parameter->type->words;
    }
    return place;
}

uint32_t wits_take_local_words(doctrine_reader_t *reader, span_t span, uint32_t words) {
    uint32_t place = reader->next_place;
    reader->next_place += words;
    if (place <= MAX_LOCAL_WORDS && reader->next_place > MAX_LOCAL_WORDS)
        wits_report(reader->checker->reporter, span, E_LIMIT,
                    "a method's parameters, variables and labels may take at most %d bytes", MAX_LOCAL_WORDS * 4);
    return place;
}

void wits_refuse_list(checker_t *checker, span_t span, const type_t *type) {
    if (type->item)
        wits_report(checker->reporter, span, E_TYPE,
                    "a mission or an operation cannot take or give a list; keep it in a memory or a parameter");
}

uint32_t wits_add_doctrine_text(doctrine_reader_t *reader, const char *text) {
    checker_t *checker = reader->checker;
    char *kept = wits_bump_text(checker->keep, text, strlen(text));
    wits_map_put(checker->keep, checker->texts, text_key(kept), kept); // so that a reason can show it
    return BUMP_PUSH(checker->keep, reader->doctrine->texts, kept);
}

// ---- Capturing

static captured_t *capture(doctrine_reader_t *reader, const expr_t *expr, uint32_t *end) {
    captured_t captured = {wits_compile_expr(reader->compiler, expr), *end, .doctrine = reader->doctrine};
    *end += expr->type->words;
    if (captured.offset <= MAX_CAPTURED_WORDS && *end > MAX_CAPTURED_WORDS)
        wits_report(reader->checker->reporter, expr->span, E_LIMIT,
                    "missions may read at most %d bytes of the dispatcher, and as much of each member",
                    MAX_CAPTURED_WORDS * 4);
    reader->doctrine->fingerprint = hash_word(reader->doctrine->fingerprint, expr->meaning + expr->type->words);
    for (uint32_t i = 0; expr->type->members && i < expr->type->count; i++)
        reader->doctrine->fingerprint = hash_text(reader->doctrine->fingerprint, expr->type->members[i]);
    return wits_bump_copy(reader->checker->keep, &captured, 1, sizeof captured);
}

static const expr_t *read_shared(doctrine_reader_t *reader, const expr_t *expr) {
    checker_t *checker = reader->checker;
    uint64_t key = hash_text(expr->meaning, expr->type->name);
    captured_t *captured = wits_map_get(&reader->shared, key);
    if (!captured) {
        captured = capture(reader, expr, &reader->doctrine->units_at);
        wits_map_put(checker->scratch, &reader->shared, key, captured);
        BUMP_PUSH(checker->keep, reader->doctrine->shared, captured);
    }
    return wits_make_expr(
        checker, (expr_t){OP_LOCAL, expr->type, expr->span, .place = captured->offset, .meaning = expr->meaning});
}

static const expr_t *with_captures(doctrine_reader_t *reader, const expr_t *expr) {
    if (expr->constant) return expr;
    if (!(expr->traits & ON_BOARD)) return read_shared(reader, expr);
    if (!expr->count) return expr;
    // Each operand is replaced by one of its type that needs no more registers, so what was worked out still holds.
    expr_t *copy = wits_bump_copy(reader->checker->scratch, expr, 1, sizeof *expr);
    const expr_t **operands = BUMP_NEW(reader->checker->scratch, const expr_t *, expr->count);
    for (uint32_t i = 0; i < expr->count; i++) operands[i] = with_captures(reader, expr->operands[i]);
    copy->operands = operands;
    return copy;
}

const code_t *wits_compile_formula(doctrine_reader_t *reader, const expr_t *expr) {
    if (expr->traits & DRAWS_RANDOM)
        expr = wits_refuse(reader->checker, expr->span, E_NOT_PURE,
                           "the planner may work this out any number of times, so it cannot be random; set a memory "
                           "to one");
    if (!wits_charge(reader->checker, expr->span, expr->registers)) expr = wits_make_error(reader->checker, expr->span);
    reader->doctrine->fingerprint = hash_word(reader->doctrine->fingerprint, expr->meaning);
    return wits_compile_expr(reader->compiler, with_captures(reader, expr));
}

const code_t *wits_take_formula(doctrine_reader_t *reader, phrase_t *phrase, const type_t *type, const char *what) {
    return wits_compile_formula(reader, wits_check_as(reader->checker, wits_take_term(phrase, what), type));
}

// ---- Traits

static void read_trait(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const captured_t *trait = data;
    uint32_t unit = unit_of(trait->doctrine, machine->frames, load_wide(arguments));
    copy_words(result, machine->frames + unit_offset(trait->doctrine, unit) + trait->offset, trait->code->type->words);
}

captured_t *wits_trait_read_by(const expr_t *expr) {
    return expr->opcode == OP_HOOK && expr->hook.call == read_trait ? (captured_t *)expr->hook.data : NULL;
}

static const expr_t *use_trait(doctrine_reader_t *reader, const expr_t *member, const term_t *term) {
    checker_t *checker = reader->checker;
    doctrine_t *doctrine = reader->doctrine;
    uint32_t index = 0;
    while (index < doctrine->traits.count && strcmp(doctrine->traits.items[index]->name, term->text) != 0) index++;
    if (index == doctrine->traits.count) {
        wits_end_formulas(reader);
        const expr_t *live = checker->use_part(checker, wits_make_local(checker, term->span, "", MEMBER_TYPE, 0), term);
        wits_begin_formulas(reader);
        if (live->type == ERROR_TYPE) return live;
        captured_t *trait = capture(reader, live, &doctrine->unit_words);
        trait->name = term->text;
        BUMP_PUSH(checker->keep, doctrine->traits, trait);
    }
    const captured_t *trait = doctrine->traits.items[index];
    reader->traits |= UINT64_C(1) << index % 64;
    return wits_make_expr(checker, (expr_t){OP_HOOK, trait->code->type, term->span, OPERANDS(member),
                                            .hook = {read_trait, trait}, .meaning = hash_text(0, term->text),
                                            .traits = ON_BOARD});
}

static const expr_t *use_part_on_board(checker_t *checker, const expr_t *whole, const term_t *term) {
    doctrine_reader_t *reader = doctrine_of(compiler_of(checker)->program)->reader;
    if (term->kind == TERM_MEMBER && whole->type == MEMBER_TYPE) return use_trait(reader, whole, term);
    if (term->kind == TERM_MEMBER && whole->type == &wits_step_label_type && whole->constant)
        return wits_use_output(reader, reader->sites.items[*whole->constant], term);
    return reader->use_part(checker, whole, term);
}

void wits_begin_formulas(doctrine_reader_t *reader) {
    reader->use_part = reader->checker->use_part;
    reader->checker->use_part = use_part_on_board;
}

void wits_end_formulas(doctrine_reader_t *reader) {
    reader->checker->use_part = reader->use_part;
}
