// The table of what the map draws. A new layer is a function, and a row here.
import { speechAction } from '../recording/speech.js';
import { TOPIC } from '../recording/topics.js';
import { bodies, footprints, links, names, noses, paths, trails, velocities } from './agents.js';
import { candidateInFocus, candidates, pointAtCandidate } from './candidates.js';
import { commandLines, duties, posts } from './command.js';
import { heat, heatControls, shownField } from './heat.js';
import { plannedMoves } from './mission.js';
import { crossings, obstacles, polygons, surfaces, tiles } from './navmesh.js';
import { bearings, fighting, sightLine } from './player.js';
import { chokes, corridor, corridorKey, regions, shownGraph } from './regions.js';
import { beliefs, cones, percepts, ranges } from './senses.js';
import { headlines, signs } from './signs.js';
import { bubbles, speechLog } from './speech.js';
import { strategy } from './strategy.js';
import { areas, claims, hints, positions, shownAtlas } from './terrain.js';
import { shownWaypoints, surfaceKey, waypoints } from './waypoints.js';

/** @import { Part, View } from '../view.js' */
/** @import { Chart } from './ground.js' */
/** @import { Draw, Scene } from './pen.js' */
/**
 * @typedef {object} Layer
 * @property {Chart} [chart] It has one of these two.
 * @property {Draw} [draw]
 * @property {(view: View) => unknown} [subject] Without one the layer is left out. A chart is redrawn when it changes.
 * @property {string} [title] Of its switch, if it has one.
 * @property {string} [row] Of switches.
 * @property {boolean} [isOff] At first.
 * @property {boolean} [isForPlayers] Whether a person who plays sees it, as it gives nothing away.
 * @property {(view: View, isOn: () => boolean) => Part} [controls] They lie over the map.
 * @property {(scene: Scene, at: number[] | undefined, isClick: boolean) => void} [point] Hears of the pointer.
 */

/** @param {number} topic */
const toldOf = (topic) => (/** @type {View} */ view) => view.recording.topics.has(topic) || undefined;

const ofNavmesh = { row: 'navmesh', subject: (/** @type {View} */ view) => view.recording.ground };
const ofAtlas = { row: 'space', subject: shownAtlas };
const ofGraph = { row: 'space', subject: shownGraph };
const ofPlayer = { subject: (/** @type {View} */ view) => view.player, isForPlayers: true };
const ofSenses = { row: 'agents', subject: (/** @type {View} */ view) => view.step.program.perception };

/** Lowest first. @type {Layer[]} */
export const LAYERS = [
  { chart: waypoints, subject: shownWaypoints, controls: surfaceKey },
  { chart: heat, subject: shownField, controls: heatControls },
  { chart: polygons, title: 'Polygons', ...ofNavmesh, isOff: true },
  { chart: surfaces, title: 'Surfaces', ...ofNavmesh },
  { chart: tiles, title: 'Tiles', ...ofNavmesh, isOff: true },
  { chart: obstacles, title: 'Obstacles', ...ofNavmesh, isForPlayers: true },
  { chart: crossings, title: 'Crossings', ...ofNavmesh, isForPlayers: true },
  { chart: regions, title: 'Regions', ...ofGraph, isOff: true },
  { chart: corridor, title: 'Corridor', row: 'space', subject: corridorKey },
  { chart: positions, title: 'Positions', ...ofAtlas, isOff: true },
  { chart: hints, title: 'Hints', ...ofAtlas, isOff: true },
  { chart: chokes, title: 'Chokes', ...ofGraph },
  { chart: areas, title: 'Areas', ...ofAtlas },
  { draw: signs, title: 'Signs', row: 'space', subject: toldOf(TOPIC.signs), isForPlayers: true },
  { draw: cones, title: 'Cones', ...ofSenses },
  { draw: ranges },
  { draw: percepts, title: 'Sounds', ...ofSenses },
  { draw: candidates, title: 'Candidates', row: 'space', subject: toldOf(TOPIC.query), point: pointAtCandidate },
  { draw: claims, title: 'Claims', row: 'space', subject: toldOf(TOPIC.claim) },
  { draw: plannedMoves, title: 'Moves', row: 'space', subject: toldOf(TOPIC.mission) },
  { draw: strategy, title: 'Strategy', row: 'space', subject: toldOf(TOPIC.strategy) },
  { draw: trails, title: 'Trails', row: 'agents' },
  { draw: footprints, title: 'Footprints', row: 'agents', isOff: true },
  { draw: paths, title: 'Paths', row: 'agents' },
  { draw: links, title: 'Links', row: 'agents' },
  { draw: commandLines, title: 'Squads', row: 'space', subject: toldOf(TOPIC.chain) },
  { draw: beliefs, title: 'Beliefs', ...ofSenses },
  { draw: sightLine, ...ofPlayer },
  { draw: bodies, isForPlayers: true },
  { draw: noses, isForPlayers: true },
  { draw: fighting, ...ofPlayer },
  { draw: bearings, ...ofPlayer },
  { draw: posts },
  { draw: velocities, title: 'Velocities', row: 'agents', isOff: true },
  { draw: names, title: 'Names', row: 'agents', isForPlayers: true },
  { draw: duties, title: 'Orders', row: 'space', subject: toldOf(TOPIC.chain) },
  { draw: headlines, subject: toldOf(TOPIC.signs) },
  {
    draw: bubbles,
    title: 'Speech',
    row: 'space',
    subject: (view) => speechAction(view.step),
    controls: speechLog,
    isForPlayers: true,
  },
  { draw: candidateInFocus },
];
