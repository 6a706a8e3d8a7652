// From feelings to what shows of them: the displays, and the posture, gestures and voice that go with those.
#include "mind/body/body.h"
#include "mind/emotion/affect.h"

// In seconds. An expression comes faster than it goes.
#define ONSET_LAG 0.12f
#define FADING_LAG 0.4f

// A compound emotion comes beside its parts, so it takes back what they would show in its place.
static const float displays_of[WITS_EMOTION_COUNT][DISPLAY_COUNT] = {
    [WITS_EMOTION_ADMIRATION] = {[SHOWS_WARMTH] = 0.7f, [SHOWS_SURPRISE] = 0.35f},
    [WITS_EMOTION_ANGER] = {[SHOWS_ANGER] = 1.2f, [SHOWS_SADNESS] = -0.8f, [SHOWS_CONTEMPT] = -0.6f},
    [WITS_EMOTION_DISAPPOINTMENT] = {[SHOWS_SADNESS] = 0.8f},
    [WITS_EMOTION_DISLIKING] = {[SHOWS_DISGUST] = 1},
    [WITS_EMOTION_DISTRESS] = {[SHOWS_SADNESS] = 1},
    [WITS_EMOTION_FEAR] = {[SHOWS_FEAR] = 1.2f},
    [WITS_EMOTION_FEARS_CONFIRMED] = {[SHOWS_FEAR] = 0.6f, [SHOWS_SADNESS] = 0.3f},
    [WITS_EMOTION_GLOATING] = {[SHOWS_CONTEMPT] = 1, [SHOWS_JOY] = 0.4f},
    [WITS_EMOTION_GRATIFICATION] = {[SHOWS_PRIDE] = 0.6f, [SHOWS_JOY] = 0.2f},
    [WITS_EMOTION_GRATITUDE] = {[SHOWS_WARMTH] = 1},
    [WITS_EMOTION_HAPPY_FOR] = {[SHOWS_JOY] = 0.6f, [SHOWS_WARMTH] = 0.6f},
    [WITS_EMOTION_HATE] = {[SHOWS_ANGER] = 1, [SHOWS_CONTEMPT] = -0.4f},
    [WITS_EMOTION_HOPE] = {[SHOWS_WARMTH] = 0.5f, [SHOWS_SURPRISE] = 0.3f},
    [WITS_EMOTION_JOY] = {[SHOWS_JOY] = 1},
    [WITS_EMOTION_LIKING] = {[SHOWS_WARMTH] = 0.8f},
    [WITS_EMOTION_LOVE] = {[SHOWS_WARMTH] = 1.2f},
    [WITS_EMOTION_PITY] = {[SHOWS_SADNESS] = 0.7f, [SHOWS_WARMTH] = 0.2f},
    [WITS_EMOTION_PRIDE] = {[SHOWS_PRIDE] = 1},
    [WITS_EMOTION_RELIEF] = {[SHOWS_WARMTH] = 0.6f, [SHOWS_FEAR] = -1},
    [WITS_EMOTION_REMORSE] = {[SHOWS_SHAME] = 0.8f},
    [WITS_EMOTION_REPROACH] = {[SHOWS_CONTEMPT] = 0.7f, [SHOWS_ANGER] = 0.3f},
    [WITS_EMOTION_RESENTMENT] = {[SHOWS_ANGER] = 0.5f, [SHOWS_SADNESS] = 0.3f},
    [WITS_EMOTION_SATISFACTION] = {[SHOWS_JOY] = 0.3f, [SHOWS_PRIDE] = 0.5f},
    [WITS_EMOTION_SHAME] = {[SHOWS_SHAME] = 1},
};

static demeanor_t demeanor_for(const wits_affect *affect, float surprise, float expressiveness) {
    demeanor_t goal = {CLAMP(affect->pleasure * expressiveness, -1.0f, 1.0f),
                       CLAMP(affect->arousal * expressiveness, -1.0f, 1.0f),
                       CLAMP(affect->dominance * expressiveness, -1.0f, 1.0f),
                       {[SHOWS_SURPRISE] = surprise}};
    for (uint32_t emotion = 0; emotion < WITS_EMOTION_COUNT; emotion++) {
        for (uint32_t i = 0; affect->feelings[emotion] > 0 && i < DISPLAY_COUNT; i++)
            goal.displays[i] += affect->feelings[emotion] * displays_of[emotion][i];
    }
    // Most appraisals are mild, and must still be seen: an intensity of a quarter shows by half.
    for (uint32_t i = 0; i < DISPLAY_COUNT; i++)
        goal.displays[i] = goal.displays[i] > 0 ? 1 - wits_exp(-2.8f * expressiveness * goal.displays[i]) : 0;
    return goal;
}

void wits_move_demeanor(bearing_t *bearing, think_t *think, const focus_t *focus, const moment_t *moment) {
    wits_affect affect;
    wits_affect_at(think->state, think->block, think->lane, &affect);
    demeanor_t goal = demeanor_for(&affect, focus->surprise, moment->manner.expressiveness), *own = &bearing->demeanor;
    float onset = share_of_way(moment, ONSET_LAG), fading = share_of_way(moment, FADING_LAG);
    own->pleasure = eased(own->pleasure, goal.pleasure, fading);
    own->arousal = eased(own->arousal, goal.arousal, fading);
    own->dominance = eased(own->dominance, goal.dominance, fading);
    for (uint32_t i = 0; i < DISPLAY_COUNT; i++)
        own->displays[i] =
            eased(own->displays[i], goal.displays[i], goal.displays[i] > own->displays[i] ? onset : fading);
    bearing->tempo = CLAMP(moment->manner.tempo, 0.1f, 10.0f);
}

typedef enum trait_t { LEAN, UPRIGHT, OPENNESS, TENSION, SIZE, TEMPO, RATE, PITCH, VOLUME, TRAIT_COUNT } trait_t;

// What each adds at its fullest, in hundredths.
// clang-format off
static const float of_mood[3][TRAIT_COUNT] = {
    //                  lean upright open tension size tempo rate pitch volume
    /* pleasure */     { 25,   20,    35,  -30,    15,    5,    0,    3,    0},
    /* arousal */      { 10,   20,     0,   60,    30,   35,   20,   12,   20},
    /* dominance */    { 20,   50,    45,  -10,    30,    0,    0,   -8,   20},
};
static const float of_display[DISPLAY_COUNT][TRAIT_COUNT] = {
    [SHOWS_JOY] =      { 15,   35,    55,  -10,    45,   25,   12,   15,   20},
    [SHOWS_WARMTH] =   { 45,    5,    35,  -30,     5,  -10,   -5,    3,  -10},
    [SHOWS_PRIDE] =    {-10,   80,    60,    0,    30,  -10,   -5,   -3,   20},
    [SHOWS_SADNESS] =  {  0,  -75,   -35,  -35,   -50,  -40,  -25,  -10,  -35},
    [SHOWS_SHAME] =    {-30,  -65,   -65,   20,   -55,  -20,  -12,   -4,  -40},
    [SHOWS_FEAR] =     {-75,  -30,   -70,   80,   -25,   45,   28,   25,    5},
    [SHOWS_SURPRISE] = {-35,   35,    20,   45,    20,   20,    5,   20,   10},
    [SHOWS_ANGER] =    { 65,   35,    20,   80,    55,   40,   15,    6,   55},
    [SHOWS_DISGUST] =  {-60,   10,   -35,   35,   -10,  -10,  -15,   -8,   -5},
    [SHOWS_CONTEMPT] = {-30,   45,   -10,  -10,   -15,  -20,  -12,   -6,    0},
};
// clang-format on

static float trait_of(const demeanor_t *demeanor, trait_t trait, float limit) {
    float sum = demeanor->pleasure * of_mood[0][trait] + demeanor->arousal * of_mood[1][trait] +
                demeanor->dominance * of_mood[2][trait];
    for (uint32_t i = 0; i < DISPLAY_COUNT; i++) sum += demeanor->displays[i] * of_display[i][trait];
    return CLAMP(sum / 100, -limit, limit);
}

void wits_show_demeanor(const bearing_t *bearing, wits_body *body) {
    const demeanor_t *demeanor = &bearing->demeanor;
    body->lean = trait_of(demeanor, LEAN, 1);
    body->upright = trait_of(demeanor, UPRIGHT, 1);
    body->openness = trait_of(demeanor, OPENNESS, 1);
    body->tension = trait_of(demeanor, TENSION, 1);
    body->gesture_size = 1 + trait_of(demeanor, SIZE, 0.8f);
    body->gesture_tempo = (1 + trait_of(demeanor, TEMPO, 0.6f)) * bearing->tempo;
    body->voice_rate = (1 + trait_of(demeanor, RATE, 0.4f)) * bearing->tempo;
    body->voice_pitch = 1 + trait_of(demeanor, PITCH, 0.3f);
    body->voice_volume = 1 + trait_of(demeanor, VOLUME, 0.7f);
}
