// Blocks of parameters that a system declares itself. Characters, settings and the host change them like any other.
#ifndef WITS_WORLD_PARAMETERS_H
#define WITS_WORLD_PARAMETERS_H

#include "world/compiler.h"

// Null, with an error, if the name is taken. Call it from the system's `survey`.
symbol_t *wits_declare_parameters(checker_t *checker, const term_t *name);
// Parameters that are added one after another have consecutive words.
variable_t *wits_add_parameter(checker_t *checker, const symbol_t *block, const char *name, const type_t *type,
                               const uint32_t *preset);

#endif
