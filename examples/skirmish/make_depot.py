#!/usr/bin/env python3
"""Writes the skirmish's level: python3 make_depot.py > depot.obj

Metres, with y up. One half is described here, and the other is the same turned half a circle about the origin.
"""

UPPER = 4  # the height of the upper floor
SLAB = 0.5
solids = []  # each is a name, four bottom corners and four top ones


def solid(name, x, z, bottom, top):
    """`bottom` and `top` are each the heights at the two ends of the range `x`."""
    outline = [(0, z[0]), (0, z[1]), (1, z[1]), (1, z[0])]
    solids.append((name, [(x[end], heights[end], side) for heights in (bottom, top) for end, side in outline]))


def box(name, x, z, height, base=0):
    solid(name, x, z, (base, base), (base + height, base + height))


def upper_floor(name, x, z):
    box(name, x, z, SLAB, UPPER - SLAB)


def ramp(name, x, z, heights):
    solid(name, x, z, (-SLAB, -SLAB), heights)


def stairs(name, x, z, steps):
    tread = (x[1] - x[0]) / steps
    for step in range(steps):
        box(name, (x[0] + step * tread, x[0] + (step + 1) * tread), z, UPPER * (step + 1) / steps)


box("yard", (-39, 0), (-24, 24), SLAB, -SLAB)
box("fence", (-40, -39), (-25, 25), 7)
box("fence", (-39, 39), (-25, -24), 7)

# A base in the corner, with two ways out.
box("base", (-31, -30), (14, 20), 3)
box("base", (-35, -31), (14, 15), 3)

# Ramps up to a gallery along the fence, and a bridge from there to the deck in the middle.
ramp("ramp", (-25, -15), (-24, -19), (0, UPPER))
ramp("ramp", (15, 25), (-24, -19), (UPPER, 0))
upper_floor("gallery", (-15, 15), (-24, -18))
upper_floor("bridge", (-2.5, 2.5), (-18, -7))
upper_floor("deck", (-9, 0), (-7, 7))
stairs("stairs", (-17, -9), (2, 7), 16)
for x, z in (-9, -7), (-15, -19), (14, -19), (-0.5, -19):
    box("pillar", (x, x + 1), (z, z + 1), UPPER - SLAB)

# Cover, upstairs and down. All of it is taller than a soldier's eyes.
box("screen", (-9, -8.5), (-5, -1), 2, UPPER)
box("screen", (-10, -6), (-18.5, -18), 2, UPPER)
box("screen", (6, 10), (-18.5, -18), 2, UPPER)
box("screen", (-1.5, 0), (-1.5, 1.5), 2, UPPER)
box("core", (-3, 0), (-3, 3), UPPER - SLAB)
box("container", (-24, -21), (-12, -3), 3)
box("container", (-33, -25), (3, 6), 3)
box("container", (-24, -21), (9, 16), 3)
box("container", (-14, -7), (-13, -10.5), 3)
for x, z in (-32, -6), (-16, -4), (-33, -17), (-14, 12), (-7, 11), (-19, -15), (-6, 20):
    box("crate", (x, x + 2), (z, z + 2), 2)

# Counter-clockwise from outside: the top, the bottom and the four sides.
FACES = [(4, 5, 6, 7), (3, 2, 1, 0), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]

print("# The skirmish's level, written by make_depot.py.")
for name, corners in solids:
    for turn in 1, -1:
        print("g", name)
        for x, y, z in corners:
            print(f"v {x * turn + 0:g} {y:g} {z * turn + 0:g}")
        for face in FACES:
            print("f", *(corner - len(corners) for corner in face))
