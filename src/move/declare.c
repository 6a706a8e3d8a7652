// What a program gains when it uses moving: the fact `position`, the block `moving`, and the built-in words.
//
//   surface NAME = NUMBER [cost NUMBER] [closed]
//   link NAME = NUMBER by CALL
#include "move/travel.h"
#include "world/parameters.h"

static const char *const verbs[] = {"go", "follow"};

static const function_t *const *const function_lists[] = {wits_ground_functions, wits_travel_functions};

static const gait_t usual_gait = {.patience = 30 * WITS_SECOND,
                                  .radius = 0.4f,
                                  .height = 1.8f,
                                  .speed = 3.5f,
                                  .acceleration = 12,
                                  .reach = 2,
                                  .steps_aside = true};

// ---- Whether it is needed

static bool is_declared(const checker_t *checker, const char *name) {
    uint64_t key = hash_text(0, name);
    return wits_map_get(&checker->declared[SPACE_VALUES], key) || wits_map_get(&checker->declared[SPACE_NODES], key) ||
           wits_map_get(&checker->declared[SPACE_STIMULI], key);
}

static bool is_built_in_call(const checker_t *checker, const char *name) {
    // The call that an editor is completing may become one of ours.
    bool is_ours = checker->reporter->listener && checker->reporter->listener->probe == name;
    for (uint32_t i = 0; i < COUNT_OF(verbs); i++) is_ours |= !strcmp(name, verbs[i]);
    for (uint32_t i = 0; i < COUNT_OF(function_lists); i++) {
        for (const function_t *const *function = function_lists[i]; *function; function++)
            is_ours |= !strcmp(name, (*function)->name);
    }
    return is_ours && !is_declared(checker, name);
}

static bool is_snap(const term_t *term) {
    return term_is(term, wits_snap_kind.keyword) && term->next &&
           (term->next->kind == TERM_NAME || term->next->kind == TERM_MEMBER);
}

static const term_t *need_in_terms(const checker_t *checker, const term_t *term) {
    for (const term_t *need; term; term = term->next) {
        if (term->kind == TERM_CALL && is_built_in_call(checker, term->text)) return term;
        if ((term_is(term, "insert") || term_is(term, "with")) && is_snap(term->next)) return term->next;
        if ((need = need_in_terms(checker, term->operands)) != NULL) return need;
    }
    return NULL;
}

static const term_t *need_in_block(const checker_t *checker, const statement_t *line) {
    const term_t *need = NULL;
    for (; line && !need; line = line->next) {
        const term_t *head = line->terms;
        if (is_snap(head)) return head;
        bool is_parameter =
            head->kind == TERM_MEMBER ? term_is(head->operands, "moving") : line->brace.file && term_is(head, "moving");
        if (is_parameter && !is_declared(checker, "moving")) return head;
        need = need_in_terms(checker, head);
        if (!need) need = need_in_block(checker, line->body);
    }
    return need;
}

// The first term that needs moving, or null.
static const term_t *find_need(const compiler_t *compiler) {
    const term_t *need = NULL;
    for (uint32_t i = 0; i < compiler->symbols.count && !need; i++) {
        const symbol_t *symbol = compiler->symbols.items[i];
        const statement_t *statement = symbol->statement;
        if (symbol->kind == &wits_surface_kind.symbol || symbol->kind == &wits_link_kind.symbol)
            return statement->terms;
        need = need_in_terms(&compiler->checker, statement->terms);
        if (!need) need = need_in_block(&compiler->checker, statement->body);
    }
    return need;
}

// ---- What every such program has

// The author's or the senses', if either has declared it.
static const variable_t *add_position(compiler_t *compiler, span_t span) {
    checker_t *checker = &compiler->checker;
    symbol_t *own = wits_peek(checker, SPACE_VALUES, "position");
    const variable_t *declared = wits_resolve_variable(checker, own);
    if (declared && declared->declared.type == VEC3_TYPE) return declared;
    if (own && !checker->reporter->count)
        wits_report(checker->reporter, own->span, E_TYPE,
                    "moving needs this name for 'fact position: vec3'; declare it so, or not at all");
    const variable_t *position =
        wits_add_variable(compiler, span, (declared_t){own ? 0 : WITS_KIND_FACT, .name = "position", VEC3_TYPE}, NULL);
    if (!own) wits_declare_built_in(checker, &wits_fact_kind.symbol, "position", position);
    return position;
}

static void add_gait(checker_t *checker, moving_t *moving, span_t span) {
    static const struct {
        const char *name;
        const type_t *type;
    } parameters[] = {{"patience", DURATION_TYPE}, {"radius", FLOAT_TYPE},       {"height", FLOAT_TYPE},
                      {"speed", FLOAT_TYPE},       {"acceleration", FLOAT_TYPE}, {"reach", FLOAT_TYPE},
                      {"priority", INT_TYPE},      {"excluded_flags", INT_TYPE}, {"steps_aside", BOOL_TYPE},
                      {"rigid", BOOL_TYPE}};
    const symbol_t *block = wits_declare_own_parameters(
        checker, "moving", span,
        "'moving' is the block of parameters for 'go'; change it in a character, as in 'moving.speed = 2'");
    if (!block) return;
    uint32_t words[sizeof usual_gait / 4];
    memcpy(words, &usual_gait, sizeof words);
    moving->gait = compiler_of(checker)->program->parameter_words;
    for (uint32_t i = 0, at = 0; i < COUNT_OF(parameters); at += parameters[i++].type->words) {
        const variable_t *added =
            wits_add_parameter(checker, block, parameters[i].name, parameters[i].type, words + at);
        if (at == offsetof(gait_t, radius) / 4) moving->radius = added;
    }
    wits_add_mobility(compiler_of(checker), moving, block);
}

// ---- What characters set

// The line is `NAME = VALUE`, and has been checked but for its range.
static void check_range(checker_t *checker, const statement_t *line) {
    static const char *const sizes[] = {"radius", "height", "speed", "acceleration", "reach"};
    const char *name = line->terms->text, *range = NULL;
    const term_t *value = line->terms->next->next;
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        if (!strcmp(name, sizes[i]) && float_from_bits(*wits_check_constant(checker, value, FLOAT_TYPE)) < 0)
            range = "cannot be below 0";
    }
    if (!strcmp(name, "priority") && *wits_check_constant(checker, value, INT_TYPE) > UINT8_MAX)
        range = "is from 0 to 255";
    if (!strcmp(name, "patience") && (wits_duration)load_wide(wits_check_constant(checker, value, DURATION_TYPE)) <= 0)
        range = "must be above 0";
    if (range) wits_report(checker->reporter, value->span, E_RANGE, "'moving.%s' %s", name, range);
}

void wits_check_gaits(compiler_t *compiler) {
    for (uint32_t i = 0; moving_of(compiler->program) && i < compiler->symbols.count; i++) {
        const symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind != &wits_character_kind.symbol && symbol->kind != &wits_object_kind.symbol) continue;
        for (const statement_t *line = symbol->statement->body; line; line = line->next) {
            const term_t *head = line->terms;
            if (head->kind == TERM_MEMBER && term_is(head->operands, "moving")) check_range(&compiler->checker, line);
            if (!term_is(head, "moving")) continue;
            for (const statement_t *inner = line->body; inner; inner = inner->next)
                check_range(&compiler->checker, inner);
        }
    }
}

// ---- Surfaces and links

static uint32_t take_number(checker_t *checker, phrase_t *phrase, const char *noun, uint32_t most) {
    uint32_t errors = checker->reporter->count;
    wits_expect(phrase, "=");
    const term_t *term = wits_take_term(phrase, "its number in the navmesh");
    uint32_t number = *wits_check_constant(checker, term, INT_TYPE);
    if (number > most) wits_report(checker->reporter, term->span, E_RANGE, "%s has a number from 0 to %u", noun, most);
    return errors == checker->reporter->count ? number : NONE;
}

static void refuse_twin(checker_t *checker, const symbol_t *symbol, const symbol_t *earlier) {
    wits_report(checker->reporter, symbol->span, E_DUPLICATE, "'%s' has the same %s as the one at %s", symbol->name,
                strcmp(symbol->name, earlier->name) != 0 ? "number" : "name",
                wits_place_text(checker->reporter, earlier->span));
}

static void read_surface(checker_t *checker, moving_t *moving, const symbol_t *symbol) {
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    ground_surface_t surface = {symbol, .number = take_number(checker, &phrase, "a surface", WITS_NAV_SURFACES - 1)};
    uint32_t cost = float_bits(1), errors = checker->reporter->count;
    if (wits_take(&phrase, "cost")) {
        cost = *wits_check_constant(checker, wits_take_term(&phrase, "the cost of a meter"), FLOAT_TYPE);
        if (float_from_bits(cost) <= 0 && errors == checker->reporter->count)
            wits_report(checker->reporter, phrase.last->span, E_RANGE,
                        "a cost is above 0; to keep agents out, write 'closed'");
    }
    uint32_t is_closed = wits_take(&phrase, "closed");
    wits_end_phrase(&phrase);
    const symbol_t *block =
        wits_declare_parameters(checker, &(term_t){TERM_NAME, symbol->span, symbol->span, .text = symbol->name});
    if (!block) return;
    surface.cost = wits_add_parameter(checker, block, "cost", FLOAT_TYPE, &cost);
    surface.is_closed = wits_add_parameter(checker, block, "closed", BOOL_TYPE, &is_closed);
    for (uint32_t i = 0; surface.number != NONE && i < moving->surfaces.count; i++) {
        if (moving->surfaces.items[i].number == surface.number)
            refuse_twin(checker, symbol, moving->surfaces.items[i].symbol);
    }
    BUMP_PUSH(checker->keep, moving->surfaces, surface);
}

static void read_link_kind(checker_t *checker, moving_t *moving, symbol_t *symbol) {
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    link_kind_t kind = {symbol, .number = take_number(checker, &phrase, "a kind of link", INT32_MAX)};
    wits_expect(&phrase, "by");
    kind.crossing = wits_take_term(&phrase, "the action or behavior that crosses it");
    if (kind.crossing->kind != TERM_CALL && !phrase.failed) {
        wits_report(checker->reporter, kind.crossing->span, E_SYNTAX, "a link is crossed by a call: by jump(from, to)");
        phrase.failed = true;
    }
    wits_end_phrase(&phrase);
    for (uint32_t i = 0; kind.number != NONE && i < moving->link_kinds.count; i++) {
        const link_kind_t *earlier = &moving->link_kinds.items[i];
        if (earlier->number != kind.number && strcmp(earlier->symbol->name, symbol->name) != 0) continue;
        refuse_twin(checker, symbol, earlier->symbol);
        return;
    }
    if (!phrase.failed) BUMP_PUSH(checker->keep, moving->link_kinds, kind);
}

// So that its call has been checked, and what it calls is used, even if nobody goes anywhere.
static void check_crossing(compiler_t *compiler, symbol_t *symbol) {
    const moving_t *moving = moving_of(compiler->program);
    for (uint32_t i = 0; i < moving->link_kinds.count; i++) {
        if (moving->link_kinds.items[i].symbol != symbol) continue;
        builder_t builder = wits_builder(compiler, true);
        wits_enter_place(&builder, NULL, symbol->name, symbol->span);
        wits_build_crossing(&builder, &moving->link_kinds.items[i], 0);
    }
}

const declaration_kind_t wits_surface_kind = {{"a surface", SPACE_UNNAMED, NULL, NULL, false}, .keyword = "surface"};
const declaration_kind_t wits_link_kind = {
    {"a kind of link", SPACE_UNNAMED, NULL, NULL, false}, "link", check_crossing, NULL};

void wits_need_moving(compiler_t *compiler, span_t span) {
    wits_program *program = compiler->program;
    checker_t *checker = &compiler->checker;
    if (moving_of(program)) return;
    moving_t *moving = program->parts[row_of(program, &wits_move_system)] = BUMP_NEW(&program->bump, moving_t, 1);
    for (uint32_t i = 0; i < COUNT_OF(verbs); i++) wits_declare_built_in(checker, &wits_go_kind.symbol, verbs[i], NULL);
    for (uint32_t i = 0; i < COUNT_OF(function_lists); i++) {
        for (const function_t *const *function = function_lists[i]; *function; function++)
            wits_declare_function(checker, *function);
    }
    for (uint32_t i = 0; i < REASON_COUNT; i++) wits_add_phrasing(compiler, &wits_go_phrasings[i]);
    wits_add_walk_tables(compiler, moving);
    moving->position = add_position(compiler, span);
    add_gait(checker, moving, span);
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind == &wits_surface_kind.symbol) read_surface(checker, moving, symbol);
        if (symbol->kind == &wits_link_kind.symbol) read_link_kind(checker, moving, symbol);
    }
}

void wits_survey_moving(compiler_t *compiler) {
    const term_t *need = find_need(compiler);
    if (need) wits_need_moving(compiler, need->span);
}
