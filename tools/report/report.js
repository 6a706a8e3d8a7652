// Lays out a level report from the figures in its page. Every name goes in as text, never as markup.
/* global Plan, readLevel, blend, css, HEIGHT_RAMP */

const report = JSON.parse(document.getElementById('figures').textContent);
const levels = report.levels.map(readLevel);
const view = { cell: 0, team: null, storey: null };

const TEAM_COLORS = ['#ff6b62', '#5aa5ff'];
const BASES = ['A', 'B'];
const BASE_COLOR = '#f2f4f8';
const STUCK_COLOR = '#ff7ad9';
const BEST_COLOR = '#6fe3a1';
const SITE_COLOR = '#d5caff';
const UNUSED_COLOR = [214, 160, 62];
// prettier-ignore
const [HEAT, FLOW] = [
  [[112, 48, 130], [204, 62, 96], [250, 140, 40], [255, 244, 170]],
  [[44, 84, 140], [32, 150, 170], [110, 214, 140], [245, 250, 170]],
];
const MAPS = [
  { key: 'kills', title: 'Kills', about: 'Where the killer stood', ramp: HEAT },
  { key: 'deaths', title: 'Deaths', about: 'Where the victim fell', ramp: HEAT },
  { key: 'passes', title: 'Traffic', about: 'How often somebody came onto a tile', ramp: FLOW },
  { key: 'steps', title: 'Time spent', about: 'Seconds that bodies stood on a tile', ramp: FLOW, isTime: true },
];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child !== null));
  return element;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const figure = (value) =>
  value.toLocaleString('en', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
const point = (position) => position.map((part) => part.toFixed(1)).join(', ');
const note = (text) => make('p', { className: 'note' }, text);
const section = (title, ...children) => make('section', {}, make('h2', {}, title), ...children);

function table(headings, rows) {
  const row = (tag, cells) =>
    make(
      'tr',
      {},
      cells.map((cell) => make(tag, {}, cell)),
    );
  return make(
    'table',
    {},
    row('th', headings),
    rows.map((cells) => row('td', cells)),
  );
}

// ---- Who wins

function rateRow(label, rate, color) {
  if (!rate) return [label, '', 'no matches', '', ''];
  const [low, high] = rate.interval;
  const [span, mark] = [make('i'), make('b')];
  Object.assign(span.style, { left: percent(low), width: percent(high - low), background: color });
  mark.style.left = percent(rate.wins / rate.of);
  const bar = make('div', { className: 'bar' }, span, mark);
  return [
    label,
    bar,
    percent(rate.wins / rate.of),
    `${percent(low)} to ${percent(high)}`,
    `${rate.wins} of ${rate.of}`,
  ];
}

// A wider one would miss a base that wins two matches in three.
const WIDEST_TELLING_INTERVAL = 1 / 3;

const haveSwapped = (cell) => cell.bases.length > 0 && cell.bases[0].teams.every(Boolean);

function judgeBases(cell) {
  if (!cell.bases.length) return ['n/a', 'there is only one team'];
  if (!haveSwapped(cell)) return ['Unknown', 'the teams never changed ends, so a base cannot be told from its team'];
  if (!cell.bases[0].decided) return ['Unknown', 'nobody won a match'];
  const better = cell.bases.findIndex((base) => base.decided.interval[0] > 0.5);
  const { wins, of, interval } = cell.bases[Math.max(better, 0)].decided;
  const range = interval.map((end) => Math.round(100 * end)).join(' to ');
  const isVague = interval[1] - interval[0] > WIDEST_TELLING_INTERVAL;
  if (better < 0) return [isVague ? 'Too few matches' : 'No bias shown', `base A wins ${range}% of decided matches`];
  return [`Favors base ${BASES[better]}`, `it wins ${percent(wins / of)} of decided matches (${range})`];
}

function showWins(cell) {
  const headings = ['', '', 'Rate', '95% interval', 'Matches'];
  const teams = report.teams.map((name, team) => {
    const rate = { wins: cell.wins[name], of: cell.runs, interval: cell.win_rates[name].interval };
    return rateRow(name, rate, TEAM_COLORS[team]);
  });
  const bases = cell.bases.flatMap((base, i) => [
    rateRow(`Base ${BASES[i]}`, base.decided, '#aab3c2'),
    ...report.teams.map((name, team) => rateRow(`\u2003${name} from ${BASES[i]}`, base.teams[team], TEAM_COLORS[team])),
  ]);
  const byTeam = section('Wins by team', table(headings, teams), note(`Matches with no winner: ${cell.no_winner}.`));
  const about = note(
    'A base has its share of the decided matches. A team from a base has its share of those it began there.',
  );
  const byBase = bases.length ? section('Wins by starting base', table(headings, bases), about) : null;
  return make('div', { className: 'pair' }, byTeam, byBase);
}

function showHeadlines(cell, level) {
  const card = (title, value, detail) =>
    make('div', {}, make('small', {}, title), make('strong', {}, value), make('span', {}, detail));
  const stuck = `bodies in ${cell.runs} matches`;
  return make(
    'div',
    { className: 'cards' },
    card('Fairness', ...judgeBases(cell)),
    card('Unused ground', percent(cell.unused.area / level.area), `of ${figure(level.area)} m\u00b2`),
    'stuck_agents' in cell.metrics
      ? card('Stuck', figure(cell.stuck.count), stuck)
      : card('Stuck', 'n/a', 'this game does not watch for it'),
    card('Deaths', figure(sum(cell.maps.deaths.flat()) / cell.runs), 'in an average match'),
  );
}

// ---- Maps

function valuesOf(cell, map) {
  const teams = cell.maps[map.key].filter((_, team) => view.team === null || team === view.team);
  return teams[0].map((_, tile) => sum(teams.map((counts) => counts[tile])) * (map.isTime ? cell.step_seconds : 1));
}

function describeTile(cell, level, tile) {
  const [x, down] = [level.left + (tile.column + 0.5) * level.side, level.top + (tile.row + 0.5) * level.side];
  const lines = MAPS.map((map) => {
    const counts = cell.maps[map.key].map((each) => each[tile.index] * (map.isTime ? cell.step_seconds : 1));
    return `${map.title}: ${counts.map((count, team) => `${report.teams[team]} ${figure(count)}`).join(', ')}`;
  });
  return [`(${point(level.up === 'y' ? [x, tile.height, down] : [x, -down, tile.height])})`, ...lines].join('\n');
}

const tip = make('div', { className: 'tip', hidden: true });

function addPlan(parent, cell, title, about, tint, legend) {
  const level = levels[cell.level];
  const canvas = make('canvas', { role: 'img', ariaLabel: `${title}. ${about}` });
  const caption = make('figcaption', {}, make('div', {}, make('h3', {}, title), about), legend);
  parent.append(make('figure', {}, caption, canvas));
  const plan = new Plan(canvas, level, view.storey, canvas.clientWidth);
  plan.drawGround(tint);
  for (const site of cell.sites) plan.drawSite(site, site.name.replace(/_site$/, ''), SITE_COLOR);
  cell.bases.forEach((base, i) => plan.drawPin(base, BASES[i], BASE_COLOR));
  canvas.onpointerleave = () => (tip.hidden = true);
  canvas.onpointermove = (event) => {
    const tiles = plan.tilesAt(event.offsetX, event.offsetY);
    tip.hidden = !tiles.length;
    tip.textContent = tiles.map((tile) => describeTile(cell, level, tile)).join('\n\n');
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight)}px`;
  };
  return plan;
}

function legendOf(ramp, low, high) {
  const strip = make('i');
  strip.style.background = `linear-gradient(to right, ${ramp.map(css).join(', ')})`;
  return make('div', { className: 'legend' }, low, strip, high);
}

// The scale ends below the busiest hundredth of the tiles, or one doorway would leave the rest dark.
function addHeatMap(parent, cell, map) {
  const level = levels[cell.level];
  // From above, storeys are added up, so that no floor hides a fight.
  const keyOf = (tile) => (view.storey === null ? tile.row * level.columns + tile.column : tile.index);
  const totals = new Map();
  let shown = 0;
  valuesOf(cell, map).forEach((value, index) => {
    const tile = level.tiles[index];
    if (value) totals.set(keyOf(tile), (totals.get(keyOf(tile)) ?? 0) + value);
    if (view.storey === null || tile.storey === view.storey) shown += value;
  });
  const sorted = [...totals.values()].sort((a, b) => a - b);
  const top = sorted[Math.floor(sorted.length * 0.99)] ?? 0;
  const tint = (tile, shade) => {
    const share = Math.sqrt((totals.get(keyOf(tile)) ?? 0) / top);
    return share ? blend([shade, blend(map.ramp, share)], 0.45 + 2 * share) : shade;
  };
  const legend = top ? legendOf(map.ramp, '0', `${figure(top)}${top < sorted.at(-1) ? '+' : ''}`) : null;
  addPlan(
    parent,
    cell,
    map.title,
    `${map.about}; ${figure(shown)} ${view.storey === null ? 'in all' : 'on this storey'}`,
    tint,
    legend,
  );
}

function addMaps(parent, cell, level) {
  for (const map of MAPS) addHeatMap(parent, cell, map);
  const unused = new Set(cell.unused.tiles);
  const about = `Amber: nobody came within ${2 * level.side} m. Pink: bodies got stuck`;
  const tint = (tile, shade) => (unused.has(tile.index) ? blend([shade, UNUSED_COLOR], 0.75) : shade);
  const trouble = addPlan(parent, cell, 'Unused ground and stuck bodies', about, tint, null);
  cell.stuck.places.forEach((place, i) => trouble.drawPin(place, `${i + 1}`, STUCK_COLOR));

  const heights = legendOf(HEIGHT_RAMP, `${figure(level.low)} m`, `${figure(Math.max(level.high, level.low + 3))} m`);
  const key = `Green: best positions${cell.sites.length ? '. Violet: sites' : ''}. Gray: height`;
  const best = addPlan(parent, cell, 'Best positions', key, (_, shade) => shade, heights);
  cell.best.forEach((place, i) => best.drawPin(place, `${i + 1}`, BEST_COLOR));
}

function choice(title, key, options) {
  if (options.length < 2) return null;
  const buttons = options.map(([value, label]) => {
    const onclick = () => {
      view[key] = value;
      if (key === 'cell' && view.storey >= levels[report.cells[value].level].storeys.length) view.storey = null;
      show();
      document.querySelector(`[name=${key}][aria-pressed=true]`).focus({ preventScroll: true });
    };
    return make('button', { name: key, ariaPressed: `${view[key] === value}`, onclick }, label);
  });
  return make('div', { role: 'group', ariaLabel: title }, make('small', {}, title), buttons);
}

function showControls(level) {
  const storeys = level.storeys.flatMap((tiles, i) =>
    tiles.length ? [[i, `${figure(tiles[0].height)} to ${figure(tiles.at(-1).height)} m`]] : [],
  );
  return make(
    'nav',
    {},
    choice('Combination', 'cell', [...report.cells.map((cell) => cell.name).entries()]),
    choice('Side', 'team', report.teams.length > 1 ? [[null, 'Both'], ...report.teams.entries()] : []),
    choice('Storey', 'storey', storeys.length > 1 ? [[null, 'All, added up'], ...storeys] : []),
  );
}

// ---- Lists

function showStuck({ stuck, metrics }) {
  if (!('stuck_agents' in metrics)) return null;
  if (!stuck.count) return section('Stuck bodies', note('Nobody got stuck.'));
  const rows = stuck.places.map((place, i) => [
    `${i + 1}`,
    point(place.position),
    figure(place.count),
    `${report.teams[place.team]}, entity ${place.entity}`,
    place.seed,
    `${place.step}`,
    make('code', {}, place.replay),
  ]);
  const rest = stuck.count - sum(stuck.places.map((place) => place.count));
  return section(
    'Stuck bodies',
    table(['', 'Position', 'Bodies', 'For example', 'Seed', 'Step', 'To replay'], rows),
    note(`${rest ? `${rest} more were stuck elsewhere. ` : ''}Open the recording with: wits view stuck.witsrec`),
  );
}

function showBest({ best }) {
  if (!best.length) return section('Best positions', note('None did better than chance allows. Try more seeds.'));
  const rows = best.map((place, i) => [
    `${i + 1}`,
    point(place.position),
    place.hint,
    ...[place.kills, place.deaths, place.minutes, place.range, place.score].map(figure),
  ]);
  return section(
    'Best positions',
    table(['', 'Position', 'Hint', 'Kills', 'Deaths', 'Minutes', 'Range, m', 'Score'], rows),
    note('The score is a low estimate of the kills a minute beyond what the same teams get elsewhere on the level.'),
  );
}

function showMetrics({ metrics }) {
  const rows = Object.entries(metrics).map(([name, { mean, interval, min, max }]) => [
    name,
    figure(mean),
    interval?.map(figure).join(' to ') ?? '',
    figure(min),
    figure(max),
  ]);
  return section('Metrics', table(['', 'Mean', '95% interval', 'Least', 'Most'], rows));
}

const main = make('main');

function show() {
  const cell = report.cells[view.cell];
  const level = levels[cell.level];
  const name = level.file.split('/').at(-1);
  const maps = make('div', { className: 'pair' });
  const matches = `${cell.runs} match${cell.runs === 1 ? '' : 'es'}`;
  const scrolled = scrollY;
  document.title = `${name}: level report`;
  const parts = [
    make('h1', {}, name),
    note(`${matches} of ${report.scenario}${cell.name && `, with ${cell.name}`}. Tiles are ${level.side} m wide.`),
    make('code', {}, report.command),
    report.hints_changed && note('This sweep then wrote new hints. Its commands replay it only with the earlier ones.'),
    showHeadlines(cell, level),
    showWins(cell),
    showControls(level),
    maps,
    showStuck(cell),
    make('div', { className: 'pair' }, showBest(cell), showMetrics(cell)),
  ];
  main.replaceChildren(...parts.filter(Boolean));
  addMaps(maps, cell, level);
  scrollTo(0, scrolled);
}

document.body.append(main, tip);
show();
let width = innerWidth;
addEventListener('resize', () => {
  if (width !== innerWidth) show();
  width = innerWidth;
});
