// Keeping a pad between the page's sending and the game's reading.
#include "pad.h"

void wits_store_pad(pad_slot_t *slot, const wits_debug_pad *pad, uint64_t now) {
    if (pad->entity != slot->latest.entity) *slot = (pad_slot_t){0};
    slot->pressed |= pad->buttons & ~slot->latest.buttons;
    slot->latest = *pad;
    slot->heard_at = now;
}

wits_debug_pad wits_drain_pad(pad_slot_t *slot, uint64_t now) {
    wits_debug_pad pad = slot->latest;
    pad.buttons |= slot->pressed;
    slot->pressed = 0;
    uint64_t silence = now - slot->heard_at;
    if (!pad.entity || silence >= PAD_GONE_AFTER_MS) return (wits_debug_pad){0};
    return silence >= PAD_NEUTRAL_AFTER_MS ? (wits_debug_pad){.entity = pad.entity} : pad;
}
