// The part of a recording that lets it be read without its sources: the program.
#include "trace/members.h"
#include "trace/recorder.h"
#include "world/codec.h"

static void put_overrides(buffer_t *buffer, const state_t *state, const character_t *character) {
    put_number(buffer, character->overrides.count);
    for (uint32_t i = 0; i < character->overrides.count; i++) {
        const override_t *each = &character->overrides.items[i];
        put_number(buffer, each->variable->declared.id);
        put_number(buffer, each->is_setting);
        wits_put_value(buffer, state, each->variable->declared.type, each->words);
    }
}

static void put_declared(buffer_t *buffer, const state_t *state, const declared_t *declared) {
    wits_kind kind = declared->removed ? 0 : declared->kind;
    put_number(buffer, kind);
    put_text(buffer, declared->name);
    if (kind == WITS_KIND_FACT || kind == WITS_KIND_MEMORY || kind == WITS_KIND_PARAMETER) {
        const character_t *defaults = &state->program->defaults;
        const uint32_t *values = kind == WITS_KIND_PARAMETER ? defaults->parameters : defaults->columns;
        wits_put_own_type(buffer, declared->type);
        wits_put_value(buffer, state, declared->type, values + ((const variable_t *)declared)->place);
    } else if (kind == WITS_KIND_ACTION || kind == WITS_KIND_CONDITION || kind == WITS_KIND_COMPOSITE ||
               kind == WITS_KIND_STIMULUS || kind == WITS_KIND_COMMAND || kind == WITS_KIND_REPORT ||
               kind == WITS_KIND_RELATION) {
        const signature_t *signature = &((const action_t *)declared)->signature;
        put_number(buffer, signature->count);
        for (uint32_t i = 0; i < signature->count; i++) {
            put_text(buffer, signature->parameters[i].name);
            const type_t *type = signature->parameters[i].type;
            if (kind == WITS_KIND_RELATION)
                wits_put_own_type(buffer, type);
            else
                wits_put_type(buffer, type);
        }
    } else if (kind == WITS_KIND_CHARACTER) {
        const character_t *character = (const character_t *)declared;
        put_number(buffer, character->parent ? character->parent->declared.id : 0);
        put_number(buffer, character->tree ? character->tree->nodes->info->place->number + 1 : 0);
    } else if (kind) {
        put_number(buffer, 0); // readers take any other kind to have a signature
    }
}

static void put_place(buffer_t *buffer, const place_t *place) {
    put_number(buffer, place->parent ? place->parent->number + 1 : 0);
    put_number(buffer, place->under ? place->under->number + 1 : 0);
    put_text(buffer, place->name);
    put_number(buffer, place->rank);
    put_text(buffer, place->keyword);
    put_text(buffer, place->waits);
    put_number(buffer, place->span.file->index);
    put_number(buffer, wits_line_of(place->span));
    put_number(buffer, place->span.at);
    put_number(buffer, place->span.length);
}

static void put_phrasing(buffer_t *buffer, const phrasing_t *phrasing) {
    put_text(buffer, phrasing->text);
    put_number(buffer, phrasing->count);
    for (uint32_t i = 0; i < phrasing->count; i++) wits_put_type(buffer, phrasing->types[i]);
    put_number(buffer, phrasing->parameter_count);
    for (uint32_t i = 0; i < phrasing->parameter_count; i++) put_number(buffer, phrasing->parameters[i]);
}

void wits_put_program(buffer_t *buffer, const state_t *state) {
    const wits_program *program = state->program;
    put_number(buffer, program->files.count);
    for (uint32_t i = 0; i < program->files.count; i++) {
        put_text(buffer, program->files.items[i]->name);
        put_sized(buffer, program->files.items[i]->text, program->files.items[i]->size);
    }
    put_number(buffer, program->declared.count);
    for (uint32_t i = 0; i < program->declared.count; i++) put_declared(buffer, state, program->declared.items[i]);
    for (uint32_t i = 0; i < program->declared.count; i++) {
        const declared_t *declared = program->declared.items[i];
        if (declared->kind == WITS_KIND_CHARACTER && !declared->removed)
            put_overrides(buffer, state, (const character_t *)declared);
    }
    put_number(buffer, program->places.count);
    for (uint32_t i = 0; i < program->places.count; i++) put_place(buffer, program->places.items[i]);
    put_number(buffer, program->phrasings.count);
    for (uint32_t i = 0; i < program->phrasings.count; i++) put_phrasing(buffer, program->phrasings.items[i]);
}
