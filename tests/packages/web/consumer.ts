// A user's TypeScript, which is only type-checked. Each expected error shows that a type is not `any`.
import { WitsError, load } from 'wits';
import type { Moves, Native, Request, Vec3, World } from 'wits';
import * as api from 'wits/api';

const wits = await load();
const world: World = wits.createWorld(wits.compile({ 'a.wits': '' }, { settings: { speed: 2 } }), { seed: 1n });
const agents: BigUint64Array = world.spawnMany('guard', 10);
const health: Float32Array = world.getMany('health', agents, new Float32Array(10));
world.setMany('health', agents, health);
const search: Native = (call) => (call.state++ < 3n ? 'running' : call.tickChild(0));
world.bind('search', search);
const requests: Request[] = world.readRequests();
const isHeard: boolean = world.finish(requests[0], 'success', { x: 1, y: 2, z: 3 });
const moves: Moves = world.ground.moves(agents);
const path: Vec3[] | null = wits
  .bakeNavmesh({ vertices: [], indices: [] })
  .findPath({ x: 0, y: 0, z: 0 }, { x: 1, y: 0, z: 0 });
const isVisible: boolean = world.senses.props(agents[0])[0].isVisible;
const line: number = new WitsError('source', '').diagnostics[0].line;
const steps: bigint = wits.memory.read(api.wits_stats, wits.memory.create(api.wits_stats)).steps;
export const used = [isHeard, moves, path, isVisible, line, steps];

// @ts-expect-error an agent is a bigint
world.despawn(1);
// @ts-expect-error no such outcome
world.finish(requests[0], 'done');
// @ts-expect-error no such kind
void (requests[0].kind === 'begin');
// @ts-expect-error a native cannot wait
world.bind('search', async () => true);
// @ts-expect-error a batch is a typed array
world.setMany('health', agents, [1]);
// @ts-expect-error no such option
wits.bakeNavmesh({ vertices: [], indices: [] }, { radios: 1 });
// @ts-expect-error a duration of C's is a bigint
wits.c.wits_step(world.pointer, 1);
// @ts-expect-error no such field
wits.memory.create(api.wits_stats, { step: 1n });
