// Finding and describing what a program declares.
#include "base/float_mode.h"
#include "engine/engine.h"
#include "world/actions.h"

wits_id wits_find(const wits_program *program, wits_kind kind, const char *name) {
    STRICT_FLOATS(wits_id, wits_find(program, kind, name));
    if (!program || !name) return 0;
    const declared_t *declared = wits_map_get(&program->names, name_key(kind, name));
    if (declared && !declared->removed) return declared->id;
    for (uint32_t i = 0; i < program->actions.count; i++) {
        const action_t *action = program->actions.items[i];
        const char *alias = action->declared.removed ? NULL : callee_of(action)->alias;
        if (alias && action->declared.kind == kind && !strcmp(alias, name)) return action->declared.id;
    }
    return 0;
}

// Whether it is an action_t.
static bool has_arguments(wits_kind kind) {
    return kind == WITS_KIND_ACTION || kind == WITS_KIND_CONDITION || kind == WITS_KIND_COMPOSITE ||
           kind == WITS_KIND_STIMULUS || kind == WITS_KIND_RELATION || is_message_kind(kind);
}

wits_status wits_inspect(const wits_program *program, wits_id id, wits_info *out) {
    STRICT_FLOATS(wits_status, wits_inspect(program, id, out));
    if (!program) return WITS_ERROR_ARGUMENT;
    const declared_t *declared = declared_by_id(program, id);
    if (!declared) return WITS_ERROR_NOT_FOUND;
    wits_info info = {
        .kind = declared->kind, .name = declared->name, .type = declared->type ? declared->type->kind : WITS_TYPE_NONE};
    info.is_removed = declared->removed;
    info.file = declared->removed ? "" : declared->span.file->name;
    if (declared->removed) return wits_write_descriptor(out, &info, sizeof info);
    info.line = wits_line_of(declared->span);
    if (declared->type && declared->type->item) info.item_type = declared->type->item->kind;
    if (declared->kind == WITS_KIND_FACT || declared->kind == WITS_KIND_MEMORY) {
        info.is_writable = ((const variable_t *)declared)->writable;
    } else if (has_arguments(declared->kind)) {
        const action_t *action = (const action_t *)declared;
        info.argument_count = action->signature.count;
        info.argument_types = action->argument_types;
        info.argument_item_types = action->argument_item_types;
        info.argument_names = action->argument_names;
        info.is_instant = action->instant;
        info.is_native = action->native;
        if (declared->kind != WITS_KIND_STIMULUS) info.alias = callee_of(action)->alias;
    } else if (declared->kind == WITS_KIND_CHARACTER) {
        const character_t *parent = ((const character_t *)declared)->parent;
        info.has_mind = ((const character_t *)declared)->tree != NULL;
        info.parent = parent ? parent->declared.id : 0;
    }
    return wits_write_descriptor(out, &info, sizeof info);
}

const char *wits_enum_member(const wits_program *program, wits_id id, int32_t argument, uint32_t place) {
    STRICT_FLOATS(const char *, wits_enum_member(program, id, argument, place));
    const declared_t *declared = program ? declared_by_id(program, id) : NULL;
    if (!declared || declared->removed) return NULL;
    const type_t *type = declared->type;
    if (argument != WITS_OWN_TYPE) {
        if (!has_arguments(declared->kind)) return NULL;
        const signature_t *signature = &((const action_t *)declared)->signature;
        type = (uint32_t)argument < signature->count ? signature->parameters[argument].type : NULL;
    }
    if (type && type->item) type = type->item;
    return type && type->kind == WITS_TYPE_ENUM && place < type->count ? type->members[place] : NULL;
}

const declared_t *wits_expect_id(wits_world *world, wits_id id, uint32_t kinds, const char *wanted) {
    const declared_t *declared = declared_by_id(world->state.program, id);
    if (declared && !declared->removed && kinds & KIND_BIT(declared->kind)) return declared;
    if (declared && declared->removed)
        wits_describe(&world->error, "'%s' is no longer in the program", declared->name);
    else if (declared)
        wits_describe(&world->error, "'%s' is not %s", declared->name, wanted);
    else
        wits_describe(&world->error, "%u is not the id of %s%s", id, wanted,
                      id ? "" : "; wits_find gives 0 for a name that it does not know");
    return NULL;
}
