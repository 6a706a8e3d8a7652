// The handles, each a type of its own so that one cannot be given for another. `default` is none.
#nullable enable
using System;

namespace Wits
{
    /// <summary>A name in a program. It is small and counts from 1, so it can index an array.</summary>
    public readonly struct Id : IEquatable<Id>
    {
        /// <summary>As the C API has it.</summary>
        public readonly uint Raw;

        public Id(uint raw) => Raw = raw;

        public bool IsNone => Raw == 0;

        public bool Equals(Id other) => Raw == other.Raw;
        public override bool Equals(object? other) => other is Id same && Equals(same);
        public override int GetHashCode() => Raw.GetHashCode();
        public override string ToString() => $"id {Raw}";
        public static bool operator ==(Id a, Id b) => a.Raw == b.Raw;
        public static bool operator !=(Id a, Id b) => a.Raw != b.Raw;
    }

    /// <summary>An agent of a world. Once it is despawned its handle is stale.</summary>
    public readonly struct Agent : IEquatable<Agent>
    {
        /// <summary>As the C API has it.</summary>
        public readonly ulong Raw;

        public Agent(ulong raw) => Raw = raw;

        public bool IsNone => Raw == 0;

        /// <summary>Small, so that it can index an array. A later agent may be given it again.</summary>
        public int Index => unchecked((int)Raw);

        public bool Equals(Agent other) => Raw == other.Raw;
        public override bool Equals(object? other) => other is Agent same && Equals(same);
        public override int GetHashCode() => Raw.GetHashCode();
        public override string ToString() => $"agent {Raw}";
        public static bool operator ==(Agent a, Agent b) => a.Raw == b.Raw;
        public static bool operator !=(Agent a, Agent b) => a.Raw != b.Raw;
    }

    /// <summary>One run of one action.</summary>
    public readonly struct Ticket : IEquatable<Ticket>
    {
        /// <summary>As the C API has it.</summary>
        public readonly ulong Raw;

        public Ticket(ulong raw) => Raw = raw;

        public bool IsNone => Raw == 0;

        public bool Equals(Ticket other) => Raw == other.Raw;
        public override bool Equals(object? other) => other is Ticket same && Equals(same);
        public override int GetHashCode() => Raw.GetHashCode();
        public override string ToString() => $"ticket {Raw}";
        public static bool operator ==(Ticket a, Ticket b) => a.Raw == b.Raw;
        public static bool operator !=(Ticket a, Ticket b) => a.Raw != b.Raw;
    }
}
