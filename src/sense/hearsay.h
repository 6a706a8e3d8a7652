// Hearsay: what one agent has seen, as it is told to another, who comes to know it without seeing it.
#ifndef WITS_SENSE_HEARSAY_H
#define WITS_SENSE_HEARSAY_H

#include "sense/props.h"

// Up to `faction`, the arguments of a message, word for word.
typedef struct sighting_t {
    wits_entity entity;
    wits_duration seen_at;
    uint64_t kind;
    wits_vec3 position, velocity;
    uint32_t faction;
    const uint32_t *shown; // as wits_tell_shown gives them; null if they are not told
} sighting_t;

enum { SIGHTING_WORDS = offsetof(sighting_t, faction) / 4 + 1 };

// Whether the agent's own eyes have had this hostile thing after that time. Hearsay never counts, so nothing echoes.
bool wits_has_seen_enemy(const beliefs_t *beliefs, const prop_t *prop, wits_duration after);
// Where the agent last saw it.
sighting_t wits_sighting_of(const prop_t *prop);
// What the agent believes of it, from whatever source.
sighting_t wits_rumor_of(const prop_t *prop);
// What the agent believes of all the facts that senses show, in `perception->shown_words` words.
void wits_tell_shown(const perception_t *perception, const prop_t *prop, uint32_t *words);
// The prop that has taken it in. Null if the agent knows better, has no room for it, or is the thing itself.
prop_t *wits_hear_of(beliefs_t *beliefs, const sighting_t *sighting);

#endif
