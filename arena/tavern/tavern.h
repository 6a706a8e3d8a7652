// The tavern's rules and state, which its files share.
#ifndef WITS_ARENA_TAVERN_H
#define WITS_ARENA_TAVERN_H

#include "games.h"
#include "wits/body.h"
#include "wits/emotion.h"

enum { MAX_GUESTS = 8, NAME_SIZE = 24, TITLE_SIZE = 64 };
enum { THIRST, HUNGER, LONELINESS, FATIGUE, NEEDS };
enum { BAR, STEWPOT, BENCH, DOOR, PLACES };
// Those up to GIVE take the whole body, so a guest does one of them at a time.
enum { GO, APPROACH, DRINK, EAT, DOZE, GIVE, SAY, ADDRESS, ASK_FOR_COIN, REFUSE, EMOTE, ANNOUNCE, VERBS };
enum { LISTENING, SPEAKING, PARTS };

#define REACH 1.6f // of a place
#define ROOM_RADIUS 100.0f
#define FULL_NEED 100.0f
// A liking from which the other counts as a friend.
#define FRIENDSHIP 0.5f
// The least change in a liking that is reported.
#define CHANGE_OF_HEART 0.1f

typedef struct tavern_rules_t {
    float growth[NEEDS]; // in a second
    wits_vec3 places[PLACES];
    wits_id evening, cast[MAX_GUESTS];
    uint32_t size;
} tavern_rules_t;

// What a guest is told.
typedef struct view_t {
    wits_vec3 position, facing, partner_at;
    float thirst, hunger, loneliness, fatigue;
    wits_entity speaker, partner;
} view_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

typedef struct guest_t {
    wits_agent agent;
    wits_ticket task, speech; // zero unless he is at it
    wits_entity object;       // of the task
    wits_entity addressee;
    wits_vec3 position, facing, goal;
    float needs[NEEDS];
    float task_left, speech_left; // in seconds
    uint32_t verb, is_blinking, is_asking;
    char name[NAME_SIZE];
} guest_t;

// What the guests' bodies did while they listened, or while they spoke.
typedef struct manners_t {
    uint32_t steps, steps_on_target, blinks;
} manners_t;

// The host block. A guest's entity is his index plus one.
typedef struct tavern_t {
    uint64_t steps;
    wits_duration time;
    wits_duration survey_at; // when to see how the latest event was taken; zero once that is done
    wits_agent evening;
    uint32_t size, is_over;
    uint32_t done[VERBS];
    uint32_t interruptions, gifts_to_friends, refusals_of_friends;
    uint32_t surveys, reactions, feelings_seen, moods_seen; // the last two have a bit for each
    float most_fear;
    manners_t manners[PARTS];
    float first_likings[MAX_GUESTS][MAX_GUESTS];
    char title[TITLE_SIZE];
    guest_t guests[MAX_GUESTS];
} tavern_t;

#pragma GCC diagnostic pop

static inline float clamp(float value, float least, float most) {
    return lesser(greater(value, least), most);
}

static inline wits_vec3 in_room(wits_vec3 place) {
    return (wits_vec3){clamp(place.x, -ROOM_RADIUS, ROOM_RADIUS), 0, clamp(place.z, -ROOM_RADIUS, ROOM_RADIUS)};
}

// Zero if the two are at one place.
static inline wits_vec3 direction_to(wits_vec3 from, wits_vec3 to) {
    float distance = distance_between(from, to);
    if (distance < 1e-3f) return (wits_vec3){0, 0, 0};
    return (wits_vec3){(to.x - from.x) / distance, 0, (to.z - from.z) / distance};
}

// Null if that is nobody's entity.
static inline guest_t *guest_of(tavern_t *tavern, wits_entity entity) {
    return entity - 1 < tavern->size ? &tavern->guests[entity - 1] : NULL;
}

// The first who is speaking, or zero.
static inline wits_entity speaker_of(const tavern_t *tavern) {
    for (uint32_t i = 0; i < tavern->size; i++) {
        if (tavern->guests[i].speech) return i + 1;
    }
    return 0;
}

void tavern_step(arena_t *arena, void *block);

// Zero in a scenario with no emotion.
float tavern_liking(const arena_t *arena, const guest_t *guest, wits_entity other);
// Notes what the guests feel and show after a step.
void tavern_observe(arena_t *arena, tavern_t *tavern);
void tavern_report(const arena_t *arena, const void *block, arena_report_t *report);

// The chronicle: a guest's deed, in two parts; a new event; how a guest has taken it; and who has come to like whom.
void tavern_tell_deed(const arena_t *arena, const tavern_t *tavern, const guest_t *guest, const char *verb,
                      const char *object);
void tavern_tell_line(const arena_t *arena, const tavern_t *tavern, const guest_t *guest, const char *words);
void tavern_tell_event(const arena_t *arena, const tavern_t *tavern);
void tavern_tell_reaction(const arena_t *arena, const guest_t *guest, const wits_affect *affect, const wits_body *body,
                          bool is_first);
void tavern_tell_likings(const arena_t *arena, const tavern_t *tavern);

// WITS_EMOTION_COUNT if none is strong enough to notice.
wits_emotion tavern_strongest(const wits_affect *affect);

#endif
