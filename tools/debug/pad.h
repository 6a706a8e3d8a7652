// The page's pad. Only its latest state matters, so it has a slot of its own and waits behind no command.
#ifndef WITS_DEBUG_PAD_H
#define WITS_DEBUG_PAD_H

#include "wits/debug.h"

// A page that plays sends its pad ten times a second, even if nothing changes. One that falls silent has been closed,
// hidden or stalled.
enum { PAD_NEUTRAL_AFTER_MS = 600, PAD_GONE_AFTER_MS = 5000 };

typedef struct pad_slot_t {
    wits_debug_pad latest;
    uint32_t pressed; // since the last reading, which a click may not last until
    uint64_t heard_at;
} pad_slot_t;

// Times are in milliseconds, on any clock that does not go back.
void wits_store_pad(pad_slot_t *slot, const wits_debug_pad *pad, uint64_t now);
wits_debug_pad wits_drain_pad(pad_slot_t *slot, uint64_t now);

#endif
