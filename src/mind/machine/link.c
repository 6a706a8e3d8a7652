// Reading a machine's transitions, once all its states are known.
//
//   [LABEL:] to STATE[(ARGUMENTS)] [on success | on failure | on EVENT] [after DURATION] [when CONDITION]
#include "mind/machine/sketch.h"

// Words in the frames that hold nothing from one tick to the next, and so are no fields. They lie past the machine's.
static draft_t begin_room(const sketch_t *sketch, extent_t start) {
    return (draft_t){.info = sketch->all.items[0]->draft->info, .end = start};
}

static void end_room(const sketch_t *sketch, const draft_t *room) {
    extent_t *end = &sketch->all.items[0]->draft->end;
    end->frames = MAX(end->frames, room->end.frames);
}

static bool encloses(const sketched_state_t *outer, const sketched_state_t *state) {
    while (state && state != outer) state = state->parent;
    return state != NULL;
}

// ---- The cause

static void name_arguments(builder_t *builder, draft_t *room, const signature_t *signature) {
    for (uint32_t i = 0; i < signature->count; i++) {
        const parameter_t *parameter = &signature->parameters[i];
        uint32_t offset = wits_add_field(builder, room, FIELD_VALUE, parameter->name, parameter->type);
        wits_add_local(
            builder->checker, parameter->name,
            wits_make_expr(builder->checker, (expr_t){OP_LOCAL, parameter->type, builder->at.place->span,
                                                      .place = offset, .meaning = hash_text(0, parameter->name)}));
    }
}

static void read_letter(const sketch_t *sketch, phrase_t *phrase, transition_t *transition, draft_t *room) {
    uint32_t kind = wits_name_letter(sketch->builder, sketch->chart, phrase->last);
    phrase->failed |= kind == NONE;
    if (phrase->failed) return;
    transition->cause = CAUSE_LETTER;
    transition->letter = sketch->chart->letters.items[kind];
    transition->event = wits_bind_letter(sketch->builder, room, transition->letter->message, phrase->last->span);
}

static bool is_like_stimulus(checker_t *checker, const char *name) {
    near_miss_t miss = {.written = name};
    const map_t *stimuli = &checker->declared[SPACE_STIMULI];
    for (uint32_t i = 0; i < stimuli->capacity; i++) {
        const symbol_t *symbol = stimuli->entries[i].value;
        if (symbol) wits_consider_spelling(&miss, symbol->name);
    }
    return wits_peek(checker, SPACE_STIMULI, name) || (miss.best && !wits_peek(checker, SPACE_MESSAGES, name));
}

static void read_cause(const sketch_t *sketch, phrase_t *phrase, transition_t *transition, draft_t *room) {
    builder_t *builder = sketch->builder;
    transition->cause = wits_take(phrase, "success")   ? CAUSE_SUCCESS
                        : wits_take(phrase, "failure") ? CAUSE_FAILURE
                                                       : CAUSE_NONE;
    if (transition->cause) return;
    const term_t *name = wits_take_name(phrase, "a stimulus, a command or a report");
    if (phrase->failed) return;
    if (!is_like_stimulus(builder->checker, name->text)) {
        read_letter(sketch, phrase, transition, room);
        return;
    }
    transition->event = room->end.frames;
    transition->cause = CAUSE_STIMULUS;
    transition->stimulus = wits_find_stimulus(builder->checker, name);
    phrase->failed |= !transition->stimulus;
    if (phrase->failed) return;
    transition->taken_table = wits_add_taken_table(builder->compiler);
    name_arguments(builder, room, &transition->stimulus->call.signature);
}

// ---- The target

static sketched_state_t *find_state(const sketch_t *sketch, const term_t *name) {
    sketched_state_t *state = wits_map_get(&sketch->by_name, hash_text(0, name->text));
    reporter_t *reporter = sketch->builder->checker->reporter;
    if (state) note_use(reporter, name->text, state->signature.name);
    if (state || !wits_charge(sketch->builder->checker, name->span, sketch->all.count)) return state;
    near_miss_t miss = near_miss(reporter, name->text);
    for (uint32_t i = 1; i < sketch->all.count; i++)
        wits_consider_spelling(&miss, sketch->all.items[i]->signature.name);
    wits_report(reporter, name->word, E_UNKNOWN_NAME, "this machine has no state '%s'%s", name->text,
                wits_suggestion(reporter, &miss));
    return NULL;
}

static void aim(builder_t *builder, transition_t *transition, const sketched_state_t *from, const sketched_state_t *to,
                const term_t *call) {
    checker_t *checker = builder->checker;
    transition->target = to->offset;
    transition->is_inward = encloses(from, to->parent);
    const expr_t **arguments = wits_check_arguments(checker, call, &to->signature);
    if (to->signature.count)
        transition->arguments =
            wits_compile_expr(builder->compiler, wits_make_tuple(checker, call->span, arguments, to->signature.count));
    for (const sketched_state_t *passed = to->parent; !encloses(passed, from); passed = passed->parent) {
        if (passed->signature.count)
            wits_report(checker->reporter, call->span, E_ARGUMENTS,
                        "this would enter '%s' without its arguments; go to '%s' itself", passed->signature.name,
                        passed->signature.name);
    }
}

static void read_transition(sketch_t *sketch, const sketched_state_t *from, sketched_transition_t *own, draft_t *room) {
    builder_t *builder = sketch->builder;
    transition_t *transition = (transition_t *)own->draft->node.data;
    phrase_t phrase = wits_phrase(builder->checker->reporter, own->statement);
    wits_take(&phrase, "to");
    bool has_brackets = phrase.next && phrase.next->kind == TERM_CALL;
    const term_t *call = (has_brackets ? wits_take_term : wits_take_name)(&phrase, "the name of a state");
    if (wits_take(&phrase, "on")) read_cause(sketch, &phrase, transition, room);
    if (wits_take(&phrase, "after"))
        transition->after = wits_take_pure_code(builder, &phrase, DURATION_TYPE, "a transition's time");
    if (wits_take(&phrase, "when")) transition->when = wits_make_condition(builder, wits_take_test(builder, &phrase));
    wits_end_phrase(&phrase);
    if (phrase.failed) return;
    if (!transition->cause && !transition->after && !transition->when) transition->cause = CAUSE_END;
    if (!from->parent && is_result(transition->cause))
        wits_report(phrase.reporter, own->statement->span, E_SYNTAX,
                    "this waits for a result, but the machine ends with its own; put it in a state, or give it 'when'");
    own->target = find_state(sketch, call);
    if (own->target) aim(builder, transition, from, own->target, call);
}

// ---- The machine

static void place_states(sketch_t *sketch) {
    extent_t end = sketch->all.items[0]->draft->end;
    sketch->chart->handover = end.frames;
    for (uint32_t i = 0; i < sketch->all.count; i++) {
        const sketched_state_t *own = sketch->all.items[i];
        uint32_t offset = own->offset + 2; // past its inside
        for (uint32_t k = 0; k < own->states.count; k++) {
            own->states.items[k]->offset = offset;
            offset += own->states.items[k]->draft->node.size;
        }
        draft_t room = begin_room(sketch, end);
        for (uint32_t k = 0; k < own->signature.count; k++)
            wits_add_field(sketch->builder, &room, FIELD_VALUE, "", own->signature.parameters[k].type);
        end_room(sketch, &room);
    }
}

// Only now are all the kinds known that the machine names.
static void find_awaited(const sketch_t *sketch, const sketched_state_t *own) {
    for (uint32_t i = 0; i < sketch->chart->letters.count; i++) {
        const chart_letter_t *letter = sketch->chart->letters.items[i];
        if (wits_is_read_by(sketch->builder, own->readers, letter->message)) own->state->awaited |= letter->bit;
    }
}

void wits_link_states(sketch_t *sketch) {
    builder_t *builder = sketch->builder;
    const local_t *locals = builder->checker->locals;
    place_states(sketch);
    extent_t end = sketch->all.items[0]->draft->end;
    for (uint32_t i = 0; i < sketch->all.count; i++) {
        const sketched_state_t *from = sketch->all.items[i];
        for (uint32_t k = 0; k < from->transitions.count; k++) {
            sketched_transition_t *transition = &from->transitions.items[k];
            builder->at = transition->at;
            builder->checker->locals = transition->locals;
            draft_t room = begin_room(sketch, end);
            read_transition(sketch, from, transition, &room);
            end_room(sketch, &room);
        }
    }
    builder->checker->locals = locals;
    for (uint32_t i = 0; i < sketch->all.count; i++) find_awaited(sketch, sketch->all.items[i]);
}
