// Wits, a game-AI engine. Compile .wits source to a program, make a world from it, and then in each frame: write
// facts, finish actions, step, and read requests. docs/embedding.md walks through it; base.h has the conventions.
#ifndef WITS_H
#define WITS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Handles and values. Zero is "none" for every handle.

typedef uint32_t wits_id;     // a name in a program: small, and counted from 1, so it can index an array
typedef uint64_t wits_agent;  // its low 32 bits are a small index, which a later agent may be given again
typedef uint64_t wits_ticket; // one run of one action
typedef uint64_t wits_entity; // the game's own id for anything; Wits only compares it

typedef int64_t wits_duration; // microseconds of game time
#define WITS_SECOND INT64_C(1000000)

typedef uint32_t wits_type;
enum {
    WITS_TYPE_NONE = 0,
    WITS_TYPE_BOOL = 1,
    WITS_TYPE_INT = 2,
    WITS_TYPE_FLOAT = 3,
    WITS_TYPE_DURATION = 4,
    WITS_TYPE_VEC3 = 5,
    WITS_TYPE_ENUM = 6,
    WITS_TYPE_TEXT = 7,
    WITS_TYPE_ENTITY = 8,
    WITS_TYPE_LIST = 9,
};

enum { WITS_BY_NAME = -1 };

// A value of any type, in the field that its type names. Floats are always finite.
typedef struct wits_value {
    wits_type type;
    uint32_t count;                 // list
    int64_t integer;                // bool (0 or 1), int, duration, enum (its place in the declaration, from 0)
    wits_entity entity;             // entity
    float number;                   // float
    wits_vec3 vector;               // vec3
    const char *text;               // text; for an enum its name, which counts only if `integer` is WITS_BY_NAME
    const struct wits_value *items; // list
} wits_value;

// ---- Programs

// Compiled source. It never changes, so any number of worlds may share it, on any threads.
typedef struct wits_program wits_program;

typedef struct wits_source {
    const char *name;  // for diagnostics
    const void *bytes; // as read from the file: UTF-8 or UTF-16, with any line ends
    uint64_t length;
} wits_source;

typedef struct wits_program_desc {
    uint32_t size;
    uint32_t source_count;
    const wits_source *sources; // they share one set of names, in any order
    // Each is "NAME=VALUE" and replaces a parameter's value in the source. NAME is "flee_below", "caution.flee_below",
    // or either of those after a character, as in "grunt.flee_below".
    const char *const *settings;
    uint32_t setting_count;
    const wits_allocator *allocator;
    // For wits_reload: the program that this one is to replace. Every name keeps the id that it had there.
    const wits_program *previous;
} wits_program_desc;

typedef struct wits_diagnostics wits_diagnostics;

// It may run on another thread while the game goes on. With WITS_OK or WITS_ERROR_SOURCE, `*diagnostics` is the
// caller's to destroy; otherwise it is null. Pass null to go without.
WITS_API wits_status wits_compile(const wits_program_desc *desc, wits_program **program,
                                  wits_diagnostics **diagnostics);
// Its worlds must be destroyed first, and its snapshots may then only be destroyed. Accepts null.
WITS_API void wits_program_destroy(wits_program *program);

typedef struct wits_diagnostic {
    uint32_t size;
    uint32_t is_error;             // otherwise it is a warning
    uint32_t line, column, length; // counted from 1, in characters
    const char *file;
    const char *code; // such as "unknown-name"
    const char *message;
} wits_diagnostic;

// All of them, ready to print, each with its source line. Never null.
WITS_API const char *wits_diagnostics_text(const wits_diagnostics *diagnostics);
// One of them, in source order. Its texts last as long as the list. Gives WITS_ERROR_NOT_FOUND past the last.
WITS_API wits_status wits_diagnostics_get(const wits_diagnostics *diagnostics, uint32_t index, wits_diagnostic *out);
// It does not depend on the program, so either may go first. Accepts null.
WITS_API void wits_diagnostics_destroy(wits_diagnostics *diagnostics);

typedef uint32_t wits_kind;
enum {
    WITS_KIND_CHARACTER = 1,
    WITS_KIND_FACT = 2,
    WITS_KIND_MEMORY = 3,
    WITS_KIND_PARAMETER = 4, // named with its block: "caution.flee_below"
    WITS_KIND_ACTION = 5,
    WITS_KIND_CONDITION = 6,
    WITS_KIND_COMPOSITE = 7,
    WITS_KIND_STIMULUS = 8,
    WITS_KIND_SENSE = 9,
    WITS_KIND_INFLUENCE = 10,
    WITS_KIND_COMMAND = 11,
    WITS_KIND_REPORT = 12,
    WITS_KIND_RESOURCE = 13,
    WITS_KIND_RELATION = 14,
};

// Zero when the program declares no such thing. Failing a name, it gives the first that has this `alias`.
WITS_API wits_id wits_find(const wits_program *program, wits_kind kind, const char *name);

typedef struct wits_info {
    uint32_t size;
    wits_kind kind;
    const char *name;
    wits_type type;                  // of the value, or of an action's result
    uint32_t argument_count;         // of what is called or sent, or a relation's columns
    const wits_type *argument_types; // likewise
    wits_id parent;                  // of a character
    uint32_t is_instant, is_native;
    uint32_t is_writable; // behaviors may set it
    uint32_t is_removed;  // only a `previous` program had it; wits_find no longer gives this id
    uint32_t line;        // of its declaration
    const char *file;
    const char *alias;                 // of an action or a composite that is declared with one; otherwise null
    const char *const *argument_names; // one for each argument
    uint32_t has_mind;                 // of a character: it runs a behavior, or handles messages
    // Where `type` or an argument's is WITS_TYPE_LIST, the type of its items; otherwise WITS_TYPE_NONE.
    wits_type item_type;
    const wits_type *argument_item_types;
} wits_info;

// What the id names. Gives WITS_ERROR_NOT_FOUND past the last id. The pointers live as long as the program.
WITS_API wits_status wits_inspect(const wits_program *program, wits_id id, wits_info *info);

enum { WITS_OWN_TYPE = -1 };

// The name of an enum's member, by its place; null past the last. The enum is the type of the argument with this
// index, or with WITS_OWN_TYPE that of the value or the result; for a list, that of its items. Null if it is no enum.
WITS_API const char *wits_enum_member(const wits_program *program, wits_id id, int32_t argument, uint32_t place);

// ---- Worlds

// Agents and everything that they know. Use one world from one thread at a time; different worlds share nothing.
typedef struct wits_world wits_world;

// Switches for testing and measuring. None of them changes a decision.
enum {
    WITS_WORLD_NO_SLEEP = 1, // tick every agent in every step
    WITS_WORLD_NO_SIMD = 2,
};

typedef struct wits_world_desc {
    uint32_t size;
    uint32_t flags;
    const wits_program *program;
    uint64_t seed;
    const wits_allocator *allocator;
    const wits_jobs *jobs; // null keeps all work on the calling thread
} wits_world_desc;

// The program and the job system must outlive the world. A world starts no thread of its own.
WITS_API wits_status wits_world_create(const wits_world_desc *desc, wits_world **world, wits_error *error);
// Halts nothing and calls nothing: despawn first whatever must clean up. Accepts null.
WITS_API void wits_world_destroy(wits_world *world);
// Why the last call that failed on this world did so. The next failure overwrites it. Never null.
WITS_API const char *wits_world_error(const wits_world *world);

// Makes `count` agents, or none. They first think in the next step. `entities` may be null; each is the game's id for
// its agent, which the source knows as `self` and which comes back with every request. Others take two agents with one
// entity for the same thing.
WITS_API wits_status wits_spawn(wits_world *world, wits_id character, const wits_entity *entities, wits_agent *agents,
                                uint32_t count);
// What `why` and the viewer call the agent. Without one it is its character and its index, such as "grunt#3".
// The name is copied.
WITS_API wits_status wits_set_name(wits_world *world, wits_agent agent, const char *name);
// Halts the agent now: its cancels, and the requests of its clean-up, are there to be read on return.
WITS_API wits_status wits_despawn(wits_world *world, wits_agent agent);

// Each writes one fact of many agents, values[i] to agents[i]. A row with a stale handle or a bad value is skipped and
// its status returned, and the other rows are still written. WITS_ERROR_TYPE: the fact is of another type.
WITS_API wits_status wits_set_bools(wits_world *world, wits_id fact, const wits_agent *agents, const uint8_t *values,
                                    uint32_t count);
// For ints and enums.
WITS_API wits_status wits_set_ints(wits_world *world, wits_id fact, const wits_agent *agents, const int32_t *values,
                                   uint32_t count);
WITS_API wits_status wits_set_floats(wits_world *world, wits_id fact, const wits_agent *agents, const float *values,
                                     uint32_t count);
WITS_API wits_status wits_set_durations(wits_world *world, wits_id fact, const wits_agent *agents,
                                        const wits_duration *values, uint32_t count);
WITS_API wits_status wits_set_vectors(wits_world *world, wits_id fact, const wits_agent *agents,
                                      const wits_vec3 *values, uint32_t count);
WITS_API wits_status wits_set_entities(wits_world *world, wits_id fact, const wits_agent *agents,
                                       const wits_entity *values, uint32_t count);

// Each reads one fact or memory of many agents, agents[i]'s into values[i]. A row with a stale handle is left as it
// was and gives WITS_ERROR_STALE, and the other rows are still read.
WITS_API wits_status wits_get_bools(wits_world *world, wits_id id, const wits_agent *agents, uint8_t *values,
                                    uint32_t count);
// For ints and enums.
WITS_API wits_status wits_get_ints(wits_world *world, wits_id id, const wits_agent *agents, int32_t *values,
                                   uint32_t count);
WITS_API wits_status wits_get_floats(wits_world *world, wits_id id, const wits_agent *agents, float *values,
                                     uint32_t count);
WITS_API wits_status wits_get_durations(wits_world *world, wits_id id, const wits_agent *agents, wits_duration *values,
                                        uint32_t count);
WITS_API wits_status wits_get_vectors(wits_world *world, wits_id id, const wits_agent *agents, wits_vec3 *values,
                                      uint32_t count);
WITS_API wits_status wits_get_entities(wits_world *world, wits_id id, const wits_agent *agents, wits_entity *values,
                                       uint32_t count);

// Writes one agent's fact, memory or parameter, of any type. Null gives it its character's value again.
WITS_API wits_status wits_set(wits_world *world, wits_id id, wits_agent agent, const wits_value *value);
// Reads one. A list's items last until the next wits_get, and a text until the next load or reload.
WITS_API wits_status wits_get(wits_world *world, wits_id id, wits_agent agent, wits_value *value);
// Reads a character's parameter, or the value that its fact or memory starts with. Character 0 gives the declared one.
WITS_API wits_status wits_get_default(wits_world *world, wits_id id, wits_id character, wits_value *value);

// Adds `elapsed`, which may be zero, to the game time, and lets the agents think. A step allocates only when the world
// needs more room than it has ever had. If that fails here or in wits_despawn, the world is left half done, and until
// a snapshot is restored or a save loaded it answers WITS_ERROR_MEMORY. If a native gives an outcome or a result that
// it may not, that counts as its failure, the step is completed, and it returns WITS_ERROR_ARGUMENT.
WITS_API wits_status wits_step(wits_world *world, wits_duration elapsed);

typedef struct wits_stats {
    uint32_t size;
    uint32_t agents;
    uint32_t thought; // how many agents ticked in the last step; the others slept
    uint64_t steps;
    wits_duration time;
    uint64_t bytes; // held for agents: their values, frames, tables and requests
} wits_stats;

// As of now. `bytes` and `thought` are for profiling, and may differ between versions.
WITS_API wits_status wits_world_stats(const wits_world *world, wits_stats *stats);

// ---- Requests and results
//
// Every action that is started ends exactly once: by the game's wits_finish, or by a cancel.

typedef uint32_t wits_outcome;
enum {
    WITS_SUCCESS = 1,
    WITS_FAILURE = 2,
    WITS_RUNNING = 3,
    WITS_SKIPPED = 4, // only to and from a composite that is declared in a file with `dialect btcpp`
};

typedef uint32_t wits_request_kind;
enum {
    WITS_REQUEST_START = 1,   // begin this action, and finish its ticket when it ends
    WITS_REQUEST_CANCEL = 2,  // stop the action with this ticket
    WITS_REQUEST_INSTANT = 3, // do this now; there is no ticket
    WITS_REQUEST_DROPPED = 4, // a notice: the game finished this ticket, but its branch was halted before it was heard
    WITS_REQUEST_RESUME = 5,  // after a load: this action was running, so go on with it or begin it, and finish it
    // Messages, as in mail.h. The `action` is the message's id, and it has the message's arguments and no ticket.
    WITS_REQUEST_REPORT = 6,      // the agent made this report, which the game subscribes to
    WITS_REQUEST_COMMAND = 7,     // the agent was given this command, which the game subscribes to
    WITS_REQUEST_UNDELIVERED = 8, // the agent's mailbox was full, so it did not get this; no subscription is needed
};

typedef struct wits_request {
    wits_request_kind kind;
    wits_id action;
    wits_agent agent;
    wits_entity entity; // as given to wits_spawn
    wits_ticket ticket;
    uint32_t argument_count;
    // For a start, an instant or a resume: all of the action's arguments, in the declared order. They last until the
    // next wits_read_requests.
    const wits_value *arguments;
} wits_request;

// Takes up to `capacity` requests and returns how many; call it until it returns zero. `stride` is
// sizeof(wits_request). They come in the order of the agents' indices, and an agent's cancels before its starts.
// Unread requests wait, and each agent's stay in order. So misuse, which returns zero, loses none; if they pile up,
// wits_step fails with WITS_ERROR_LIMIT.
WITS_API uint32_t wits_read_requests(wits_world *world, wits_request *requests, uint32_t stride, uint32_t capacity);

// Ends an action with WITS_SUCCESS or WITS_FAILURE; the agent hears of it in the next step. A ticket that was already
// canceled or finished is ignored, with WITS_ERROR_STALE.
WITS_API wits_status wits_finish(wits_world *world, wits_ticket ticket, wits_outcome outcome);
// The same for many, and faster. Null `outcomes` are all WITS_SUCCESS. A row that is refused is skipped and the others
// count; the status is that of the first.
WITS_API wits_status wits_finish_batch(wits_world *world, const wits_ticket *tickets, const wits_outcome *outcomes,
                                       uint32_t count);
// Ends it with success and its result. After a plain wits_finish the result is zero.
WITS_API wits_status wits_finish_with(wits_world *world, wits_ticket ticket, const wits_value *result);

// ---- Native conditions, actions and composites

typedef uint32_t wits_phase;
enum { WITS_PHASE_START = 1, WITS_PHASE_TICK = 2, WITS_PHASE_HALT = 3 };

// Wits makes it, and it lasts until the native returns. Its `size` says which fields this version has.
typedef struct wits_call {
    uint32_t size;
    wits_phase phase; // always WITS_PHASE_START for a condition or an instant action
    wits_id id;
    uint32_t argument_count;
    const wits_value *arguments; // those that an action started with, unless it is `live`; a composite's always are
    wits_agent agent;
    wits_entity entity;
    wits_duration time;
    uint64_t state;    // the action's own: zero at the start, then as it was left. It is hashed, so store no pointer.
    wits_value result; // for the action to set as it succeeds, if it declares one
    // Null unless it is declared with `writes`. Set outputs[i], in any phase, to write the memory that was given as
    // argument i. A text, here or in `result`, must be in the source or be one that wits_set has been given.
    // An output or a result that has a value but no `type` fails the call, and wits_step returns an error.
    wits_value *outputs;

    // The rest is for a composite.
    uint32_t child_count;
    uint64_t memory;                // like `state`, but it outlasts the run: each place in an agent's tree has its own
    struct wits_children *children; // Wits's own

    struct wits_turn *turn; // Wits's own, for mail.h
} wits_call;

// A condition returns WITS_SUCCESS for true, and has no effects: it is asked as often as Wits likes. An action returns
// WITS_RUNNING to be ticked in the next step, until it ends or is halted. Both run on the job system's threads, for
// several agents at once, and calls on their world fail with WITS_ERROR_BUSY.
typedef wits_outcome wits_native(void *context, wits_call *call);

// Gives whatever is declared `native` its function. A world steps once all of them have one.
WITS_API wits_status wits_bind(wits_world *world, wits_id id, wits_native *function, void *context);

// A composite is called like an action, and runs its children with these two, on the `call` that it was given and
// before it returns. Any number may run at once. Those that still do when it ends or is halted are halted for it.
//
// Starts the child, or ticks it if it is running, and gives its outcome. Gives zero, and the composite fails, if there
// is no such child, if the phase is WITS_PHASE_HALT, or if an outermost composite and those in it have ticked 100,000
// children in this call. The step then returns WITS_ERROR_ARGUMENT.
WITS_API wits_outcome wits_tick_child(wits_call *call, uint32_t child);
// Does nothing to a child that is not running.
WITS_API void wits_halt_child(wits_call *call, uint32_t child);

// ---- State

// A digest of all that can affect the future. Equal inputs give equal hashes on every platform and thread count,
// with one version of Wits.
WITS_API wits_status wits_world_hash(wits_world *world, uint64_t *hash);

// Memory of the host's that is hashed and rolled back with the world. It must hold no pointers and no unset padding.
// This makes the named block, or resizes it; new bytes are zero. `*bytes` holds until the next resize or restore.
WITS_API wits_status wits_host_block_resize(wits_world *world, const char *name, uint32_t version, uint64_t size,
                                            void **bytes);
// Finds it again. Gives WITS_ERROR_VERSION if it was made with another version. `size` may be null.
WITS_API wits_status wits_host_block(wits_world *world, const char *name, uint32_t version, void **bytes,
                                     uint64_t *size);

// An image of a world in memory, for rollback: its agents, time, pending results, unread requests and host blocks.
typedef struct wits_snapshot wits_snapshot;

// `*snapshot` is null, or an earlier snapshot of the same program whose memory is used again.
WITS_API wits_status wits_snapshot_take(wits_world *world, wits_snapshot **snapshot);
// Into any world of the same program. No request is made and no native is called: the game rolls itself back too.
// Forget the handles and tickets given out since the snapshot, as they will be given out again: to the same agents
// and actions if the inputs are the same, and otherwise to others.
WITS_API wits_status wits_snapshot_restore(wits_world *world, const wits_snapshot *snapshot);
// It may come after its world and its program have been destroyed. Accepts null.
WITS_API void wits_snapshot_destroy(wits_snapshot *snapshot);

#ifdef __cplusplus
}
#endif
#endif
