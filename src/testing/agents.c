// The statements that make agents and change their values.
//
//   spawn CHARACTER [as NAME] [under NAME[, NAME ...]]    entity NAME    despawn    set NAME (= | += | -=) VALUE
//   join NAME    withdraw from NAME
#include "testing/play.h"
#include "wits/chain.h"

// A name that the author did not choose gives way to a value that has it already. Returns the role, or NONE.
static uint32_t add_role(test_reader_t *reader, const term_t *name, test_role_t role, bool is_chosen) {
    checker_t *checker = reader->checker;
    test_case_t *test = case_reader_of(reader)->test;
    for (uint32_t i = 0; *name->text && i < test->roles.count; i++) {
        if (strcmp(test->roles.items[i].name, name->text) != 0) continue;
        wits_report(checker->reporter, name->span, E_DUPLICATE, "this test has a '%s' already, at %s%s", name->text,
                    wits_place_text(checker->reporter, test->roles.items[i].span),
                    is_chosen ? "" : "; name this one with 'as'");
    }
    if (test->roles.count == MAX_ROLES) {
        wits_report(checker->reporter, name->span, E_LIMIT, "a test may have at most %d agents and entities",
                    MAX_ROLES);
        return NONE;
    }
    const symbol_t *rival = wits_map_get(&checker->declared[SPACE_VALUES], hash_text(0, name->text));
    if (rival && is_chosen)
        wits_report(checker->reporter, name->span, E_DUPLICATE, "'%s' is already declared, as %s, at %s", name->text,
                    rival->kind->noun, wits_place_text(checker->reporter, rival->span));
    role.name = name->text;
    role.span = name->span;
    uint32_t index = BUMP_PUSH(checker->keep, test->roles, role), entity[2] = {index + 1, 0};
    if (!rival) wits_add_local(checker, name->text, wits_make_constant(checker, name->span, ENTITY_TYPE, entity));
    return index;
}

// The role of an agent that the test has spawned; or NONE, with an error.
static uint32_t take_dispatcher(test_reader_t *reader, phrase_t *phrase) {
    const test_case_t *test = case_reader_of(reader)->test;
    const term_t *name = wits_take_name(phrase, "the name of a dispatcher");
    for (uint32_t i = 0; i < test->roles.count; i++) {
        if (test->roles.items[i].is_agent && is_use_of(phrase->reporter, name->text, test->roles.items[i].name))
            return i;
    }
    if (!phrase->failed)
        wits_report(phrase->reporter, name->span, E_UNKNOWN_NAME, "this test has not spawned a '%s' yet", name->text);
    return NONE;
}

static const void *read_dispatchers(test_reader_t *reader, phrase_t *phrase) {
    words_t roles = {0};
    do {
        uint32_t role = take_dispatcher(reader, phrase);
        BUMP_PUSH(reader->checker->keep, roles, role);
    } while (wits_take(phrase, ","));
    return KEEP_IN_TEST(reader, roles);
}

static wits_status relink(test_stage_t *stage, const words_t *roles,
                          wits_status (*change)(wits_world *, wits_agent, wits_agent)) {
    play_t *play = play_of(stage);
    wits_status status = WITS_OK;
    for (uint32_t i = 0; roles && !status && i < roles->count; i++)
        status = change(stage->world, play->actors[play->line->role].agent, play->actors[roles->items[i]].agent);
    return status;
}

static wits_status play_join(test_stage_t *stage, const void *data) {
    return relink(stage, data, wits_join);
}

static const void *read_withdraw(test_reader_t *reader, phrase_t *phrase) {
    wits_expect(phrase, "from");
    return read_dispatchers(reader, phrase);
}

static wits_status play_withdraw(test_stage_t *stage, const void *data) {
    return relink(stage, data, wits_withdraw);
}

const test_statement_t wits_join_statement = {"join", read_dispatchers, play_join, true, true};
const test_statement_t wits_withdraw_statement = {"withdraw", read_withdraw, play_withdraw, true, true};

static const void *read_spawn(test_reader_t *reader, phrase_t *phrase) {
    wits_refuse_label(phrase);
    const term_t *name = wits_take_name(phrase, "a character");
    test_role_t role = {.is_agent = true};
    if (wits_look_up(reader->checker, SPACE_CHARACTERS, name, "character"))
        role.character = wits_map_get(&reader->compiler->program->names, name_key(WITS_KIND_CHARACTER, name->text));
    bool is_chosen = wits_take(phrase, "as");
    uint32_t index = add_role(reader, is_chosen ? wits_take_name(phrase, "a name") : name, role, is_chosen);
    if (index != NONE) case_reader_of(reader)->role = case_reader_of(reader)->last_spawned = index;
    return wits_take(phrase, "under") ? read_dispatchers(reader, phrase) : NULL;
}

static wits_status play_spawn(test_stage_t *stage, const void *data) {
    play_t *play = play_of(stage);
    const test_role_t *role = &play->test->roles.items[play->line->role];
    wits_agent *agent = &play->actors[play->line->role].agent;
    wits_entity entity = play->line->role + 1;
    wits_status status = wits_spawn(stage->world, role->character->declared.id, &entity, agent, 1);
    if (!status) status = wits_set_name(stage->world, *agent, role->name);
    return status ? status : play_join(stage, data);
}

const test_statement_t wits_spawn_statement = {"spawn", read_spawn, play_spawn, .is_input = true};

static const void *read_entity(test_reader_t *reader, phrase_t *phrase) {
    wits_refuse_label(phrase);
    do {
        add_role(reader, wits_take_name(phrase, "a name"), (test_role_t){0}, true);
    } while (wits_take(phrase, ","));
    return NULL;
}

const test_statement_t wits_entity_statement = {.keyword = "entity", .read = read_entity};

// ---- Despawn

static const void *read_despawn(test_reader_t *reader, phrase_t *phrase) {
    case_reader_t *own = case_reader_of(reader);
    if (phrase->next && phrase->next->kind == TERM_NAME) {
        wits_report(phrase->reporter, phrase->next->span, E_SYNTAX, "the agent's name goes first, as in '%s: despawn'",
                    phrase->next->text);
        phrase->failed = true;
    }
    own->despawned[own->role] = !phrase->failed;
    return NULL;
}

static wits_status play_despawn(test_stage_t *stage, const void *data) {
    (void)data;
    play_t *play = play_of(stage);
    wits_status status = wits_despawn(stage->world, stage->agent);
    play->actors[play->line->role].agent = 0;
    return status ? status : wits_collect_requests(play);
}

const test_statement_t wits_despawn_statement = {"despawn", read_despawn, play_despawn, true, true};

// ---- Set

// Unlike a behavior, a test may write any fact, memory or parameter.
static const variable_t *check_target(checker_t *checker, const term_t *term) {
    bool dotted = term->kind == TERM_MEMBER && term->operands->kind == TERM_NAME;
    const term_t *name = dotted ? term->operands : term;
    if (name->kind == TERM_ERROR) return NULL;
    const variable_t *inside = wits_variable_inside(checker, term);
    if (inside) return inside;
    if (name->kind == TERM_NAME && !wits_find_local(checker, name->text)) {
        const symbol_t *symbol = wits_look_up(checker, SPACE_VALUES, name, "fact, memory or parameter");
        if (!symbol) return NULL;
        if (dotted && symbol->kind == &wits_params_kind.symbol) return wits_check_parameter(checker, symbol, term);
        if (!dotted && wits_variable_of(symbol)) return wits_variable_of(symbol);
    }
    if (is_operator(term, "=="))
        wits_report(checker->reporter, term->word, E_SYNTAX, "write '=' to set; '==' compares");
    else
        wits_report(checker->reporter, term->span, E_NOT_WRITABLE, "only a whole fact, memory or parameter can be set");
    return NULL;
}

test_change_t wits_read_change(test_reader_t *reader, phrase_t *phrase) {
    checker_t *checker = reader->checker;
    const term_t *name = wits_take_term(phrase, "a fact, a memory or a parameter");
    const variable_t *variable = check_target(checker, name);
    phrase->failed |= !variable;
    if (!variable) return (test_change_t){0};
    const char *sign = wits_take(phrase, "+=") ? "+" : wits_take(phrase, "-=") ? "-" : NULL;
    if (!sign) wits_expect(phrase, "=");
    const term_t *term = wits_take_term(phrase, "a value");
    const expr_t *value = wits_check(checker, term, variable->declared.type);
    if (sign) value = wits_apply(checker, term->span, sign, wits_read_variable(checker, name->span, variable), value);
    value = wits_make_finite(checker, wits_convert(checker, value, variable->declared.type));
    return (test_change_t){variable, wits_compile_expr(reader->compiler, wits_admit_to_test(reader, value))};
}

static const void *read_set(test_reader_t *reader, phrase_t *phrase) {
    test_change_t change = wits_read_change(reader, phrase);
    return KEEP_IN_TEST(reader, change);
}

static wits_status play_set(test_stage_t *stage, const void *data) {
    play_t *play = play_of(stage);
    return wits_make_change(play, play->line->role, NULL, *(const test_change_t *)data);
}

const test_statement_t wits_set_statement = {"set", read_set, play_set, true, true};
