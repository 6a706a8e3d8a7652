// Members in expressions, and a dispatcher's notes on them.
//
//   memory NAME: TYPE [= CONSTANT] per member
//   members.count    members.places    members[PLACE]    nobody
//   MEMBER.(entity | place | present | NOTE | FACT | MEMORY | DERIVED)
#include "world/chain/ledger.h"

enum { MAX_NOTE_WORDS = 1024 };

// Outside the language it passes for a duration: sixty-four bits that a load leaves as they are.
const type_t wits_member_type = {.kind = WITS_TYPE_DURATION, .words = 2, .name = "member"};
const type_t wits_roster_type = {.kind = WITS_TYPE_BOOL, .words = 1, .name = "the members"};

typedef struct note_t {
    const chain_part_t *chain;
    const type_t *type;
    uint32_t offset;
} note_t;

// ---- Running

static roster_t read_roster(machine_t *machine, const chain_part_t *chain) {
    think_t *think = think_of(machine);
    watch_roster(think, chain);
    return roster_of(chain, think->block, think->lane);
}

static const roster_row_t *read_row(machine_t *machine, const chain_part_t *chain, const uint32_t *member) {
    return find_member(read_roster(machine, chain), load_wide(member));
}

static void read_member_count(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)arguments;
    think_t *think = think_of(machine);
    watch_roster(think, data);
    *result = wits_count_members(think->state, think->block, think->lane);
}

static void read_places(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)arguments;
    *result = read_roster(machine, data).places;
}

static void read_member_at(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    roster_t roster = read_roster(machine, data);
    bool is_present = *arguments < roster.places && roster_row(roster, *arguments)->presence == MEMBER_PRESENT;
    store_wide(result, is_present ? member_at(roster, *arguments) : 0);
}

static void read_entity(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const roster_row_t *row = read_row(machine, data, arguments);
    store_wide(result, row ? row->entity : 0);
}

static void read_place(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    *result = read_row(machine, data, arguments) ? *arguments : UINT32_MAX;
}

static void read_presence(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const roster_row_t *row = read_row(machine, data, arguments);
    *result = row && row->presence == MEMBER_PRESENT;
}

static void read_note(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const note_t *note = data;
    const uint32_t *row = (const uint32_t *)read_row(machine, note->chain, arguments);
    copy_words(result, (row ? row : note->chain->roster.preset) + note->offset, note->type->words);
}

static void store_note(think_t *think, const target_t *target, const uint32_t *words) {
    uint32_t value[MAX_VALUE_WORDS], count = target->type->words;
    copy_words(value, words, count); // it is in the registers, which the subject needs
    member_id_t member = load_wide(run_code(&think->machine, target->subject));
    uint32_t *row = (uint32_t *)find_member(roster_of(target->data, think->block, think->lane), member);
    if (!row || !memcmp(row + target->offset, value, count * sizeof *value)) return;
    copy_words(row + target->offset, value, count);
    think->signals.changed[((const chain_part_t *)target->data)->signal->index] |= think->bit;
}

typedef struct fact_of_member_t {
    const chain_part_t *chain;
    const variable_t *variable;
} fact_of_member_t;

// One that is not present may be thinking, or gone, so it has the variable's first value.
static void read_fact(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const fact_of_member_t *fact = data;
    think_t *think = think_of(machine);
    const roster_row_t *row = read_row(machine, fact->chain, arguments);
    watch_variable(think, fact->chain->facts_signal);
    if (row && row->presence == MEMBER_PRESENT)
        read_variable(block_at(think->state, (uint32_t)row->agent), (uint32_t)row->agent % LANES, fact->variable,
                      result);
    else
        copy_words(result, think->state->program->defaults.columns + fact->variable->place,
                   fact->variable->declared.type->words);
}

// ---- Notes

static const expr_t *use_note_alone(checker_t *checker, symbol_t *symbol, const term_t *term) {
    return wits_refuse(checker, term->span, E_TYPE, "'%s' is remembered per member, so say whose: m.%s", symbol->name,
                       symbol->name);
}

static const symbol_kind_t note_kind = {"a memory per member", SPACE_VALUES, .use = use_note_alone};

static void declare_note(checker_t *checker, symbol_t *symbol, const type_t *type, const uint32_t *preset) {
    static const char *const taken[] = {"entity", "place", "present"};
    const chain_part_t *chain = wits_need_chain(compiler_of(checker));
    for (uint32_t i = 0; i < COUNT_OF(taken); i++) {
        if (!strcmp(symbol->name, taken[i]))
            wits_report(checker->reporter, symbol->span, E_DUPLICATE, "every member has '%s' already", taken[i]);
    }
    if (chain->roster.row_words + type->words > MAX_NOTE_WORDS)
        type = wits_refuse(checker, symbol->span, E_LIMIT, "memory per member may take at most %d bytes in all",
                           MAX_NOTE_WORDS * 4 - (int)sizeof(roster_row_t))
                   ->type;
    note_t note = {chain, type, wits_add_note(compiler_of(checker), symbol->name, type, preset)};
    symbol->kind = &note_kind;
    symbol->data = wits_bump_copy(checker->keep, &note, 1, sizeof note);
}

// That of the last name in `whole.name`, or null if it is no note. A behavior's own goes by its short name.
static const note_t *note_named(checker_t *checker, const term_t *term) {
    const local_t *local = wits_find_local(checker, term->text);
    symbol_t *symbol = local && local->symbol ? local->symbol : wits_peek(checker, SPACE_VALUES, term->text);
    if (!symbol || (symbol->kind != &note_kind && symbol->kind != &wits_memory_kind.symbol)) return NULL;
    if (!wits_resolve(checker, symbol, term->word) || symbol->kind != &note_kind) return NULL;
    note_use(checker->reporter, term->text, symbol->name);
    return symbol->data;
}

static const target_t *check_note_target(checker_t *checker, const term_t *term) {
    const note_t *note = note_named(checker, term);
    if (!note) return NULL;
    const expr_t *subject = wits_check_as(checker, term->operands, MEMBER_TYPE);
    if (subject->traits & DRAWS_RANDOM)
        subject = wits_refuse(checker, subject->span, E_NOT_PURE, "the member to set cannot be a random one");
    target_t target = {term->text, note->type,   NULL,
                       store_note, note->offset, wits_compile_expr(compiler_of(checker), subject),
                       note->chain};
    return wits_bump_copy(checker->keep, &target, 1, sizeof target);
}

// ---- Parts

static const expr_t *ask(checker_t *checker, const term_t *term, const type_t *type, hook_t hook,
                         const expr_t *operand) {
    return wits_make_expr(checker, (expr_t){OP_HOOK, type, term->span, &operand, operand != NULL, .hook = hook,
                                            .meaning = hash_text(0, term->text)});
}

static void oversee(compiler_t *compiler, uint32_t variable) {
    wits_program *program = compiler->program;
    for (uint32_t i = 0; i < program->overseen.count; i++) {
        if (program->overseen.items[i] == variable) return;
    }
    BUMP_PUSH(&program->bump, program->overseen, variable);
}

// The expression as the member would work it out; or null, if that takes more than its facts and memory.
static const expr_t *as_seen_in(checker_t *checker, const term_t *term, const expr_t *member, const expr_t *expr) {
    compiler_t *compiler = compiler_of(checker);
    if (expr->opcode == OP_VARIABLE) {
        fact_of_member_t fact = {wits_need_chain(compiler), compiler->program->variables.items[expr->index]};
        oversee(compiler, expr->index);
        hook_t hook = {read_fact, wits_bump_copy(checker->keep, &fact, 1, sizeof fact)};
        return wits_make_expr(checker, (expr_t){OP_HOOK, expr->type, term->span, OPERANDS(member), .hook = hook,
                                                .meaning = expr->meaning});
    }
    if (expr->opcode == OP_PARAMETER || (expr->opcode == OP_HOOK && !wits_is_curve(expr))) return NULL;
    if (!expr->count) return expr;
    const expr_t **operands = BUMP_NEW(checker->scratch, const expr_t *, expr->count);
    for (uint32_t i = 0; i < expr->count; i++) {
        if (!(operands[i] = as_seen_in(checker, term, member, expr->operands[i]))) return NULL;
    }
    return wits_make_expr(checker, (expr_t){expr->opcode, expr->type, term->span, operands, expr->count, expr->place,
                                            .hook = expr->hook, .meaning = expr->meaning});
}

static const expr_t *use_fact(checker_t *checker, const expr_t *member, const term_t *term) {
    const local_t *locals = checker->locals;
    checker->locals = NULL;
    const expr_t *own = wits_check(checker, &(term_t){TERM_NAME, term->word, term->word, .text = term->text}, NULL);
    checker->locals = locals;
    if (own->type == MEMBER_TYPE || own->type->item == MEMBER_TYPE)
        return wits_refuse(checker, term->span, E_TYPE, "a member's own members mean nothing to its dispatcher");
    const expr_t *seen = as_seen_in(checker, term, member, own);
    return seen ? seen
                : wits_refuse(checker, term->word, E_TYPE,
                              "a dispatcher can read a member's facts and memory, but '%s' needs more than those; "
                              "have the member report it",
                              term->text);
}

static const expr_t *use_part_of_member(checker_t *checker, const expr_t *member, const term_t *term) {
    const chain_part_t *chain = wits_need_chain(compiler_of(checker));
    if (!strcmp(term->text, "entity")) return ask(checker, term, ENTITY_TYPE, (hook_t){read_entity, chain}, member);
    if (!strcmp(term->text, "place")) return ask(checker, term, INT_TYPE, (hook_t){read_place, chain}, member);
    if (!strcmp(term->text, "present")) return ask(checker, term, BOOL_TYPE, (hook_t){read_presence, chain}, member);
    const note_t *note = note_named(checker, term);
    if (!note) return use_fact(checker, member, term);
    if (note->type == ERROR_TYPE) return wits_make_error(checker, term->span);
    return ask(checker, term, note->type, (hook_t){read_note, note}, member);
}

static const expr_t *use_part(checker_t *checker, const expr_t *whole, const term_t *term) {
    if (whole->type == MEMBER_TYPE && term->kind == TERM_MEMBER) return use_part_of_member(checker, whole, term);
    if (whole->type != &wits_roster_type) return NULL;
    const chain_part_t *chain = wits_need_chain(compiler_of(checker));
    if (term->kind == TERM_INDEX)
        return ask(checker, term, MEMBER_TYPE, (hook_t){read_member_at, chain},
                   wits_check_as(checker, term->operands->next, INT_TYPE));
    if (!strcmp(term->text, "count")) return ask(checker, term, INT_TYPE, (hook_t){read_member_count, chain}, NULL);
    if (!strcmp(term->text, "places")) return ask(checker, term, INT_TYPE, (hook_t){read_places, chain}, NULL);
    return wits_refuse(checker, term->word, E_UNKNOWN_NAME, "'members' has a 'count' and 'places', but no '%s'",
                       term->text);
}

// ---- Names

static const expr_t *use_members(checker_t *checker, const term_t *term) {
    return wits_make_constant(checker, term->span, &wits_roster_type, NULL);
}

static const expr_t *use_nobody(checker_t *checker, const term_t *term) {
    return wits_make_constant(checker, term->span, MEMBER_TYPE, NULL);
}

const function_t wits_members_function = {"members", NO_BRACKETS, use_members};
const function_t wits_nobody_function = {"nobody", NO_BRACKETS, use_nobody};

void wits_prepare_member_values(compiler_t *compiler) {
    static const symbol_kind_t type_kind = {"a type", .space = SPACE_TYPES};
    static const memory_keeper_t notes = {&note_kind, declare_note, check_note_target};
    wits_declare_built_in(&compiler->checker, &type_kind, "member", MEMBER_TYPE);
    compiler->checker.use_part = use_part;
    compiler->notes = &notes;
}
