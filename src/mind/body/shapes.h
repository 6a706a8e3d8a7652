// The blend shapes of a face, under their ARKit names. Left and right are the character's own.
#ifndef WITS_MIND_BODY_SHAPES_H
#define WITS_MIND_BODY_SHAPES_H

// The order is part of the API, and of recordings.
// clang-format off
#define FACE_SHAPES(X) \
    X(EYE_BLINK_LEFT, "eyeBlinkLeft") X(EYE_LOOK_DOWN_LEFT, "eyeLookDownLeft") \
    X(EYE_LOOK_IN_LEFT, "eyeLookInLeft") X(EYE_LOOK_OUT_LEFT, "eyeLookOutLeft") \
    X(EYE_LOOK_UP_LEFT, "eyeLookUpLeft") X(EYE_SQUINT_LEFT, "eyeSquintLeft") \
    X(EYE_WIDE_LEFT, "eyeWideLeft") X(EYE_BLINK_RIGHT, "eyeBlinkRight") \
    X(EYE_LOOK_DOWN_RIGHT, "eyeLookDownRight") X(EYE_LOOK_IN_RIGHT, "eyeLookInRight") \
    X(EYE_LOOK_OUT_RIGHT, "eyeLookOutRight") X(EYE_LOOK_UP_RIGHT, "eyeLookUpRight") \
    X(EYE_SQUINT_RIGHT, "eyeSquintRight") X(EYE_WIDE_RIGHT, "eyeWideRight") \
    X(JAW_FORWARD, "jawForward") X(JAW_LEFT, "jawLeft") \
    X(JAW_RIGHT, "jawRight") X(JAW_OPEN, "jawOpen") \
    X(MOUTH_CLOSE, "mouthClose") X(MOUTH_FUNNEL, "mouthFunnel") \
    X(MOUTH_PUCKER, "mouthPucker") X(MOUTH_LEFT, "mouthLeft") \
    X(MOUTH_RIGHT, "mouthRight") X(MOUTH_SMILE_LEFT, "mouthSmileLeft") \
    X(MOUTH_SMILE_RIGHT, "mouthSmileRight") X(MOUTH_FROWN_LEFT, "mouthFrownLeft") \
    X(MOUTH_FROWN_RIGHT, "mouthFrownRight") X(MOUTH_DIMPLE_LEFT, "mouthDimpleLeft") \
    X(MOUTH_DIMPLE_RIGHT, "mouthDimpleRight") X(MOUTH_STRETCH_LEFT, "mouthStretchLeft") \
    X(MOUTH_STRETCH_RIGHT, "mouthStretchRight") X(MOUTH_ROLL_LOWER, "mouthRollLower") \
    X(MOUTH_ROLL_UPPER, "mouthRollUpper") X(MOUTH_SHRUG_LOWER, "mouthShrugLower") \
    X(MOUTH_SHRUG_UPPER, "mouthShrugUpper") X(MOUTH_PRESS_LEFT, "mouthPressLeft") \
    X(MOUTH_PRESS_RIGHT, "mouthPressRight") X(MOUTH_LOWER_DOWN_LEFT, "mouthLowerDownLeft") \
    X(MOUTH_LOWER_DOWN_RIGHT, "mouthLowerDownRight") X(MOUTH_UPPER_UP_LEFT, "mouthUpperUpLeft") \
    X(MOUTH_UPPER_UP_RIGHT, "mouthUpperUpRight") X(BROW_DOWN_LEFT, "browDownLeft") \
    X(BROW_DOWN_RIGHT, "browDownRight") X(BROW_INNER_UP, "browInnerUp") \
    X(BROW_OUTER_UP_LEFT, "browOuterUpLeft") X(BROW_OUTER_UP_RIGHT, "browOuterUpRight") \
    X(CHEEK_PUFF, "cheekPuff") X(CHEEK_SQUINT_LEFT, "cheekSquintLeft") \
    X(CHEEK_SQUINT_RIGHT, "cheekSquintRight") X(NOSE_SNEER_LEFT, "noseSneerLeft") \
    X(NOSE_SNEER_RIGHT, "noseSneerRight") X(TONGUE_OUT, "tongueOut")
// clang-format on

#define AS_SHAPE(shape, name) shape,
typedef enum face_shape_t { FACE_SHAPES(AS_SHAPE) FACE_SHAPE_COUNT } face_shape_t;
#undef AS_SHAPE

#endif
