// Stand-ins for what only the previous program declared. They keep its ids from being given again, and an action's lets
// the game hear of the cancels and the clean-up of the branches that used it.
#include "world/compiler.h"

static const char *copy_text(bump_t *bump, const char *text) {
    return wits_bump_text(bump, text, strlen(text));
}

static const type_t *copy_type(bump_t *bump, const type_t *type) {
    if (!type->members && !type->item) return type;
    type_t *copy = wits_bump_copy(bump, type, 1, sizeof *type);
    const char **members = type->members ? BUMP_NEW(bump, const char *, type->count) : NULL;
    for (uint32_t i = 0; members && i < type->count; i++) members[i] = copy_text(bump, type->members[i]);
    copy->name = copy_text(bump, type->name);
    copy->members = members;
    copy->item = type->item ? copy_type(bump, type->item) : NULL;
    return copy;
}

static void copy_action(wits_program *program, action_t *to, const action_t *from) {
    bump_t *bump = &program->bump;
    uint32_t count = from->signature.count;
    to->signature = (signature_t){to->declared.name, BUMP_NEW(bump, parameter_t, count), count, false};
    for (uint32_t i = 0; i < count; i++) {
        const parameter_t *parameter = &from->signature.parameters[i];
        to->signature.parameters[i] =
            (parameter_t){copy_text(bump, parameter->name), copy_type(bump, parameter->type), NULL};
    }
    to->argument_words = from->argument_words;
    to->value_count = from->value_count;
    to->index = BUMP_PUSH(bump, program->actions, to);
    program->value_count = MAX(program->value_count, to->value_count);
}

void wits_keep_removed_ids(compiler_t *compiler) {
    wits_program *program = compiler->program;
    for (uint32_t i = 0; i < program->declared.count; i++) {
        if (program->declared.items[i]) continue;
        const declared_t *gone = compiler->previous->declared.items[i];
        action_t *stand_in = BUMP_NEW(&program->bump, action_t, 1);
        stand_in->declared = (declared_t){gone->kind, .name = copy_text(&program->bump, gone->name), .removed = true};
        wits_publish(compiler, &stand_in->declared, (span_t){0});
        if (gone->kind == WITS_KIND_ACTION && program->actions.count <= MAX_ACTIONS)
            copy_action(program, stand_in, (const action_t *)gone);
    }
}
