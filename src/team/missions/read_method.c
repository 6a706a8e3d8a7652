// Reading a mission's methods, and their steps.
//
//   LABEL: [BINDINGS] [keep COUNT] [risk NUMBER] [prefer CONSTANT] (CALL | [ORDER] { STEPS })
//   STEP:  [LABEL:] (CALL | ORDER { STEPS } | for each BINDINGS { STEPS }) [after LABEL]  |  give OUTPUT = VALUE
//   ORDER: sequence | together | converge
//
// Arguments may name a step that is written later, so a method is read twice: for its shape, and then for its terms.
#include "team/missions/reader.h"

step_site_t *wits_add_step(doctrine_reader_t *reader, step_role_t role, const step_site_t *parent) {
    checker_t *checker = reader->checker;
    mission_step_t *step = BUMP_NEW(checker->keep, mission_step_t, 1);
    *step = (mission_step_t){reader->doctrine->steps.count, role, .label_place = NONE, .after.place = NONE};
    BUMP_PUSH(checker->keep, reader->doctrine->steps, step);
    step_site_t *site = BUMP_NEW(checker->scratch, step_site_t, 1);
    *site = (step_site_t){step, .parent = parent, .depth = (parent ? parent->depth : 0) + (role == STEP_TURN)};
    BUMP_PUSH(checker->scratch, reader->sites, site);
    return site;
}

static step_site_t *site_of(const doctrine_reader_t *reader, const mission_step_t *step) {
    return reader->sites.items[step->index];
}

// ---- The shape

static bool take_order(phrase_t *phrase, step_order_t *order) {
    static const char *const words[] = {"sequence", "together", "converge"};
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        if (!wits_take(phrase, words[i])) continue;
        *order = (step_order_t)i;
        return true;
    }
    return false;
}

static void find_callee(checker_t *checker, step_site_t *site, const term_t *call) {
    const symbol_t *symbol = wits_look_up(checker, SPACE_NODES, call, "mission or operation");
    site->call = call;
    if (symbol && (symbol->kind == &wits_mission_kind.symbol || symbol->kind == &wits_operation_kind.symbol))
        site->step->callee = symbol->data;
    else if (symbol)
        wits_report(checker->reporter, call->word, E_TYPE,
                    "'%s' is %s, but the steps of a mission are missions and operations", call->text,
                    symbol->kind->noun);
}

static void shape_block(doctrine_reader_t *reader, const step_site_t *parent, const statement_t *statement);

static mission_step_t *shape_step(doctrine_reader_t *reader, const step_site_t *parent, const statement_t *statement) {
    step_site_t *site = wits_add_step(reader, STEP_BLOCK, parent);
    mission_step_t *step = site->step;
    phrase_t *phrase = &site->phrase;
    site->statement = statement;
    *phrase = wits_phrase(reader->checker->reporter, statement);
    if (statement->label) step->label_place = wits_take_local_words(reader, statement->label->span, 1);
    if (statement->terms->kind == TERM_CALL) {
        step->role = STEP_CALL;
        find_callee(reader->checker, site, wits_take_term(phrase, "a call"));
    } else if (wits_take(phrase, "give")) {
        step->role = STEP_GIVE;
    } else if (take_order(phrase, &step->order)) {
        shape_block(reader, site, wits_take_block(phrase));
    } else if (wits_take(phrase, "for") && wits_expect(phrase, "each")) {
        step_site_t *turn = wits_add_step(reader, STEP_TURN, site);
        step->role = STEP_EACH;
        step->order = parent->step->order;
        step->first = turn->step;
        shape_block(reader, turn, statement->body);
    } else {
        wits_refuse_next(phrase, "a call, 'sequence', 'together', 'converge', 'for each' or 'give'");
    }
    return step;
}

static void shape_block(doctrine_reader_t *reader, const step_site_t *parent, const statement_t *statement) {
    for (mission_step_t **end = &parent->step->first; statement; statement = statement->next) {
        *end = shape_step(reader, parent, statement);
        end = &(*end)->next;
    }
}

// ---- Labels

// Those of one scope, which leaves out what is inside a `for each`.
static void name_labels(doctrine_reader_t *reader, const mission_step_t *block) {
    checker_t *checker = reader->checker;
    for (const mission_step_t *step = block->first; step; step = step->next) {
        const statement_t *statement = site_of(reader, step)->statement;
        // Those that there is no room for have been refused, and would only slow the search for names.
        const term_t *label = statement && step->label_place <= MAX_LOCAL_WORDS ? statement->label : NULL;
        if (label && wits_find_local(checker, label->text))
            wits_report(checker->reporter, label->span, E_DUPLICATE, "this method has a '%s' already", label->text);
        if (label)
            wits_add_local(checker, label->text,
                           wits_make_constant(checker, label->span, &wits_step_label_type, &step->index));
        if (step->role == STEP_BLOCK) name_labels(reader, step);
    }
}

static step_label_t label_from(const step_site_t *site, const step_site_t *labeled) {
    return (step_label_t){site->depth - labeled->depth, labeled->step->label_place};
}

const expr_t *wits_use_output(doctrine_reader_t *reader, const step_site_t *provider, const term_t *term) {
    checker_t *checker = reader->checker;
    const tasking_t *callee = provider->step->callee;
    near_miss_t miss = near_miss(checker->reporter, term->text);
    if (!reader->site)
        return wits_refuse(checker, term->span, E_TYPE, "an output can be used only in arguments, and after 'give'");
    for (uint32_t i = 0; callee && i < callee->outputs.count; i++) {
        const mission_output_t *output = &callee->outputs.items[i];
        wits_consider_spelling(&miss, output->name);
        if (!is_use_of(checker->reporter, term->text, output->name)) continue;
        data_link_t link = {label_from(reader->site, provider), provider->step, i,
                            wits_take_local_words(reader, term->span, output->type->words)};
        BUMP_PUSH(checker->keep, reader->site->step->links, link);
        return wits_make_local(checker, term->span, term->text, output->type, link.place);
    }
    if (provider->call && !callee) return wits_make_error(checker, term->span);
    return wits_refuse(checker, term->word, E_UNKNOWN_NAME, "this step gives no '%s'%s", term->text,
                       wits_suggestion(checker->reporter, &miss));
}

static void read_after(doctrine_reader_t *reader, step_site_t *site) {
    const term_t *name = wits_take_name(&site->phrase, "the label of an earlier step");
    const local_t *local = wits_find_local(reader->checker, name->text);
    bool is_label = local && local->value && local->value->type == &wits_step_label_type;
    if (is_label) note_use(reader->checker->reporter, name->text, local->name);
    step_site_t *earlier = is_label ? reader->sites.items[*local->value->constant] : NULL;
    const step_site_t *around = site->parent;
    while (around && around != earlier) around = around->parent;
    if (earlier && !around && earlier->step->index < site->step->index) {
        site->step->after = label_from(site, earlier);
        earlier->step->is_awaited = true;
    } else if (!site->phrase.failed) {
        wits_report(reader->checker->reporter, name->span, E_UNKNOWN_NAME,
                    "'after' needs the label of a step that is written before this one, and '%s' is none", name->text);
    }
}

enum { UNVISITED, BEING_VISITED, VISITED };

// Only labeled steps are gone into, and the room for locals bounds those.
static void refuse_ring(doctrine_reader_t *reader, step_site_t *site) {
    if (site->visit == BEING_VISITED && site->statement)
        wits_report(reader->checker->reporter, site->statement->span, E_CYCLE,
                    "this step needs its own output, so it can never be planned");
    if (site->visit != UNVISITED) return;
    site->visit = BEING_VISITED;
    for (uint32_t i = 0; i < site->step->links.count; i++)
        refuse_ring(reader, site_of(reader, site->step->links.items[i].provider));
    site->visit = VISITED;
}

// ---- The terms

static void read_arguments(doctrine_reader_t *reader, step_site_t *site) {
    checker_t *checker = reader->checker;
    const signature_t *signature = &site->step->callee->signature;
    reader->site = site;
    reader->traits = 0;
    const expr_t **arguments = wits_check_arguments(checker, site->call, signature);
    site->step->code =
        wits_compile_formula(reader, wits_make_tuple(checker, site->call->span, arguments, signature->count));
    site->step->traits = reader->traits;
    reader->site = NULL;
}

static void read_give(doctrine_reader_t *reader, const tasking_t *mission, mission_method_t *method,
                      step_site_t *site) {
    phrase_t *phrase = &site->phrase;
    const term_t *name = wits_take_name(phrase, "an output");
    uint32_t i = 0;
    while (i < mission->outputs.count && !is_use_of(phrase->reporter, name->text, mission->outputs.items[i].name)) i++;
    wits_refuse_label(phrase);
    if (!wits_expect(phrase, "=")) return;
    if (i == mission->outputs.count) {
        wits_report(phrase->reporter, name->span, E_UNKNOWN_NAME, "'%s' has no such output; declare it: gives %s: TYPE",
                    mission->signature.name, name->text);
        phrase->failed = true;
        return;
    }
    if (method->gives[i] || site->depth)
        wits_report(phrase->reporter, name->span, E_DUPLICATE,
                    "a method gives each output once, outside any 'for each'");
    method->gives[i] = site->step;
    reader->site = site;
    site->step->code = wits_take_formula(reader, phrase, mission->outputs.items[i].type, "a value");
    reader->site = NULL;
}

static void read_steps(doctrine_reader_t *reader, const tasking_t *mission, mission_method_t *method,
                       const mission_step_t *block) {
    for (mission_step_t *step = block->first; step; step = step->next) {
        step_site_t *site = site_of(reader, step);
        phrase_t *phrase = &site->phrase;
        const local_t *locals = reader->checker->locals;
        if (step->role == STEP_GIVE) read_give(reader, mission, method, site);
        if (step->callee) read_arguments(reader, site);
        if (step->role == STEP_EACH) wits_take_choice(reader, phrase, true, &step->each);
        if (step->role != STEP_GIVE && wits_take(phrase, "after")) read_after(reader, site);
        if (step->role == STEP_EACH) {
            wits_take_block(phrase);
            name_labels(reader, step->first);
        }
        if (site->statement) wits_end_phrase(phrase);
        read_steps(reader, mission, method, step->role == STEP_EACH ? step->first : step);
        reader->checker->locals = locals;
    }
}

// Returns the call that is its only step, if it has no block.
static const term_t *read_head(doctrine_reader_t *reader, phrase_t *phrase, mission_method_t *method,
                               step_order_t *order) {
    const term_t *call = phrase->next->kind == TERM_CALL ? wits_take_term(phrase, "a call") : NULL, *preference = NULL;
    wits_take_choice(reader, phrase, false, &method->choice);
    for (bool has_kind = call; phrase->next && !phrase->failed;) {
        if (wits_take_once(phrase, "risk", method->risk)) {
            method->risk = wits_take_formula(reader, phrase, FLOAT_TYPE, "a number");
        } else if (wits_take_once(phrase, "prefer", preference)) {
            preference = wits_take_term(phrase, "a number");
            const uint32_t *points = wits_check_constant(reader->checker, preference, FLOAT_TYPE);
            if (float_from_bits(*points) < 0)
                wits_report(phrase->reporter, preference->span, E_RANGE, "a preference cannot be negative; use 'risk'");
            method->preference = cost_of_points(*points);
        } else if (!has_kind && phrase->next->kind == TERM_CALL) {
            call = wits_take_term(phrase, "a call");
            has_kind = true;
        } else if (!has_kind && take_order(phrase, order)) {
            has_kind = true;
        } else {
            break;
        }
    }
    return call;
}

void wits_read_method(doctrine_reader_t *reader, tasking_t *mission, const statement_t *line) {
    checker_t *checker = reader->checker;
    step_site_t *body = wits_add_step(reader, STEP_BLOCK, NULL);
    mission_method_t method = {line->label->text, .body = body->step};
    method.text = wits_add_doctrine_text(reader, method.name);
    phrase_t phrase = wits_phrase(checker->reporter, line);
    reader->next_place = wits_name_parameters(checker, mission, 0) + mission->output_words;
    const term_t *call = read_head(reader, &phrase, &method, &body->step->order);
    if (call) {
        step_site_t *site = wits_add_step(reader, STEP_CALL, body);
        body->step->first = site->step;
        find_callee(checker, site, call);
    } else if (!phrase.next || line->brace.file) {
        shape_block(reader, body, wits_take_block(&phrase));
    }
    wits_end_phrase(&phrase);
    name_labels(reader, body->step);
    read_steps(reader, mission, &method, body->step);
    method.words = reader->next_place;
    for (uint32_t i = body->step->index; i < reader->sites.count && method.words <= MAX_LOCAL_WORDS; i++)
        refuse_ring(reader, reader->sites.items[i]);
    for (uint32_t i = 0; i < mission->outputs.count && !phrase.failed; i++) {
        if (!method.gives[i])
            wits_report(checker->reporter, line->label->span, E_ARGUMENTS, "this method does not give '%s'",
                        mission->outputs.items[i].name);
    }
    reader->doctrine->has_preferences |= method.preference != 0;
    reader->doctrine->fingerprint = hash_word(reader->doctrine->fingerprint, (uint64_t)method.preference);
    BUMP_PUSH(checker->keep, mission->methods, method);
}
