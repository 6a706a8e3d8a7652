// embed.c in C#: an intruder walks past a guard, who patrols, gives chase, and gives up.
using System;
using Wits;

const string Text = @"fact intruder: float = 100
action patrol()
action chase(speed: float)
memory laps: int
composite count(total: int) native writes total
behavior watch { priority { chase(speed: 4) while intruder < 10; count(laps) { patrol() } } }
character guard { runs watch }
";

using WitsProgram program = WitsProgram.Compile(new Source("guard.wits", Text));
using var world = new World(program);

// Runs its child, and adds one to its argument each time that the child succeeds.
world.Bind(program.Find(Kind.Composite, "count"), call =>
{
    if (call.Phase == Phase.Halt) return Outcome.Failure; // the child is halted for it
    Outcome outcome = call.TickChild(0);
    call.SetOutput(0, call.Arguments[0].Int + (outcome == Outcome.Success ? 1 : 0));
    return outcome;
});

Id intruder = program.Find(Kind.Fact, "intruder");
Agent guard = world.Spawn(program.Find(Kind.Character, "guard"));
Ticket doing = default;
for (int second = 0; second < 12; second++)
{
    float distance = Math.Abs(25 - 5 * second);
    world.Set(intruder, guard, distance); // facts in,
    if (second == 9) world.Finish(doing); // results back,
    world.Step(Duration.FromSeconds(1));
    while (world.TryReadRequest(out Request request)) // and requests out
    {
        bool isStart = request.Kind == RequestKind.Start;
        string speed = request.Arguments.IsEmpty ? "" : $" at {request.Arguments[0].Float} m/s";
        Console.WriteLine($"{second,2} s: {(isStart ? "start" : "cancel")} {program.NameOf(request.Action)}{speed}");
        if (isStart) doing = request.Ticket;
    }
}
Console.WriteLine($"hash {world.Hash():x16}");
