// The map: the ground, the layers over it, and the pointer and keys that move about it.
import { box, button, changes, clamp, clear, make, measure, onDrag } from '../dom.js';
import { hud } from '../play/hud.js';
import { knowledgeAt } from '../play/knowledge.js';
import { KIND } from '../recording/program.js';
import { Camera } from './camera.js';
import { postsAt } from './command.js';
import { drawGround } from './ground.js';
import { LAYERS } from './layers.js';
import { CROWD, labeller } from './pen.js';
import { Plan } from './plan.js';
import { switchboard } from './switches.js';

/** @import { Part, View } from '../view.js' */
/** @import { Marker, Scene } from './pen.js' */

// In pixels.
const REACH = 14;
const LEAST_DRAG = 4;
const OVERHANG = 40;
// From top to bottom, as a person begins to play.
const METRES_PLAYED = 48;

/**
 * Those that the search leaves out, or that are on another floor, are faint.
 * A player is shown those of other sides only as his own side believes them to be.
 * @param {View} view
 * @param {Plan} plan
 * @param {Camera} camera
 * @param {number} floor
 */
function markersInSight(view, plan, camera, floor) {
  const { step, theme, player } = view;
  const knowledge = player && view.agent && knowledgeAt(view.agent, step);
  const { width, height } = camera.size;
  const found = view.search && !player ? new Set(view.listed) : undefined;
  const mindless = new Set(
    step.program.names.filter(({ kind, root }) => kind === KIND.character && root < 0).map(({ name }) => name),
  );
  const { faction } = step.program;
  const posts = plan.columns ? undefined : postsAt(view);
  /** @type {Marker[]} */
  const markers = [];
  view.recording.agents.forEach((agent, place) => {
    if (!agent.isPresent(step)) return;
    const post = posts?.get(agent);
    const isStranger = knowledge?.isStranger(agent);
    const belief = isStranger ? knowledge?.beliefs.get(agent.entity) : undefined;
    if (player && (post || (isStranger && !belief))) return;
    const isGuessed = belief !== undefined && !belief.is.visible;
    const position = isGuessed ? belief.position : (post ?? (player ? player.placeOf(agent) : agent.positionAt(step)));
    const point = position ? plan.flatten(position) : plan.columns && plan.seat(place);
    if (!point) return;
    const at = camera.toScreen(point);
    if (at[0] < -OVERHANG || at[1] < -OVERHANG || at[0] > width + OVERHANG || at[1] > height + OVERHANG) return;
    const faint = isGuessed || (floor >= 0 && plan.floorAt(point[2]) !== floor) || found?.has(agent) === false;
    const character = agent.characterAt(step)?.name ?? agent.character;
    markers.push({
      agent,
      at,
      color: theme.character(
        belief?.is.friendly && view.agent ? view.agent.character : character,
        faction?.type.members?.[Number(agent.valueAt(faction, step))],
      ),
      faint,
      isMindless: mindless.has(character),
      isBodiless: post !== undefined,
    });
  });
  return markers;
}

/**
 * @param {HTMLElement} canvas
 * @param {View} view
 * @param {Camera} camera
 * @param {{ onClick: (x: number, y: number) => void, onPan: () => void }} handlers
 */
function listenToPointer(canvas, view, camera, { onClick, onPan }) {
  let last = [0, 0];
  let dragged = 0;
  onDrag(canvas, ({ type, clientX, clientY }) => {
    if (view.player) return;
    const [right, down] = type === 'pointerdown' ? [0, 0] : [clientX - last[0], clientY - last[1]];
    last = [clientX, clientY];
    dragged = type === 'pointerdown' ? 0 : dragged + Math.hypot(right, down);
    if (dragged < LEAST_DRAG) return;
    camera.pan(right, down);
    onPan();
  });
  canvas.onclick = ({ offsetX, offsetY }) => !view.player && dragged < LEAST_DRAG && onClick(offsetX, offsetY);
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 500), event.offsetX, event.offsetY);
      view.set();
    },
    { passive: false },
  );
}

/** @param {View} view @returns {Part} */
export function map(view) {
  // The ground has a canvas of its own, which is drawn only when it changes or the camera moves.
  const [ground, over] = [make('canvas'), make('canvas', { ariaLabel: 'The level from above' })];
  const stage = box('stage', ground, over);
  const camera = new Camera(measure(stage, () => view.set()));
  let plan = new Plan(view.recording);
  let floor = -1;
  let chasing = false;
  /** As it was last drawn. @type {Scene | undefined} */
  let scene;

  /** @param {() => unknown} change */
  const act = (change) => () => {
    change();
    view.set();
  };
  const fit = act(() => (camera.moved = chasing = false));
  const toggleChase = act(() => (chasing = !chasing));
  const chase = button('Follow', 'Keep the selected agent in the middle (C)', toggleChase);
  const floors = make('select', { ariaLabel: 'Floor' });
  floors.onchange = act(() => (floor = floors.selectedIndex - 1));
  const enlarge = button('⤢', 'A larger or smaller map (M)', act(toggleSize));
  function toggleSize() {
    enlarge.ariaPressed = String(element.classList.toggle('large'));
  }
  const board = switchboard(view, {
    agents: [chase, button('Fit', 'Show the whole level (0)', fit), enlarge],
    navmesh: [floors],
  });
  const controls = LAYERS.flatMap((layer) => layer.controls?.(view, () => board.shown().includes(layer)) ?? []);
  if (view.game) controls.push(hud(view, view.game, stage));
  stage.append(...controls.map((part) => part.element));
  const element = box('map card', ...board.rows, stage);

  /** Tells each layer that is on of the pointer. @param {number[] | undefined} at @param {boolean} isClick */
  const point = (at, isClick) => board.shown().forEach((layer) => scene && layer.point?.(scene, at, isClick));
  listenToPointer(over, view, camera, {
    onPan: act(() => (chasing = false)),
    onClick(x, y) {
      /** @param {Marker} marker */
      const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
      const near = scene?.markers.filter((marker) => distance(marker) < REACH) ?? [];
      const [nearest] = near.sort((a, b) => distance(a) - distance(b));
      if (nearest && nearest.agent !== view.agent) view.set({ agent: nearest.agent });
      else point([x, y], true);
    },
  });
  over.onpointermove = ({ offsetX, offsetY }) => {
    point([offsetX, offsetY], false);
    view.set({ pointer: [...camera.toPlan(offsetX, offsetY), plan.floors.at(floor) ?? 0] });
  };
  over.onpointerleave = () => {
    point(undefined, false);
    view.set({ pointer: undefined });
  };

  const [planChanged, groundChanged] = [changes(), changes()];
  function replan() {
    plan = new Plan(view.recording);
    floor = Math.min(floor, plan.floors.length - 1);
    floors.hidden = plan.floors.length < 2;
    floors.replaceChildren(
      make('option', {}, 'All floors'),
      ...plan.floors.map((height) => make('option', {}, `Floor at ${height} m`)),
    );
  }
  let wasPlayed = false;
  function followPlayer() {
    const position = view.agent && view.player?.placeOf(view.agent);
    // The map grows as play begins, so its own height is not known yet.
    if (!wasPlayed) camera.scale = innerHeight / METRES_PLAYED;
    if (!position) return;
    const [x, y, height] = plan.flatten(position);
    [camera.x, camera.y] = [x, y];
    if (plan.floors.length > 1) floor = plan.floorAt(height);
  }
  function aim() {
    if (view.player) followPlayer();
    else if (wasPlayed) [floor, camera.moved] = [-1, false];
    wasPlayed = view.player !== undefined;
    if (wasPlayed) return;
    const position = chasing && view.agent && (view.agent.positionAt(view.step) ?? postsAt(view).get(view.agent));
    if (position) [camera.x, camera.y] = plan.flatten(position);
    else if (!camera.moved) camera.fit(plan);
  }
  function drawCharts() {
    const { width, height } = camera.size;
    const charts = board.shown().filter(({ chart }) => chart);
    const subjects = LAYERS.map((layer) => charts.includes(layer) && layer.subject?.(view));
    const lookout = [plan, camera.x, camera.y, camera.scale, width, height, floor, view.theme.dark];
    if (!groundChanged(view.recording.groundAt(view.step), ...lookout, ...subjects)) return;
    floors.selectedIndex = floor + 1;
    drawGround(
      clear(ground, width, height),
      plan,
      camera,
      floor,
      view,
      charts.flatMap(({ chart }) => chart ?? []),
    );
  }
  function drawLayers() {
    const markers = markersInSight(view, plan, camera, floor);
    const pen = clear(over, camera.size.width, camera.size.height);
    const radius = clamp(camera.scale * 0.4, markers.length > 2000 ? 1 : markers.length > CROWD ? 2 : 5, 12);
    scene = {
      view,
      markers,
      radius,
      label: labeller(
        pen,
        view,
        markers.map(({ at }) => at),
        radius,
      ),
      scale: camera.scale,
      project: (place) => camera.toScreen(plan.flatten(place)),
      isShown: (place) => floor < 0 || plan.floorOf([place]) === floor,
    };
    for (const { draw } of board.shown()) {
      pen.save();
      draw?.(pen, scene);
      pen.restore();
    }
  }
  return {
    element,
    draw() {
      const { recording } = view;
      if (planChanged(recording, recording.ground && !plan.columns ? 0 : recording.size)) replan();
      aim();
      chase.ariaPressed = String(chasing);
      for (const part of [board, ...controls]) part.draw();
      drawCharts();
      drawLayers();
    },
    shortcuts: [
      {
        keys: ['-', '+', '='],
        does: 'Zoom the map',
        run: (key) => act(() => camera.zoom(key === '-' ? 1 / 1.4 : 1.4))(),
      },
      { keys: ['0'], does: 'Show the whole level', run: fit },
      { keys: ['m'], does: 'A larger or smaller map', run: act(toggleSize) },
      ...controls.flatMap((part) => part.shortcuts ?? []),
      { keys: ['c'], does: 'Follow the selected agent', run: toggleChase },
      {
        keys: ['f'],
        does: 'The next floor',
        run: act(() => (floor = floor + 1 < plan.floors.length ? floor + 1 : -1)),
      },
    ],
  };
}
