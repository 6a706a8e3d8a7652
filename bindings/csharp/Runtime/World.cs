// A world: its lifetime, its agents, and the step.
#nullable enable
using System;
using System.Runtime.InteropServices;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>Agents and everything that they know. Use one world from one thread at a time.</summary>
    public sealed unsafe partial class World : NativeObject
    {
        readonly wits_pool* pool;

        /// <summary>`threads` counts the caller, and changes no result.</summary>
        public World(WitsProgram program, ulong seed = 0, int threads = 1)
            : base(Create(program, seed, threads, out wits_pool* made))
        {
            pool = made;
            Program = program;
            program.Hold();
        }

        /// <summary>For the low layer.</summary>
        public wits_world* Handle => (wits_world*)Pointer;

        /// <summary>The one that it was made with, or last reloaded to.</summary>
        public WitsProgram Program { get; private set; }

        /// <summary>The sum of all steps.</summary>
        public Duration Time => new Duration(Stats.time);

        public long StepCount => (long)Stats.steps;
        public int AgentCount => (int)Stats.agents;

        wits_stats Stats
        {
            get
            {
                var stats = wits_stats.New();
                Check(wits_world_stats(Handle, &stats));
                return stats;
            }
        }

        /// <summary>Throws, with the world's message, unless a call of the low layer gave WITS_OK.</summary>
        public void Check(int status)
        {
            if (status == WITS_OK) return;
            // A world that is busy cannot write its message, as several threads may be calling it.
            if (status == WITS_ERROR_BUSY) throw Busy();
            throw new WitsException((Status)status, Utf8.Read(wits_world_error(Handle)));
        }

        /// <summary>`entity` is the game's own id for the agent, which comes back with each of its requests.</summary>
        public Agent Spawn(Id character, ulong entity = 0)
        {
            ulong agent;
            Check(wits_spawn(Handle, character.Raw, &entity, &agent, 1));
            return new Agent(agent);
        }

        /// <summary>Fills `agents` with new ones. `entities` has one for each, or is empty.</summary>
        public void Spawn(Id character, Span<Agent> agents, ReadOnlySpan<ulong> entities = default)
        {
            uint count = entities.IsEmpty ? (uint)agents.Length : Rows(agents, entities.Length);
            fixed (ulong* made = Raw(agents), ids = entities.Plain())
                Check(wits_spawn(Handle, character.Raw, ids, made, count));
        }

        /// <summary>What `why` and the viewer call the agent.</summary>
        public void SetName(Agent agent, string name) =>
            Check(wits_set_name(Handle, agent.Raw, ValueWriter.Shared.WriteText(name)));

        /// <summary>Halts the agent now: its cancels, and the requests of its clean-up, are there to be read.</summary>
        public void Despawn(Agent agent) => Leave(wits_despawn(Enter(), agent.Raw));

        /// <summary>Adds to the game time, and lets the agents think.</summary>
        public void Step(Duration elapsed) => Leave(wits_step(Enter(), elapsed.Microseconds));

        /// <summary>Halts nothing: despawn first whatever must clean up.</summary>
        public override void Dispose()
        {
            if (isRunning) throw Busy();
            base.Dispose();
        }

        private protected override void Free(void* pointer)
        {
            wits_world_destroy((wits_world*)pointer);
            wits_pool_destroy(pool);
            foreach (GCHandle native in natives.Values) native.Free();
            recorder?.Free();
            sight?.Release();
            Program.Release();
        }

        static wits_world* Create(WitsProgram program, ulong seed, int threads, out wits_pool* made)
        {
            if (threads < 1 || threads > 64) throw new ArgumentOutOfRangeException(nameof(threads), "It is 1 to 64.");
            var desc = wits_world_desc.New();
            desc.program = (program ?? throw new ArgumentNullException(nameof(program))).Handle;
            desc.seed = seed;
            wits_pool* pool = null;
            if (threads > 1) WitsException.Check(wits_pool_create((uint)threads, null, &pool));
            desc.jobs = wits_pool_jobs(pool);
            wits_world* world;
            wits_error error;
            int status = wits_world_create(&desc, &world, &error);
            if (status != WITS_OK) wits_pool_destroy(pool);
            WitsException.Check(status, &error);
            made = pool;
            return world;
        }

        // For a call that has one status which is an answer, and no failure.
        bool Unless(int answer, int status)
        {
            if (status != answer) Check(status);
            return status != answer;
        }

        static WitsException Busy() => new WitsException(Status.Busy, "a callback cannot call its own world");

        static Span<ulong> Raw(ReadOnlySpan<Agent> agents) => MemoryMarshal.Cast<Agent, ulong>(agents.Plain());

        static uint Rows(ReadOnlySpan<Agent> agents, int others) => agents.Length == others
            ? (uint)others
            : throw new ArgumentException($"There are {agents.Length} agents, but the other span has {others} items.");
    }
}
