// The hash, snapshots, saves and hot reload.
#nullable enable
using System;
using System.Collections.Generic;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>An image of a world in memory, for rollback.</summary>
    public sealed unsafe class Snapshot : NativeObject
    {
        // Held, so that no later program can take its address and be mistaken for it.
        readonly WitsProgram program;

        internal Snapshot(wits_snapshot* snapshot, WitsProgram program) : base(snapshot)
        {
            this.program = program;
            program.Hold();
        }

        /// <summary>For the low layer.</summary>
        public wits_snapshot* Handle => (wits_snapshot*)Pointer;

        private protected override void Free(void* pointer)
        {
            wits_snapshot_destroy((wits_snapshot*)pointer);
            program.Release();
        }
    }

    /// <summary>A living agent.</summary>
    public readonly struct AgentInfo
    {
        internal unsafe AgentInfo(in wits_agent_info raw) =>
            (Agent, Character, Entity, Name) =
                (new Agent(raw.agent), new Id(raw.character), raw.entity, Utf8.Read(raw.name));

        public Agent Agent { get; }
        public Id Character { get; }
        public ulong Entity { get; }

        /// <summary>Empty if it has none.</summary>
        public string Name { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>
        /// A digest of all that can affect the future. Equal inputs give equal hashes on every platform.
        /// </summary>
        public ulong Hash()
        {
            ulong hash;
            Check(wits_world_hash(Handle, &hash));
            return hash;
        }

        public Snapshot TakeSnapshot()
        {
            wits_snapshot* snapshot = null;
            Check(wits_snapshot_take(Handle, &snapshot));
            return new Snapshot(snapshot, Program);
        }

        /// <summary>Writes over an earlier snapshot of the same program, and so needs no new memory.</summary>
        public void TakeSnapshot(Snapshot earlier)
        {
            wits_snapshot* snapshot = earlier.Handle;
            Check(wits_snapshot_take(Handle, &snapshot));
        }

        /// <summary>No request is made and no native is called: the game rolls itself back too.</summary>
        public void Restore(Snapshot snapshot) => Check(wits_snapshot_restore(Handle, snapshot.Handle));

        /// <summary>The whole world, as a portable file.</summary>
        public byte[] Save()
        {
            ulong size;
            Check(wits_save(Handle, null, 0, &size));
            var bytes = new byte[size];
            fixed (byte* first = bytes) Check(wits_save(Handle, first, size, &size));
            return bytes;
        }

        /// <summary>
        /// Replaces the world's state. Each action that is running comes as a request to resume. Returns what was
        /// dropped, converted or restarted, a line for each. If the save is damaged, the world is untouched.
        /// </summary>
        public string Load(ReadOnlySpan<byte> save)
        {
            fixed (byte* first = save.Plain()) Leave(wits_load(Enter(), first, (ulong)save.Length, null));
            return Utf8.Read(wits_load_report(Handle));
        }

        /// <summary>
        /// Moves the world to a program that was compiled with the world's own as `previous`, so that ids still hold.
        /// Returns what was dropped, converted or restarted. The old program is still the game's to dispose.
        /// </summary>
        public string Reload(WitsProgram program)
        {
            wits_program* next = program.Handle;
            int status = wits_reload(Enter(), next);
            if (status == WITS_OK)
            {
                program.Hold();
                Program.Release();
                Program = program;
            }
            Leave(status);
            return Utf8.Read(wits_load_report(Handle));
        }

        /// <summary>All that are alive, as to find them again after a load.</summary>
        public List<AgentInfo> ListAgents()
        {
            var agents = new List<AgentInfo>();
            var info = wits_agent_info.New();
            while (Unless(WITS_ERROR_NOT_FOUND, wits_next_agent(Handle, info.agent, &info)))
                agents.Add(new AgentInfo(info));
            return agents;
        }
    }
}
