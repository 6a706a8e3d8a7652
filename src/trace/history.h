// One agent's story up to a step, replayed from a recording: what last became of each statement of its tree.
#ifndef WITS_TRACE_HISTORY_H
#define WITS_TRACE_HISTORY_H

#include "trace/recording.h"

// A decision, and the step that it was made in.
typedef struct decision_t {
    reader_t shape, values;
    uint64_t step;
    wits_duration time;
    uint32_t serial; // counts the agent's decisions, from 1
} decision_t;

typedef struct fate_t {
    decision_t decision; // the last that looked at the statement
    mark_t mark;         // its last there; MARK_NOTE if it has only notes, as its guard kept it from starting
    uint64_t since;      // the step at which it last started, or zero if that was before the recording
    bool was_running;    // as that decision began
    mark_t last_end;     // how it last ended after running, if it has; and when
    uint64_t ended;
} fate_t;

typedef struct history_t {
    told_program_t program;
    const told_step_t *step;
    const told_name_t *character;
    const char *name;
    reader_t tuning;
    wait_t wait;
    decision_t last;
    fate_t *fates; // by statement
} history_t;

// Allocates from the recording's bump, whose escape is set.
wits_status wits_replay(wits_recording *recording, const char *name, uint64_t number, history_t *history,
                        wits_error *error);

typedef struct entry_t {
    uint32_t statement;
    mark_t mark;
    const phrasing_t *phrasing; // of a note
} entry_t;

// False at the end, or if the bytes make no sense.
bool wits_read_entry(reader_t *shape, const told_program_t *program, entry_t *entry);

#endif
