// The live debugger: serves the viewer's page from a running game, to a browser on the same machine. It is in a library
// of its own, wits-debug, which a shipping build leaves out. docs/live.md is the manual.
//
// Call these from the thread that uses the world, between steps. The server's own threads never touch the world, and no
// call but wits_debug_stop waits for them.
#ifndef WITS_DEBUG_H
#define WITS_DEBUG_H

#include "record.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_debug wits_debug;

enum { WITS_DEBUG_PAUSED = 1 }; // pause after one step, which gives the page its agents and trees

typedef struct wits_debug_desc {
    uint32_t size;
    uint32_t flags;
    uint32_t port; // on 127.0.0.1; zero takes a free one
    // About how many bytes of the latest steps are held for a page that opens late or falls behind. Zero is 32 MiB.
    uint64_t backlog;
    // What to record, and the host's own `write`, `clock` and `ground`. It may be null, and so may each of those.
    const wits_recorder_desc *recorder;
    // Null, unless a person may play an agent from the page. Then it is the pad's buttons, lowest bit first, each a key
    // as browsers code it and a label: "Mouse0 fire, KeyR reload, Space jump". It is copied.
    const char *buttons;
} wits_debug_desc;

// Starts the server, and the world's recorder, which must not be running. `desc` may be null. WITS_ERROR_SYSTEM: the
// port is taken, for example. Start and stop one debugger at a time.
WITS_API wits_status wits_debug_start(wits_world *world, const wits_debug_desc *desc, wits_debug **debug,
                                      wits_error *error);
// Stops both, before the world is destroyed. A failure means that the recording ended early. Accepts null.
WITS_API wits_status wits_debug_stop(wits_debug *debug, wits_error *error);

// The address to open. Whoever has it can read the source and change the game. Never null.
WITS_API const char *wits_debug_url(const wits_debug *debug);

// Call it in every frame, paused or not, after writing the facts. It carries out the page's commands, and gives 1 if
// the game is to step in this frame and 0 if it is paused. Null gives 1.
WITS_API uint32_t wits_debug_update(wits_debug *debug);
// For a game that must know whether it is paused before it writes its facts, and would so undo the page's edits. Call
// it just before wits_step, to make them again. Accepts null.
WITS_API void wits_debug_apply_edits(wits_debug *debug);

// Shows a text in the page, such as a compiler's errors, until the next one. A long one is cut. Accepts null for both.
WITS_API void wits_debug_show(wits_debug *debug, const char *message);

// ---- A person at the page

typedef struct wits_debug_pad {
    uint32_t size;
    uint32_t buttons;   // that are down, or were pressed since the last reading
    wits_entity entity; // that the person asks to play, which may be any number; zero for none
    wits_vec3 move;     // in the game's axes, and at most 1 long
    wits_vec3 look;     // likewise, from the entity toward the pointer
} wits_debug_pad;

// Call it once before each step, with `size` set. If the page falls silent, the sticks and buttons are let go after
// 0.6 s, and the entity after 5 s. A null debugger gives an idle pad.
WITS_API wits_status wits_debug_read_pad(wits_debug *debug, wits_debug_pad *pad);
// What the person is shown over the map, until the next call: lines of `label: value`, in which a value such as
// `30/100` has a bar, and other lines as headlines. A long one is cut. Accepts null for both.
WITS_API void wits_debug_show_player(wits_debug *debug, const char *display);

#ifdef __cplusplus
}
#endif
#endif
