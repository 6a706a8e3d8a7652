// The face: the blend shapes of each display, mixed, with the mood under them and the eyes on top.
#include "mind/body/body.h"
#include "mind/body/shapes.h"

_Static_assert((int)FACE_SHAPE_COUNT == (int)WITS_FACE_SHAPES, "the API counts the shapes");

#define AS_NAME(shape, name) name,
static const char *const names[] = {FACE_SHAPES(AS_NAME)};

const char *wits_face_shape_name(uint32_t index) {
    return index < COUNT_OF(names) ? names[index] : NULL;
}

#define BOTH(shape, weight) [shape##_LEFT] = (weight), [shape##_RIGHT] = (weight)

// Each at its fullest, in hundredths.
static const uint8_t faces[DISPLAY_COUNT][FACE_SHAPE_COUNT] = {
    [SHOWS_JOY] = {BOTH(MOUTH_SMILE, 95), BOTH(CHEEK_SQUINT, 70), BOTH(EYE_SQUINT, 30), BOTH(BROW_OUTER_UP, 15),
                   BOTH(MOUTH_UPPER_UP, 20), [JAW_OPEN] = 20},
    [SHOWS_WARMTH] = {BOTH(MOUTH_SMILE, 60), BOTH(CHEEK_SQUINT, 35), BOTH(EYE_BLINK, 12), [BROW_INNER_UP] = 30},
    [SHOWS_PRIDE] = {BOTH(MOUTH_SMILE, 45), BOTH(MOUTH_PRESS, 30), BOTH(EYE_BLINK, 15), BOTH(BROW_OUTER_UP, 30)},
    [SHOWS_SADNESS] = {BOTH(MOUTH_FROWN, 85), BOTH(BROW_DOWN, 20),
                       BOTH(EYE_BLINK, 30), [BROW_INNER_UP] = 90, [MOUTH_SHRUG_LOWER] = 45},
    [SHOWS_SHAME] = {BOTH(MOUTH_PRESS, 60), BOTH(MOUTH_FROWN, 35),
                     BOTH(EYE_BLINK, 40), [BROW_INNER_UP] = 50, [MOUTH_ROLL_LOWER] = 35},
    [SHOWS_FEAR] = {BOTH(EYE_WIDE, 90), BOTH(MOUTH_STRETCH, 80), BOTH(BROW_OUTER_UP, 35), BOTH(BROW_DOWN, 15),
                    BOTH(MOUTH_LOWER_DOWN, 30), BOTH(MOUTH_FROWN, 25), [BROW_INNER_UP] = 100, [JAW_OPEN] = 30},
    [SHOWS_SURPRISE] = {BOTH(EYE_WIDE, 80),
                        BOTH(BROW_OUTER_UP, 95), [BROW_INNER_UP] = 80, [JAW_OPEN] = 55, [MOUTH_FUNNEL] = 35},
    [SHOWS_ANGER] = {BOTH(BROW_DOWN, 100), BOTH(EYE_SQUINT, 50), BOTH(EYE_WIDE, 15), BOTH(MOUTH_PRESS, 70),
                     BOTH(NOSE_SNEER, 30), BOTH(MOUTH_FROWN, 35), [JAW_FORWARD] = 30},
    [SHOWS_DISGUST] = {BOTH(NOSE_SNEER, 90), BOTH(MOUTH_UPPER_UP, 70), BOTH(BROW_DOWN, 50), BOTH(EYE_SQUINT, 60),
                       BOTH(MOUTH_FROWN, 50), [MOUTH_SHRUG_UPPER] = 30},
    [SHOWS_CONTEMPT] = {BOTH(EYE_BLINK, 25), [MOUTH_DIMPLE_LEFT] = 70, [MOUTH_SMILE_LEFT] = 55, [MOUTH_LEFT] = 25,
                        [MOUTH_FROWN_RIGHT] = 20, [BROW_OUTER_UP_LEFT] = 55, [BROW_DOWN_RIGHT] = 35},
};

static void add_to_both(float *face, face_shape_t left, face_shape_t right, float weight) {
    face[left] += MAX(weight, 0.0f);
    face[right] += MAX(weight, 0.0f);
}

// A mood is faint, and shows only as far as no emotion does.
static void add_mood(float *face, const demeanor_t *mood, float room) {
    float gloom = MAX(-mood->pleasure, 0.0f) * room;
    add_to_both(face, MOUTH_SMILE_LEFT, MOUTH_SMILE_RIGHT, 0.4f * mood->pleasure * room);
    add_to_both(face, MOUTH_FROWN_LEFT, MOUTH_FROWN_RIGHT, 0.4f * gloom);
    add_to_both(face, BROW_DOWN_LEFT, BROW_DOWN_RIGHT, 0.7f * gloom * mood->dominance);
    face[BROW_INNER_UP] += 0.7f * gloom * MAX(-mood->dominance, 0.0f);
    add_to_both(face, EYE_WIDE_LEFT, EYE_WIDE_RIGHT, 0.3f * mood->arousal * room);
    add_to_both(face, EYE_BLINK_LEFT, EYE_BLINK_RIGHT, -0.35f * mood->arousal * room);
}

// A weight of 1 is 40 degrees to the side, or 30 up or down.
static void add_eyes(float *face, const wits_body *body) {
    float left = body->eye_yaw / (40 * DEGREE), up = body->eye_pitch / (30 * DEGREE);
    add_to_both(face, EYE_LOOK_OUT_LEFT, EYE_LOOK_IN_RIGHT, left);
    add_to_both(face, EYE_LOOK_IN_LEFT, EYE_LOOK_OUT_RIGHT, -left);
    add_to_both(face, EYE_LOOK_UP_LEFT, EYE_LOOK_UP_RIGHT, up);
    add_to_both(face, EYE_LOOK_DOWN_LEFT, EYE_LOOK_DOWN_RIGHT, -up);
    float droop = MIN(face[EYE_BLINK_LEFT], 0.45f);
    face[EYE_BLINK_LEFT] = face[EYE_BLINK_RIGHT] = droop + (1 - droop) * body->blink;
    face[EYE_WIDE_LEFT] = face[EYE_WIDE_RIGHT] = face[EYE_WIDE_LEFT] * (1 - body->blink);
}

void wits_show_face(const bearing_t *bearing, wits_body *body) {
    const float *shows = bearing->demeanor.displays;
    // Squares let the strongest display lead, where a plain sum would make a mush of several.
    float strongest = 0, sum = 0, *face = body->face;
    for (uint32_t i = 0; i < DISPLAY_COUNT; i++) {
        strongest = MAX(strongest, shows[i]);
        sum += shows[i] * shows[i];
    }
    memset(body->face, 0, sizeof body->face);
    for (uint32_t i = 0; i < DISPLAY_COUNT && sum > 0; i++) {
        float weight = shows[i] * shows[i] / sum * strongest / 100;
        for (uint32_t shape = 0; weight > 0 && shape < FACE_SHAPE_COUNT; shape++)
            face[shape] += weight * (float)faces[i][shape];
    }
    add_mood(face, &bearing->demeanor, 1 - strongest);
    add_eyes(face, body);
    for (uint32_t shape = 0; shape < FACE_SHAPE_COUNT; shape++) face[shape] = MIN(face[shape], 1.0f);
    body->eyelids = (1 - face[EYE_BLINK_LEFT]) * (1 + 0.5f * face[EYE_WIDE_LEFT] - 0.35f * face[EYE_SQUINT_LEFT]);
}
