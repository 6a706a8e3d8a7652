// A simple face, drawn from blend shapes and the angles of head and eyes. It faces us, so its left is on our right.

/** @import { Demeanor, Gaze } from '../recording/body.js' */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {(shape: string) => number} Weights */

// The face keeps its colors in either theme. The head is about 120 by 150 units, around its middle.
const [SKIN, SHADE, LINE, HAIR, MOUTH, IRIS] = ['#f3cfa8', '#d9a97e', '#4a2f24', '#5b3d2e', '#6e2428', '#3f6f8f'];
const SIDES = /** @type {const} */ ([
  ['Left', 1],
  ['Right', -1],
]);

/** @param {number} degrees */
const sine = (degrees) => Math.sin((degrees * Math.PI) / 180);

/** @param {Pen} pen @param {string} color @param {number} x @param {number} y @param {number} across */
function oval(pen, color, x, y, across, down = across) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  pen.fill();
}

/** @param {Pen} pen @param {string | Path2D} path @param {number} width */
function line(pen, path, width, color = LINE, strength = 1) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, globalAlpha: Math.min(strength, 1) });
  pen.stroke(new Path2D(path));
  pen.globalAlpha = 1;
}

/** Like the next two, it draws a left side, which a mirror makes a right. @param {Pen} pen @param {Weights} own */
function drawBrow(pen, own) {
  const [down, innerUp, outerUp] = [own('browDown'), own('browInnerUp'), own('browOuterUp')];
  const [inner, outer] = [-27 - 14 * innerUp + 13 * down, -27 - 11 * outerUp + 3 * innerUp - 2 * down];
  const arch = (inner + outer) / 2 - 6 - 6 * outerUp + 9 * innerUp + 5 * down;
  line(pen, `M${10 - 4 * down} ${inner} Q25 ${arch} 40 ${outer}`, 4.5, HAIR);
  line(pen, 'M2.5 -30 L2 -20', 1.2, SHADE, down);
  line(pen, 'M0 -50 Q10 -50 20 -46', 1.2, SHADE, innerUp);
}

/** @param {Pen} pen @param {Weights} own @param {Gaze} gaze @param {number} side */
function drawEye(pen, own, { blink, eyes }, side) {
  const shut = own('eyeBlink') + (1 - own('eyeBlink')) * blink;
  const lower = 12 + 7 * own('eyeWide') - 9 * own('eyeSquint') - 7 * own('cheekSquint');
  const open = -15 - 11 * own('eyeWide') + 6 * own('browDown');
  const lid = `M11 -9 Q24 ${-9 + open + (lower - open) * shut} 37 -9`;
  const outline = new Path2D(`${lid} Q24 ${-9 + lower} 11 -9`);
  pen.save();
  pen.clip(outline);
  oval(pen, '#fff', 24, -9, 20);
  const [x, y] = [24 + side * 12 * sine(eyes.yaw), -10 - 10 * sine(eyes.pitch)];
  oval(pen, IRIS, x, y, 5.8);
  oval(pen, '#15151c', x, y, 2.9);
  pen.restore();
  line(pen, outline, 0.8);
  line(pen, lid, 2);
}

/** The nose, and the fold beside it. @param {Pen} pen @param {Weights} own */
function drawCheek(pen, own) {
  const [sneer, raised] = [own('noseSneer'), own('cheekSquint')];
  oval(pen, `rgb(235 110 100 / ${0.35 * raised})`, 35, 12, 11, 8);
  line(pen, `M0 18 Q${9 + 3 * sneer} ${18 - 3 * sneer} ${8 + 2 * sneer} ${12 - 5 * sneer}`, 2, SHADE);
  line(pen, 'M1 -4 L7 -7 M1 1 L8 -2', 1.4, SHADE, 1.3 * sneer);
  line(pen, `M14 ${13 - 4 * sneer} Q${24 + 8 * raised} 18 ${26 + 9 * raised} 32`, 1.6, SHADE, sneer + raised);
}

/** @param {Pen} pen @param {Weights} weight @param {number} speech How far it opens the mouth. */
function drawMouth(pen, weight, speech) {
  /** @param {string} shape */
  const both = (shape) => (weight(`${shape}Left`) + weight(`${shape}Right`)) / 2;
  const [left, right] = SIDES.map(([name, side]) => {
    const [smile, frown, stretch] = ['Smile', 'Frown', 'Stretch'].map((shape) => weight(`mouth${shape}${name}`));
    const reach = 18 + 11 * smile + 9 * stretch + 3 * weight(`mouthDimple${name}`) - 18 * weight('mouthFunnel');
    return `${side * reach + 10 * weight('mouthLeft')} ${39 - 12 * smile + 11 * frown + 4 * stretch}`;
  });
  const middle = 39 + 5 * both('mouthSmile') - 6 * both('mouthFrown') - 4 * weight('mouthShrugLower');
  const top = middle - 13 * both('mouthUpperUp') - 10 * weight('jawOpen') - 2 * speech;
  const bottom = middle + 40 * weight('jawOpen') + 12 * both('mouthLowerDown') + 12 * both('mouthSmile') ** 3;
  const upperLip = `M${right} C-11 ${top} 11 ${top} ${left}`;
  const lips = new Path2D(`${upperLip} C13 ${bottom + 12 * speech} -13 ${bottom + 12 * speech} ${right}`);
  pen.save();
  pen.clip(lips);
  oval(pen, MOUTH, 0, 42, 45);
  line(pen, upperLip, 9, '#fff');
  pen.restore();
  line(pen, lips, 2.2 + both('mouthPress'), MOUTH);
}

/**
 * The shoulders rise with tension, sink in a slump, and spread as it opens.
 * @param {Pen} pen
 * @param {Demeanor} demeanor
 * @param {string} color
 */
function drawShoulders(pen, { posture: { openness, tension, upright } }, color) {
  const [reach, top] = [72 + 16 * openness, 94 - 14 * tension - 8 * upright];
  pen.fillStyle = SHADE;
  pen.fillRect(-17, 50, 34, 50);
  pen.fillStyle = color;
  const left = `Q0 100 20 84 L${reach - 18} ${top} Q${reach} ${top + 4} ${reach} 140`;
  pen.fill(new Path2D(`M${-reach} 140 Q${-reach} ${top + 4} ${18 - reach} ${top} L-20 84 ${left}`));
}

/**
 * It fills 180 by 210 pixels.
 * @param {Pen} pen
 * @param {Gaze} gaze
 * @param {Demeanor} demeanor
 * @param {string} color Of its clothes.
 * @param {number} seconds Of game time. Lip sync is the game's, so speech is only hinted at.
 */
export function drawFace(pen, gaze, demeanor, color, seconds) {
  const { face, posture, voice } = demeanor;
  /** @type {Weights} */
  const weight = (shape) => face.get(shape) ?? 0;
  const [turn, nod] = [sine(gaze.head.yaw), sine(gaze.head.pitch)];
  pen.translate(90, 94);
  pen.scale(1 + 0.06 * posture.lean, 1 + 0.06 * posture.lean);
  drawShoulders(pen, demeanor, color);
  pen.translate(4 * turn, -6 * posture.upright);
  for (const [, side] of SIDES) oval(pen, SHADE, side * 58 * (1 - 0.15 * turn * side), -2, 8, 13);
  oval(pen, HAIR, -3 * turn, -18, 62, 62);
  oval(pen, SKIN, 2 * turn, 4 - 8 * nod + 3 * weight('jawOpen'), 57, 68 + 3 * weight('jawOpen'));
  pen.translate(24 * turn, -30 * nod);
  pen.scale(1 - 0.3 * turn * turn, 1);
  for (const [name, side] of SIDES) {
    /** @type {Weights} */
    const own = (shape) => face.get(shape + name) ?? weight(shape);
    pen.save();
    pen.scale(side, 1);
    drawCheek(pen, own);
    drawEye(pen, own, gaze, side);
    drawBrow(pen, own);
    pen.restore();
  }
  const speech = gaze.attention === 'speaking' ? Math.abs(Math.sin(12 * seconds)) * voice.volume : 0;
  drawMouth(pen, weight, speech);
}
