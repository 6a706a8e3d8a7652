// A system: one row of the engine's table. It lists what the system adds to the language and to the step.
#ifndef WITS_WORLD_SYSTEM_H
#define WITS_WORLD_SYSTEM_H

#include "lang/phrase.h"
#include "world/program.h"

typedef struct compiler_t compiler_t;
typedef struct builder_t builder_t;
typedef struct draft_t draft_t;
struct state_t;

// A statement at the top of a file: `keyword name ...`. Every name is declared first, then each is resolved, and then
// each is emitted, system by system.
typedef struct declaration_kind_t {
    symbol_kind_t symbol;
    const char *keyword;
    void (*emit)(compiler_t *compiler, symbol_t *symbol); // may be null
    // For SPACE_NODES: builds a call of the symbol.
    draft_t *(*build)(builder_t *builder, symbol_t *symbol, const term_t *call);
} declaration_kind_t;

// A statement of a tree that begins with a keyword. `build` takes its own terms and block, and leaves the clauses.
typedef struct node_kind_t {
    const char *keyword;
    draft_t *(*build)(builder_t *builder, phrase_t *phrase);
} node_kind_t;

// A clause that any statement of a tree may end with. `read` takes its terms, and `apply` puts a node around the
// statement's. Clauses are applied in the order in which they are listed, however they are written.
typedef struct clause_kind_t {
    const char *keyword;
    const void *(*read)(builder_t *builder, phrase_t *phrase);
    draft_t *(*apply)(builder_t *builder, const void *data, draft_t *inner);
} clause_kind_t;

// A line of a character's block. Lines are read when every declaration is resolved and before any is emitted: character
// by character, parents first, and in the order in which they are written.
typedef struct character_line_t {
    const char *keyword; // its first word, which `read` finds taken; or null
    void (*read)(compiler_t *compiler, character_t *character, phrase_t *phrase); // the caller ends the phrase
    // In place of a keyword: whether the line is of this kind. Every name is declared, but may not be resolved.
    bool (*matches)(checker_t *checker, const statement_t *line);
} character_line_t;

typedef enum phase_t { PHASE_SENSE, PHASE_THINK, PHASE_SETTLE, PHASE_MOVE, PHASE_COUNT } phase_t;

// Any member may be null, and each list ends with null. A system's state is declared as the source is compiled (see
// compiler.h), so a program that does not use the system pays nothing for it.
typedef struct system_t {
    const declaration_kind_t *const *declarations;
    const node_kind_t *const *nodes;
    const clause_kind_t *const *clauses;
    const character_line_t *const *character_lines;
    const function_t *const *functions;
    const phrasing_t *const *phrasings;
    const struct test_statement_t *const *test_statements; // see test_statement.h
    const struct witness_t *const *witnesses;              // see trace/witness.h
    void (*prepare)(compiler_t *compiler);                 // before anything is read
    void (*survey)(compiler_t *compiler);                  // when every name is declared, and none resolved
    void (*finish)(compiler_t *compiler);                  // after everything is emitted, if there was no error
    void (*phases[PHASE_COUNT])(wits_world *world);
    const char *zone; // what a profiler calls its phases and its work around levels
    // On the calling thread, around the turns of one level, from the highest down to 0 (see `level_of`). Under a budget
    // a step may begin or end at any level, and come to one twice. Only a program with dispatchers has these called.
    void (*before_level)(wits_world *world, uint32_t level);
    void (*after_level)(wits_world *world, uint32_t level);
    // A link has been made, or is about to be ended (see chain/chain.h). Both agents are alive, though either may be
    // about to be removed. `left` returns true to keep the member's notes, and then owes a wits_forget_member.
    void (*joined)(wits_world *world, uint32_t dispatcher, uint32_t agent, uint64_t member);
    bool (*left)(wits_world *world, uint32_t dispatcher, uint32_t agent, uint64_t member);
    // A save has been read into this state, for a load or a reload, and its rows may be anything. Puts them right, and
    // works out what is derived. It leaves a sound state as it is. False if memory runs out.
    bool (*mend)(struct state_t *state);
    // The agent has been halted, and is about to be removed. Its variables and rows can still be read.
    void (*despawn)(wits_world *world, uint32_t index);
    // The agent was `before`, and has become another character. Its handle, its variables and its rows are the same.
    void (*recast)(wits_world *world, uint32_t index, const character_t *before);
    void (*release)(wits_world *world, void *part); // its part of a world, if it has made one
    // For a part that runs ahead of the state: writes it into the state, which is about to be hashed or copied. False
    // if memory runs out.
    bool (*flush)(wits_world *world);
    // Whether this state may take the place of the world's. A refusal is in the world's error.
    wits_status (*admit)(wits_world *world, const struct state_t *state, bool is_from_file);
    // For the recorder: the navmesh as it is now, or null; and an agent's velocity and the corners ahead of it.
    const struct wits_navmesh *(*ground)(const wits_world *world);
    uint32_t (*route)(const struct state_t *state, uint32_t index, wits_vec3 *velocity, wits_vec3 *corners,
                      uint32_t capacity);
} system_t;

static inline uint32_t row_guess_of(const system_t *system) {
    return (uint32_t)((uintptr_t)system / 128 % 256);
}

// Its place in the table, and so that of its part of a program or a world.
static inline uint32_t row_of(const wits_program *program, const system_t *system) {
    uint32_t row = program->row_guesses[row_guess_of(system)];
    if (LIKELY(program->systems[row] == system)) return row;
    for (row = 0; program->systems[row] != system;) row++;
    return row;
}

// Facts, memory, enums, tags, parameters, actions, stimuli and characters; and thinking.
extern const system_t wits_world_system;

#endif
