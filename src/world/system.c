// The world's own row in the table of systems.
#include "world/compiler.h"
#include "world/world.h"

static void finish(compiler_t *compiler) {
    wits_choose_guards(compiler);
    wits_describe_tuning(compiler);
    wits_inherit_values(compiler);
}

static const declaration_kind_t *const declarations[] = {
    &wits_enum_kind,      &wits_fact_kind,      &wits_memory_kind,
    &wits_derived_kind,   &wits_params_kind,    &wits_action_kind,
    &wits_condition_kind, &wits_character_kind, NULL,
};

static const function_t *const functions[] = {&wits_self_function, &wits_random_function, NULL};

const system_t wits_world_system = {
    .declarations = declarations,
    .functions = functions,
    .finish = finish,
    .phases = {[PHASE_THINK] = wits_think},
};
