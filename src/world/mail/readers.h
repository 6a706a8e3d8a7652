// Which statements of the tree that is being built take letters from its one mailbox (subscribe.c).
#ifndef WITS_WORLD_MAIL_READERS_H
#define WITS_WORLD_MAIL_READERS_H

#include "world/mail/mail.h"

// Readers are numbered as they are built, so a statement's own lie between the counts before and after it.
typedef struct letter_readers_t {
    uint32_t first, end;
} letter_readers_t;

uint32_t wits_count_readers(const builder_t *builder);
// As wits_keep_letters, for a reader that also drops the letters that it has no use for.
void wits_sift_letters(builder_t *builder, const message_t *message, span_t span);
bool wits_is_read_by(const builder_t *builder, letter_readers_t readers, const message_t *message);
// The readers from `first` on run beside those in `earlier`, and are added to them. Warns if one would rob another.
void wits_doubt_readers(builder_t *builder, map_t *earlier, uint32_t first);

#endif
