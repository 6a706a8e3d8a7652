// The package's navmeshes, moving, perception and dispatchers. Each case is given an instance of Wits.
import { at, holds, refuses, same, step, thrown, worldOf } from './check.js';

/** A floor of 20 by 20 meters, with a wall along x = 10 that leaves a gap beyond z = 15. */
export const YARD = {
  vertices: [0, 0, 0, 0, 0, 20, 20, 0, 20, 20, 0, 0, 10, 0, 0, 10, 3, 0, 10, 3, 15, 10, 0, 15],
  indices: [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7],
};

const WALKER = `
  action arrive(); action give_up(); action climb(to: vec3)
  behavior cross { selector { sequence { go(vec3(15, 0, 5)); arrive() }; give_up() } }
  character walker { runs cross }`;

const WATCH = `
  faction guards { hostile thieves }; faction thieves
  sense sight { notice_after = 0s }; sense hearing
  select enemy { require it.hostile }
  action shoot(at: prop)
  behavior watch { priority { shoot(enemy) while enemy.visible; wait } }
  character guard { runs watch; faction = guards }
  character thief { faction = thieves }`;

/** Moves a walker until it makes a request. */
function walk(world) {
  const walkers = world.spawnMany('walker', 1);
  let positions = Float32Array.of(5, 0, 5);
  let moves;
  let furthest = 0;
  for (let i = 0; i < 600; i++) {
    world.setMany('position', walkers, positions);
    const [request] = step(world);
    moves = world.ground.moves(walkers, moves);
    if (request) return { request, furthest, end: positions, failure: moves.failures[0] };
    if (moves.states[0] === 'walking') furthest = Math.max(furthest, positions[2] + moves.velocities[2] * 0.1);
    positions = moves.positions;
  }
  throw new Error('it never ended');
}

function watching(wits, options) {
  const world = worldOf(wits, WATCH);
  world.senses.configure(options);
  const [guard, thief] = [world.spawn('guard', 1), world.spawn('thief', 2)];
  world.set('position', guard, at(5, 0, 5));
  world.set('position', thief, at(15, 0, 5));
  return { world, guard, thief };
}

export default {
  'a navmesh is baked, asked, saved and loaded'(wits) {
    const shares = [];
    const baked = wits.bakeNavmesh(YARD, { onProgress: (done, total) => shares.push(done / total) });
    same(shares.at(-1), 1);
    holds(baked.area < wits.bakeNavmesh(YARD, { radius: 0 }).area);
    const navmesh = wits.loadNavmesh(baked.save());
    const path = navmesh.findPath(at(5, 0, 5), at(15, 0, 5));
    same(path, baked.findPath(at(5, 0, 5), at(15, 0, 5)));
    holds(path.some(({ z }) => z > 15) && path.at(-1).x === 15, path);
    same([navmesh.findPath(at(5, 0, 5), at(50, 0, 5)), navmesh.nearest(at(50, 0, 5), 1)], [null, null]);
    holds(Math.abs(navmesh.nearest(at(50, 0, 5)).x - 19.4) < 0.5);
    same(navmesh.raycast(at(5, 1, 5), at(15, 1, 5)).position, at(10, 1, 5));
    same(navmesh.raycast(at(5, 1, 18), at(15, 1, 18)), null);
  },

  'a bad level is refused, and a bake can be canceled'(wits) {
    refuses(() => wits.bakeNavmesh({ ...YARD, indices: [0, 1, 99] }), 'data', /99/);
    refuses(() => wits.bakeNavmesh({ ...YARD, vertices: [0, 1] }), 'type', /multiple of 3/);
    refuses(() => wits.bakeNavmesh({ ...YARD, surfaces: [0] }), 'argument', /4 triangles/);
    refuses(() => wits.bakeNavmesh(YARD, { up: 'x' }), 'type', /one of y, z/);
    refuses(() => wits.loadNavmesh(new Uint8Array(64)), 'data', /navmesh/);
    const onProgress = () => {
      throw 'enough';
    };
    same(
      thrown(() => wits.bakeNavmesh(YARD, { onProgress })),
      'enough',
    );
  },

  'a walker goes round a wall, unless the gap is blocked'(wits) {
    const navmesh = wits.bakeNavmesh(YARD);
    const worlds = [0, 1, 2].map(() => worldOf(wits, WALKER));
    for (const world of worlds) world.ground.configure({ navmeshes: [navmesh] });
    navmesh.dispose();
    for (const world of worlds) world.ground.setVolume(1, { center: at(10, 1, 17.5), halfSize: at(1, 2, 3) });
    worlds[0].ground.removeVolume(1);
    worlds[2].ground.setLink(1, { from: at(8, 0, 5), to: at(12, 0, 5) });
    const [open, blocked, linked] = worlds.map(walk);
    same([open.request, open.failure], ['start arrive', null]);
    holds(open.furthest > 15 && Math.hypot(open.end[0] - 15, open.end[2] - 5) < 1, open);
    same([blocked.request, blocked.failure, linked.failure], ['start give_up', 'unreachable', 'not-crossed']);
    worlds[2].ground.removeLink(1);
    refuses(() => worlds[2].ground.removeLink(1), 'not-found', /./);
  },

  "the level blocks sight, and so may the game's rays"(wits) {
    const navmesh = wits.bakeNavmesh(YARD);
    const { world, guard, thief } = watching(wits, { navmesh });
    navmesh.dispose();
    for (let i = 0; i < 10_000; i++) wits.memory.allocate(16); // which would zero it, had it been freed
    same([...step(world, 1), ...step(world, 1)], []);
    const rays = [];
    world.senses.configure({ isBlocked: (ray) => rays.push(ray) < 0 });
    world.set('position', thief, at(16, 0, 5));
    same([...step(world, 1), ...step(world, 1)], ['start shoot 2']);
    same([rays[0].agent, rays[0].entity, rays[0].to.x], [guard, 2n, 16]);
    const [prop] = world.senses.props(guard);
    same([prop.entity, prop.position, prop.isVisible, prop.isHostile], [2n, at(16, 0, 5), true, true]);
    world.senses.configure({ isBlocked: () => [] });
    refuses(() => world.step(1), 'type', /a boolean from isBlocked, but got Array/);
  },

  'a sound is heard, and forgotten'(wits) {
    const { world, guard, thief } = watching(wits, { isBlocked: () => true });
    world.senses.emit('hearing', { source: thief, position: at(7, 0, 7) });
    step(world);
    const [prop] = world.senses.props(guard);
    same([prop.entity, prop.position, prop.isKnown, prop.isVisible], [2n, at(7, 0, 7), true, false]);
    world.senses.forget(guard);
    same(world.senses.props(guard), []);
  },

  'dispatchers have members, and collectives make them'(wits) {
    const world = worldOf(
      wits,
      `character soldier; dispatcher sergeant { leads soldier }
       behavior muster { spawn soldier when members.count < 1 }
       collective barracks { leads soldier; runs muster }`,
    );
    const { chain } = world;
    const barracks = world.spawn('barracks', 9);
    const [first, second] = world.spawnMany('sergeant', 2);
    step(world);
    const [{ kind, character, agent, dispatcher, dispatcherEntity }] = chain.readTurnover();
    same([kind, character, dispatcher, dispatcherEntity], ['spawned', 'soldier', barracks, 9n]);
    chain.setEntity(agent, 4);
    chain.join(agent, first);
    chain.transfer(agent, first, second);
    same([...chain.dispatchers(agent)], [barracks, second]);
    same([[...chain.members(first)], [...chain.members(second)]], [[], [agent]]);
    chain.withdraw(agent, second);
    refuses(() => chain.join(first, second), 'argument', /sergeant/);
    world.despawn(barracks);
    same(
      chain.readTurnover().map((item) => [item.kind, item.entity]),
      [['deleted', 4n]],
    );
  },
};
