// Saves and hot reload. Both carry a world over to a program by names: every fact, memory, timer and running branch
// that the program still has is kept, what has changed is restarted, and the rest is dropped and reported.
#ifndef WITS_SAVE_H
#define WITS_SAVE_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// The whole world, with its host blocks, as a portable file. Sets `size`, and writes it if `bytes` is not null.
// WITS_ERROR_LIMIT: it does not fit; or it would be 2 GiB or more, and `size` is zero. Write it beside the old file and
// rename it, so that a crash keeps one or the other.
WITS_API wits_status wits_save(wits_world *world, void *bytes, uint64_t capacity, uint64_t *size);

typedef struct wits_load_desc {
    uint32_t size;
    void *context;
    // If the game's ids have changed: the new id of an entity in the save, or zero if it is gone. Give different
    // entities different ids. It is never asked about zero, may be asked about one many times, and must not call the
    // world.
    wits_entity (*remap)(void *context, wits_entity saved);
} wits_load_desc;

// Replaces the world's state with the save's. `desc` may be null. The old agents vanish with no requests; the saved
// ones have the handles and tickets that they had. Each action that is running is announced by a WITS_REQUEST_RESUME,
// and each that was running but has been dropped, by a cancel.
//
// A save that is damaged, cut short or of another kind gives WITS_ERROR_DATA, and one from a newer Wits
// WITS_ERROR_VERSION; the world is then untouched.
WITS_API wits_status wits_load(wits_world *world, const void *bytes, uint64_t size, const wits_load_desc *desc);

// Moves the world to a program that was compiled with the world's own as `previous`, so that ids still hold. Branches
// that are gone or changed are halted first, with their clean-up and cancels. The old program may then be destroyed,
// and its snapshots no longer fit. Natives keep their functions.
//
// Any such program is accepted, even an empty one, since removing something is an edit like any other. An agent whose
// character is gone becomes its nearest ancestor, or else is despawned. A game that reloads files as they change should
// wait until they are whole, and can first ask wits_inspect whether a character `is_removed`.
WITS_API wits_status wits_reload(wits_world *world, const wits_program *program);

// What the last load or reload dropped, converted or restarted, a line for each; empty if nothing. It lasts until the
// next. Never null.
WITS_API const char *wits_load_report(const wits_world *world);

typedef struct wits_agent_info {
    uint32_t size;
    wits_id character;
    const char *name; // empty if it has none; it lasts until the next load or reload
    wits_agent agent;
    wits_entity entity;
} wits_agent_info;

// The living agent that comes after `after`, or the first for zero. WITS_ERROR_NOT_FOUND: there are no more.
WITS_API wits_status wits_next_agent(wits_world *world, wits_agent after, wits_agent_info *info);

#ifdef __cplusplus
}
#endif
#endif
