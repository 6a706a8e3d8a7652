// The game of embed.c, in JavaScript: an intruder walks past a guard, who patrols, gives chase, and gives up.
import { load } from 'wits';

const text = `fact intruder: float = 100
action patrol()
action chase(speed: float)
memory laps: int
composite count(total: int) native writes total
behavior watch { priority { chase(speed: 4) while intruder < 10; count(laps) { patrol() } } }
character guard { runs watch }
`;

const wits = await load();
const program = wits.compile({ 'guard.wits': text });
const world = wits.createWorld(program);

// Runs its child, and adds one to its argument each time that the child succeeds.
world.bind('count', (call) => {
  if (call.phase === 'halt') return; // the child is halted for it
  const outcome = call.tickChild(0);
  call.setOutput(0, call.arguments[0] + (outcome === 'success' ? 1 : 0));
  return outcome;
});

const guard = world.spawn('guard');
let doing;
for (let second = 0; second < 12; second++) {
  world.set('intruder', guard, Math.abs(25 - 5 * second)); // facts in,
  if (second === 9 && doing) world.finish(doing, 'success'); // results back,
  world.step(1);
  for (const request of world.readRequests()) {
    // and requests out
    const speed = request.arguments.length ? ` at ${request.arguments[0]} m/s` : '';
    console.log(`${String(second).padStart(2)} s: ${request.kind} ${request.action}${speed}`);
    if (request.kind === 'start') doing = request;
  }
}
console.log(`hash ${world.hash().toString(16).padStart(16, '0')}`);
world.dispose();
program.dispose();
