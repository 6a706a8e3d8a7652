// The package's programs, values, requests, natives and lifetimes. Each case is given an instance of Wits.
import { load } from 'wits';
import * as api from 'wits/api';
import { at, holds, refuses, same, step, thrown, worldOf } from './check.js';

const GUARD = `
  fact threat: float
  params caution { from: float = 5 }
  action patrol()
  action flee(speed: float)
  behavior watch { priority { flee(threat) while threat > caution.from; patrol() } }
  character guard { runs watch }`;

const TYPES = `
  enum stance { standing, prone }
  fact a: bool; fact b: int; fact c: float; fact d: duration; fact e: vec3; fact f: stance; fact g: entity; fact h: text
  fact ints: list(int, 3); fact waits: list(duration, 3); fact stances: list(stance, 3); fact names: list(text, 3)
  character thing`;

const NATIVES = `
  memory found: text
  memory ticks: int
  fact wanted: text = "key"
  condition is_even(n: int) native
  action search(counted: int) -> text native writes counted
  action tell(what: text, n: int) instant
  behavior look { sequence when is_even(4) { set found = search(ticks); tell(found, ticks); wait } }
  character scout { runs look }`;

export default {
  'diagnostics have their place, and settings apply'(wits) {
    const error = thrown(() => wits.compile({ 'é.wits': 'fact x: int\nbehavior b { nothing() }' }));
    const { file, line, column, length, isError } = error.diagnostics[0];
    same([error.code, file, line, column, length, isError], ['source', 'é.wits', 2, 14, 7, true]);
    holds(error.message.includes('behavior b { nothing() }'), error.message);
    const program = wits.compile({ 'a.wits': new TextEncoder().encode(GUARD) }, { settings: { 'caution.from': 2 } });
    const world = wits.createWorld(program);
    same(world.get('caution.from', world.spawn('guard')), 2);
    refuses(() => wits.compile(GUARD, { settings: { courage: 2 } }), 'source', /courage/);
    refuses(() => wits.compile([GUARD]), 'type', /Array/);
  },

  'the deepest source that the language allows has stack enough'(wits) {
    const nested = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);
    const world = worldOf(
      wits,
      `fact x: int = 1; action say(n: int)
       behavior inner { say(${nested('(x + ', '1', ')', 90)}) }
       derived y = ${nested('(', '1', ')', 199)}
       behavior deep { ${nested('sequence {', 'inner()', '}', 190)} }
       character c { runs deep }`,
    );
    world.spawn('c');
    same(step(world), ['start say 91']);
    refuses(() => wits.compile(`derived y = ${nested('(', '1', ')', 100_000)}`), 'source', /200 deep/);
  },

  'a value of each type comes back as it was set'(wits) {
    const world = worldOf(wits, TYPES);
    const thing = world.spawn('thing');
    const scalars = { a: true, b: -7, c: 0.5, d: 1.25, e: at(1, 2, 3), f: 'prone', g: 2n ** 64n - 1n, h: 'žluť 🙂' };
    const lists = { ints: [1, -2], waits: [0.5], stances: ['prone', 'standing'], names: ['prone', ''] };
    for (const [name, value] of Object.entries({ ...scalars, ...lists })) {
      world.set(name, thing, value);
      same(world.get(name, thing), value);
    }
    world.set('b', thing, null);
    same(world.get('b', thing), 0);
  },

  "an enum's members can be listed"(wits) {
    const program = wits.compile(`${TYPES}\naction lie(seconds: float, how: stance)`);
    const members = ['standing', 'prone'];
    same(program.listMembers('fact', 'f'), members);
    same(program.listMembers('fact', 'stances'), members);
    same(program.listMembers('action', 'lie', 1), members);
    same(program.listMembers('action', 'lie', 0), []);
    refuses(() => program.listMembers('action', 'lie', 'how'), 'type', /an argument's index/);
    program.dispose();
  },

  'many actions are finished at once'(wits) {
    const world = worldOf(wits, 'action a()\naction b()\nbehavior both { a(); b() }\ncharacter hand { runs both }');
    world.spawnMany('hand', 3);
    world.step(0.1);
    const [first, ...rest] = world.readRequests();
    same(world.finishMany([first]), true);
    same(world.finishMany([first, ...rest]), false);
    refuses(() => world.finishMany([first.ticket]), 'type', /an array of requests/);
    world.step(0.1);
    same(
      world.readRequests().map(({ action }) => action),
      ['b', 'b', 'b'],
    );
  },

  'a bad value is refused, and nothing is converted in silence'(wits) {
    const world = worldOf(wits, TYPES);
    const thing = world.spawn('thing');
    const mistyped = { a: 1, b: 1.5, c: '1', d: NaN, e: [1, 2, 3], f: 1, g: -1, h: undefined, ints: [0.5] };
    for (const [name, value] of Object.entries(mistyped))
      refuses(() => world.set(name, thing, value), 'type', new RegExp(`^'${name}': expected`));
    refuses(() => world.set('c', thing, NaN), 'argument', /NaN/);
    refuses(() => world.set('b', thing, 2 ** 31), 'argument', /32 bits/);
    refuses(() => world.set('f', thing, 'flying'), 'argument', /stance has no member 'flying'/);
    refuses(() => world.set('h', thing, 'a\0b'), 'argument', /U\+0000/);
    refuses(() => world.set('ints', thing, [1, 2, 3, 4]), 'limit', /4 items/);
    refuses(() => world.set('z', thing, 1), 'not-found', /no fact or memory or parameter named 'z'/);
    refuses(() => world.set('b', 1, 1), 'type', /an agent/);
    refuses(() => world.spawnMany('thing', -1), 'type', /a count/);
    refuses(() => world.spawnMany('thing', 2 ** 31), 'memory', /out of memory/);
    refuses(() => world.step(), 'type', /seconds/);
    world.despawn(thing);
    refuses(() => world.get('a', thing), 'stale', /agent/);
  },

  async 'an option that is misspelt, misplaced or of the wrong type is refused'(wits) {
    const world = worldOf(wits, NATIVES);
    const floor = { vertices: [0, 0, 0, 0, 0, 9, 9, 0, 0], indices: [0, 1, 2] };
    const [navmesh, place] = [wits.bakeNavmesh(floor), at(1, 1, 1)];
    const takers = [
      (options) => wits.compile('', options),
      (options) => wits.createWorld(world.program, options),
      (options) => wits.bakeNavmesh(floor, options),
      (options) => world.ground.configure(options),
      (options) => world.ground.setVolume(1, options),
      (options) => world.ground.setLink(1, options),
      (options) => world.senses.configure(options),
      (options) => world.senses.emit('hearing', options),
      (options) => world.recorder.start(options),
    ];
    for (const take of takers) {
      refuses(() => take({ constructor: 1 }), 'argument', /'constructor' is not one of the options/);
      for (const wrong of [42, null, [navmesh]]) refuses(() => take(wrong), 'type', /an object with any of/);
    }
    refuses(() => world.ground.configure({ navmesh }), 'argument', /navmeshes/);
    refuses(() => world.ground.configure({ navmeshes: navmesh }), 'type', /in an array/);
    refuses(() => world.ground.setVolume(1, { center: place, halfSize: place, surface: 'mud' }), 'type', /'surface'/);
    refuses(() => wits.compile(Promise.resolve(GUARD)), 'type', /Promise/);
    same((await load('wits.wasm').catch((error) => error)).code, 'type');
    same((await load({ wasm: new Uint8Array(9) }).catch((error) => error)).code, 'argument');
  },

  'batches are typed arrays'(wits) {
    const world = worldOf(wits, TYPES);
    const things = world.spawnMany('thing', 2);
    const columns = {
      a: Uint8Array.of(0, 1),
      b: Int32Array.of(9, 3, -4).subarray(1),
      c: Float32Array.of(1, 2.5),
      d: Float64Array.of(0.25, 1e6),
      e: Float32Array.of(1, 2, 3, 4, 5, 6),
      f: Int32Array.of(0, 1),
      g: BigUint64Array.of(1n, 2n ** 63n),
    };
    for (const [name, column] of Object.entries(columns)) {
      world.setMany(name, things, column);
      same(world.getMany(name, [...things]), column);
    }
    const seconds = Object.keys(columns).map((name) => world.get(name, things[1]));
    same(seconds, [true, -4, 2.5, 1e6, at(4, 5, 6), 'prone', 2n ** 63n]);
    const wide = new Float32Array(4);
    world.getMany('c', things, wide.subarray(1, 3));
    same([...wide], [0, 1, 2.5, 0]);
    refuses(() => world.setMany('c', things, Int32Array.of(1, 2)), 'type', /Float32Array/);
    refuses(() => world.setMany('e', things, columns.c), 'argument', /needs 6 numbers/);
    refuses(() => world.setMany('c', things, Float32Array.of(NaN, 8)), 'argument', /row 0 of 'c'/);
    same([...world.getMany('c', things)], [1, 8]);
  },

  'each request has its own arguments, however many there are'(wits) {
    const world = worldOf(wits, GUARD);
    const entities = Array.from({ length: 300 }, (_, i) => 10 + i);
    const guards = world.spawnMany('guard', entities);
    world.setMany('threat', guards, Float32Array.from(entities));
    world.step(0.5);
    const requests = world.readRequests();
    const seen = requests.map((request) => [request.agent, request.entity, request.arguments]);
    same(
      seen,
      entities.map((entity, i) => [guards[i], BigInt(entity), [entity]]),
    );
    same([world.finish(requests[0]), world.finish(requests[0]), world.readRequests()], [true, false, []]);
    refuses(() => world.finish(requests[1], 'running'), 'type', /success, failure/);
    same([world.stats().agents, world.stats().time], [300, 0.5]);
  },

  'results and stimuli reach the behavior'(wits) {
    const world = worldOf(
      wits,
      `memory place: list(int, 2); stimulus shot_at(by: entity, hits: list(int, 2))
       action look() -> list(int, 2); action say(n: int); action duck(from: entity, n: int)
       behavior b { priority { main: sequence { set place = look(); say(place[1]) } } }
       character c { runs b; on shot_at insert duck(by, hits[0]) before b.main for 1s }`,
    );
    const agent = world.spawn('c');
    world.step(0.1);
    world.finish(world.readRequests()[0], 'success', [3, 4]);
    same(step(world), ['start say 4']);
    world.stimulate('shot_at', agent, 7, [2]);
    same(step(world), ['cancel say', 'start duck 7 2']);
    refuses(() => world.stimulate('shot_at', [agent], 7, [], 1), 'argument', /has 2 arguments/);
  },

  'natives have state, outputs and results, while memory grows under them'(wits) {
    const world = worldOf(wits, NATIVES);
    const calls = [];
    world.bind('is_even', (call) => call.arguments[0] % 2 === 0);
    world.bind('search', (call) => {
      const before = wits.memory.bytes.length;
      if (call.phase === 'start') wits.memory.free(wits.memory.allocate(before));
      calls.push([call.phase, call.entity, call.time, wits.memory.bytes.length > before]);
      call.setOutput(0, Number(++call.state));
      if (call.state < 2n) return 'running';
      call.setResult('key');
      return 'success';
    });
    world.spawn('scout', 5);
    same([step(world, 1), step(world, 1)], [[], ['instant tell key 2']]);
    same(calls, [
      ['start', 5n, 1, true],
      ['tick', 5n, 2, false],
    ]);
  },

  'what a native throws comes out of the step, which is whole'(wits) {
    const [world, twin] = [worldOf(wits, NATIVES), worldOf(wits, NATIVES)];
    const mistake = new Error('mine');
    let kept;
    world.bind('search', (call) => {
      kept = call;
      twin.stats(); // another's call neither sees nor swallows an earlier agent's error
      if (call.entity === 1n) throw mistake;
      return 'running';
    });
    twin.bind('search', (call) => (call.entity === 1n ? 'failure' : 'running'));
    for (const each of [world, twin]) {
      each.bind('is_even', () => true);
      each.spawnMany('scout', [1, 2]);
    }
    holds(thrown(() => world.step(1)) === mistake);
    twin.step(1);
    same(world.hash(), twin.hash());
    refuses(() => kept.state, 'stale', /until that returns/);
    world.bind('search', () => world.readRequests());
    refuses(() => world.step(1), 'busy', /its own callbacks/);
    world.bind('search', async () => 'success');
    refuses(() => world.step(1), 'type', /'search' to return.*Promise/);
  },

  'nothing is used after it is disposed of'(wits) {
    const program = wits.compile(NATIVES);
    const world = wits.createWorld(program);
    const snapshot = world.snapshot();
    for (const each of [program, program, snapshot]) each.dispose();
    refuses(() => wits.createWorld(program), 'stale', /program has been disposed of/);
    refuses(() => program.find('memory', 'ticks'), 'stale', /disposed/);
    refuses(() => world.restore(snapshot), 'stale', /snapshot has been disposed of/);
    refuses(() => wits.createWorld(world), 'type', /a program/);
    let count = 0;
    world.bind('search', () => 'running');
    world.bind('is_even', () => (world.dispose(), ++count > 0));
    world.spawnMany('scout', 100);
    world.step(1);
    holds(count >= 100, count);
    for (const use of [() => world.step(1), () => world.pointer, () => world.chain.readTurnover()]) {
      refuses(use, 'stale', /world has been disposed of/);
    }
  },

  async 'disposing gives all memory back, after errors too'(other) {
    const wits = await load();
    const firstFree = () => {
      const pointer = wits.memory.allocate(1 << 20);
      wits.memory.free(pointer);
      return pointer;
    };
    const before = firstFree();
    const world = worldOf(wits, GUARD);
    const navmesh = wits.bakeNavmesh({ vertices: [0, 0, 0, 0, 0, 9, 9, 0, 0], indices: [0, 1, 2] });
    navmesh.findPath(at(1, 0, 1), at(2, 0, 2));
    world.senses.configure({ navmesh });
    world.recorder.start({ keep: 1 });
    world.set('threat', world.spawn('guard'), 9);
    step(world);
    world.load(world.save());
    thrown(() => wits.compile('fact'));
    thrown(() => wits.openRecording(new Uint8Array(99)));
    refuses(() => world.reload(other.compile(GUARD)), 'argument', /another load/);
    const all = [navmesh, world.snapshot(), wits.openRecording(world.recorder.copy()), world];
    holds(firstFree() > before);
    for (const each of all) each.dispose();
    same(firstFree(), before);
  },

  'snapshots and saves bring a state back'(wits) {
    const world = worldOf(wits, GUARD, { seed: 3 });
    const guard = world.spawn('guard', 8);
    world.setName(guard, 'ann');
    const snapshot = world.snapshot();
    step(world);
    holds(world.snapshot(snapshot) === snapshot);
    const [hash, save] = [world.hash(), world.save()];
    world.set('threat', guard, 9);
    same(step(world), ['cancel patrol', 'start flee 9']);
    world.restore(snapshot);
    same(world.hash(), hash);
    const other = worldOf(wits, GUARD);
    refuses(() => other.restore(snapshot), 'argument', /another program/);
    refuses(() => other.load(save.subarray(0, 40)), 'data', /./);
    same(other.load(save.buffer), '');
    same(other.agents(), [{ agent: guard, entity: 8n, character: 'guard', name: 'ann' }]);
    same(step(other), ['resume patrol']);
  },

  'a reload keeps what it can'(wits) {
    const first = wits.compile(GUARD);
    const world = wits.createWorld(first);
    const guard = world.spawn('guard');
    world.set('threat', guard, 3);
    same(step(world), ['start patrol']);
    refuses(() => world.get('mood', guard), 'not-found', /mood/);
    refuses(() => world.reload(wits.compile(`fact mood: int\n${GUARD}`)), 'argument', /previous/);
    const second = wits.compile(`${GUARD.replace('= 5', '= 2')}\nfact mood: int = 4`, { previous: world.program });
    world.reload(second);
    for (const each of [first, second]) each.dispose();
    same([step(world), world.get('mood', guard)], [['cancel patrol', 'start flee 3'], 4]);
  },

  'a recording says why'(wits) {
    const world = worldOf(wits, GUARD);
    const parts = [];
    world.recorder.start({ keep: 10, write: (bytes) => parts.push(...bytes) });
    world.setName(world.spawn('guard'), 'ann');
    for (let i = 0; i < 3; i++) step(world);
    const ring = world.recorder.copy();
    world.recorder.stop();
    for (const file of [ring, Uint8Array.from(parts)]) {
      const recording = wits.openRecording(file);
      same([recording.firstStep, recording.lastStep], [1, 3]);
      holds(recording.why('ann').includes('threat (0) > caution.from (5) is false'), recording.why('ann'));
      refuses(() => recording.why('bob'), 'not-found', /bob/);
    }
  },

  'the low layer reaches the rest'(wits) {
    const { c, memory } = wits;
    const program = wits.compile(`condition late() native; action go_home()
      behavior b { go_home() when late() }; character c { runs b }`);
    const world = wits.createWorld(program);
    const late = memory.callback(api.wits_native, (seconds, call) =>
      memory.read(api.wits_call, call).time >= BigInt(seconds) * api.WITS_SECOND ? api.WITS_SUCCESS : api.WITS_FAILURE,
    );
    const name = memory.copyText('late');
    same(c.wits_find(program.pointer, api.WITS_KIND_CONDITION, name), program.find('condition', 'late'));
    same(c.wits_bind(world.pointer, program.find('condition', 'late'), late, 2), api.WITS_OK);
    world.spawn('c');
    same([step(world, 1), step(world, 1)], [[], ['start go_home']]);
    same(c.wits_pool_create(2, 0, memory.allocate(4)), api.WITS_ERROR_SYSTEM);
    const filter = memory.create(api.wits_nav_filter, { costs: [1, 2] });
    const { size, costs } = memory.read(api.wits_nav_filter, filter);
    same([size, costs.slice(0, 3)], [264, [1, 2, 0]]);
  },
};
