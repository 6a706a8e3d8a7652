// Writing and reading facts, memories and parameters.
#nullable enable
using System;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    public sealed unsafe partial class World
    {
        readonly ValueReader gotten = new ValueReader();

        /// <summary>Writes one agent's fact, memory or parameter.</summary>
        public void Set(Id id, Agent agent, Value value) =>
            Check(wits_set(Handle, id.Raw, agent.Raw, ValueWriter.Shared.Write(value)));

        /// <summary>Gives it its character's value again.</summary>
        public void Reset(Id id, Agent agent) => Check(wits_set(Handle, id.Raw, agent.Raw, null));

        /// <summary>Reads one. A list's items last until this reads another list.</summary>
        public Value Get(Id id, Agent agent)
        {
            wits_value value;
            Check(wits_get(Handle, id.Raw, agent.Raw, &value));
            return gotten.ReadOne(&value);
        }

        /// <summary>
        /// Writes one fact of many agents. A row with a stale handle or a bad value is skipped, the others are written,
        /// and then it throws.
        /// </summary>
        public void Set(Id fact, ReadOnlySpan<Agent> agents, ReadOnlySpan<bool> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (bool* what = values.Plain())
                Check(wits_set_bools(Handle, fact.Raw, who, (byte*)what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Set(Id, ReadOnlySpan{Agent}, ReadOnlySpan{bool})"/>
        public void Set(Id fact, ReadOnlySpan<Agent> agents, ReadOnlySpan<int> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (int* what = values.Plain())
                Check(wits_set_ints(Handle, fact.Raw, who, what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Set(Id, ReadOnlySpan{Agent}, ReadOnlySpan{bool})"/>
        public void Set(Id fact, ReadOnlySpan<Agent> agents, ReadOnlySpan<float> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (float* what = values.Plain())
                Check(wits_set_floats(Handle, fact.Raw, who, what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Set(Id, ReadOnlySpan{Agent}, ReadOnlySpan{bool})"/>
        public void Set(Id fact, ReadOnlySpan<Agent> agents, ReadOnlySpan<Duration> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (Duration* what = values.Plain())
                Check(wits_set_durations(Handle, fact.Raw, who, (long*)what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Set(Id, ReadOnlySpan{Agent}, ReadOnlySpan{bool})"/>
        public void Set(Id fact, ReadOnlySpan<Agent> agents, ReadOnlySpan<Vec3> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (Vec3* what = values.Plain())
                Check(wits_set_vectors(Handle, fact.Raw, who, (wits_vec3*)what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Set(Id, ReadOnlySpan{Agent}, ReadOnlySpan{bool})"/>
        public void Set(Id fact, ReadOnlySpan<Agent> agents, ReadOnlySpan<ulong> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (ulong* what = values.Plain())
                Check(wits_set_entities(Handle, fact.Raw, who, what, Rows(agents, values.Length)));
        }

        /// <summary>
        /// Reads one fact or memory of many agents. If a handle is stale, it reads the rest and throws.
        /// </summary>
        public void Get(Id id, ReadOnlySpan<Agent> agents, Span<bool> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (bool* what = values)
                Check(wits_get_bools(Handle, id.Raw, who, (byte*)what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Get(Id, ReadOnlySpan{Agent}, Span{bool})"/>
        public void Get(Id id, ReadOnlySpan<Agent> agents, Span<int> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (int* what = values)
                Check(wits_get_ints(Handle, id.Raw, who, what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Get(Id, ReadOnlySpan{Agent}, Span{bool})"/>
        public void Get(Id id, ReadOnlySpan<Agent> agents, Span<float> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (float* what = values)
                Check(wits_get_floats(Handle, id.Raw, who, what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Get(Id, ReadOnlySpan{Agent}, Span{bool})"/>
        public void Get(Id id, ReadOnlySpan<Agent> agents, Span<Duration> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (Duration* what = values)
                Check(wits_get_durations(Handle, id.Raw, who, (long*)what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Get(Id, ReadOnlySpan{Agent}, Span{bool})"/>
        public void Get(Id id, ReadOnlySpan<Agent> agents, Span<Vec3> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (Vec3* what = values)
                Check(wits_get_vectors(Handle, id.Raw, who, (wits_vec3*)what, Rows(agents, values.Length)));
        }

        /// <inheritdoc cref="Get(Id, ReadOnlySpan{Agent}, Span{bool})"/>
        public void Get(Id id, ReadOnlySpan<Agent> agents, Span<ulong> values)
        {
            fixed (ulong* who = Raw(agents))
            fixed (ulong* what = values)
                Check(wits_get_entities(Handle, id.Raw, who, what, Rows(agents, values.Length)));
        }
    }
}
