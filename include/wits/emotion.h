// Emotions and mood: telling agents what has happened, and reading what they feel. See docs/emotion.md.
#ifndef WITS_EMOTION_H
#define WITS_EMOTION_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t wits_emotion;
enum {
    WITS_EMOTION_ADMIRATION,
    WITS_EMOTION_ANGER,
    WITS_EMOTION_DISAPPOINTMENT,
    WITS_EMOTION_DISLIKING,
    WITS_EMOTION_DISTRESS,
    WITS_EMOTION_FEAR,
    WITS_EMOTION_FEARS_CONFIRMED,
    WITS_EMOTION_GLOATING,
    WITS_EMOTION_GRATIFICATION,
    WITS_EMOTION_GRATITUDE,
    WITS_EMOTION_HAPPY_FOR,
    WITS_EMOTION_HATE,
    WITS_EMOTION_HOPE,
    WITS_EMOTION_JOY,
    WITS_EMOTION_LIKING,
    WITS_EMOTION_LOVE,
    WITS_EMOTION_PITY,
    WITS_EMOTION_PRIDE,
    WITS_EMOTION_RELIEF,
    WITS_EMOTION_REMORSE,
    WITS_EMOTION_REPROACH,
    WITS_EMOTION_RESENTMENT,
    WITS_EMOTION_SATISFACTION,
    WITS_EMOTION_SHAME,
    WITS_EMOTION_COUNT
};

// Bit 2 is set for negative pleasure, bit 1 for negative arousal, and bit 0 for negative dominance.
typedef uint32_t wits_octant;
enum {
    WITS_OCTANT_EXUBERANT,
    WITS_OCTANT_DEPENDENT,
    WITS_OCTANT_RELAXED,
    WITS_OCTANT_DOCILE,
    WITS_OCTANT_HOSTILE,
    WITS_OCTANT_ANXIOUS,
    WITS_OCTANT_DISDAINFUL,
    WITS_OCTANT_BORED
};

// What an agent feels now.
typedef struct wits_affect {
    float feelings[WITS_EMOTION_COUNT]; // from 0 to 1, by wits_emotion
    float pleasure, arousal, dominance; // its mood, from -1 to 1
    wits_octant octant;
} wits_affect;

// Something that an agent believes has happened. Zero leaves a part out.
typedef struct wits_appraisal {
    uint32_t size;               // sizeof(wits_appraisal)
    uint32_t is_prospect;        // the next two count; otherwise it has simply happened
    float likelihood, earlier;   // from 0 to 1: how likely it is now, and was before
    float utility;               // from -1 to 1: how good it is for `affected`
    float praise;                // from -1 to 1: how well `other` has acted
    float appeal;                // from -1 to 1: how appealing `other` is
    uint32_t reserved;           // zero
    wits_entity affected, other; // zero is the agent itself
    const char *cause;           // for `why`; may be null. Each different text is kept, so use few.
} wits_appraisal;

// Each agent appraises it, by its own liking and temperament. If a number is out of range, or the program has no
// emotion, nothing is changed. An agent with a stale handle is skipped and WITS_ERROR_STALE returned.
WITS_API wits_status wits_appraise(wits_world *world, const wits_agent *agents, uint32_t count,
                                   const wits_appraisal *appraisal);

// Writes one for each agent, `stride` bytes apart. That of a stale handle is zeros, and WITS_ERROR_STALE is returned.
WITS_API wits_status wits_get_affects(wits_world *world, const wits_agent *agents, uint32_t count, wits_affect *affects,
                                      uint32_t stride);

// How much an agent likes another, from -1 to 1.
WITS_API wits_status wits_get_liking(wits_world *world, wits_agent agent, wits_entity other, float *liking);
WITS_API wits_status wits_set_liking(wits_world *world, wits_agent agent, wits_entity other, float liking);

#ifdef __cplusplus
}
#endif
#endif
