// Names inside a text, as in "{who} waits", which an editor renames with the rest.
#ifndef WITS_LANG_TEXT_SLOTS_H
#define WITS_LANG_TEXT_SLOTS_H

#include "lang/listener.h"

// `name` is a copy of what stands at `offset` in the text that was read from `text`.
static inline void note_slot(const reporter_t *reporter, const char *name, span_t text, size_t offset) {
    if (!reporter->listener || !*name) return;
    const char *source = text.file->text;
    uint32_t at = text.at + (uint32_t)strcspn(source + text.at, "\"") + 1;
    while (offset--) at += source[at] == '\\' ? 2 : 1;
    note_place(reporter, name, (span_t){text.file, at, (uint32_t)strlen(name)});
}

#endif
