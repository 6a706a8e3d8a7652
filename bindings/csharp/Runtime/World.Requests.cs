// Requests and their results, stimuli and messages.
#nullable enable
using System;
using System.Runtime.InteropServices;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>
    /// What an agent wants of the game. Its arguments last until the next is read, so keep only its parts.
    /// </summary>
    public readonly ref struct Request
    {
        internal Request(in wits_request raw, Span<Value> arguments)
        {
            Kind = (RequestKind)raw.kind;
            Action = new Id(raw.action);
            Agent = new Agent(raw.agent);
            Entity = raw.entity;
            Ticket = new Ticket(raw.ticket);
            Arguments = arguments;
        }

        public RequestKind Kind { get; }

        /// <summary>The action, or the command or report.</summary>
        public Id Action { get; }

        public Agent Agent { get; }

        /// <summary>As given to Spawn.</summary>
        public ulong Entity { get; }

        public Ticket Ticket { get; }

        /// <summary>In the declared order. A cancel has none.</summary>
        public Span<Value> Arguments { get; }
    }

    public sealed unsafe partial class World
    {
        readonly ValueReader requested = new ValueReader();

        /// <summary>Takes the next request. They come in the order of the agents, and cancels before starts.</summary>
        public bool TryReadRequest(out Request request)
        {
            // One at a time, so that those which the game has not seen stay in the world, and in its snapshots.
            wits_request raw;
            bool isThere = wits_read_requests(Idle, &raw, (uint)sizeof(wits_request), 1) != 0;
            request = isThere ? new Request(raw, requested.Read(raw.arguments, raw.argument_count)) : default;
            return isThere;
        }

        /// <summary>
        /// Ends an action. False if it had already been canceled or finished, which is part of any game.
        /// </summary>
        public bool Finish(Ticket ticket, Outcome outcome = Outcome.Success) =>
            Unless(WITS_ERROR_STALE, wits_finish(Handle, ticket.Raw, (uint)outcome));

        /// <summary>Ends many with success, and faster. False if any had already ended; the others count.</summary>
        public bool Finish(ReadOnlySpan<Ticket> tickets)
        {
            fixed (ulong* first = MemoryMarshal.Cast<Ticket, ulong>(tickets.Plain()))
                return Unless(WITS_ERROR_STALE, wits_finish_batch(Handle, first, null, (uint)tickets.Length));
        }

        /// <summary>Ends it with success and its result. False if it had already ended.</summary>
        public bool FinishWith(Ticket ticket, Value result) =>
            Unless(WITS_ERROR_STALE, wits_finish_with(Handle, ticket.Raw, ValueWriter.Shared.Write(result)));

        /// <summary>
        /// The agents notice it in the next step. Arguments at the end that have defaults may be left out.
        /// </summary>
        public void Stimulate(Id stimulus, ReadOnlySpan<Agent> agents, ReadOnlySpan<Value> arguments = default)
        {
            wits_value* values = ValueWriter.Shared.Write(arguments);
            fixed (ulong* who = Raw(agents))
                Check(wits_stimulate(Handle, stimulus.Raw, who, (uint)agents.Length, values, (uint)arguments.Length));
        }

        public void Stimulate(Id stimulus, Agent agent, ReadOnlySpan<Value> arguments = default) =>
            Stimulate(stimulus, MemoryMarshal.CreateReadOnlySpan(ref agent, 1), arguments);

        /// <summary>Gives a command to each of the agents, or makes a report in the name of each.</summary>
        public void Post(
            Id message, ReadOnlySpan<Agent> agents, ReadOnlySpan<Value> arguments = default, Duration delay = default)
        {
            var raw = wits_message.New();
            raw.id = message.Raw;
            raw.arguments = ValueWriter.Shared.Write(arguments);
            raw.argument_count = (uint)arguments.Length;
            raw.delay = delay.Microseconds;
            fixed (ulong* who = Raw(agents)) Check(wits_post(Handle, &raw, who, (uint)agents.Length));
        }

        public void Post(Id message, Agent agent, ReadOnlySpan<Value> arguments = default, Duration delay = default) =>
            Post(message, MemoryMarshal.CreateReadOnlySpan(ref agent, 1), arguments, delay);

        /// <summary>Whether every command or report of this kind is to come as a request too.</summary>
        public void Subscribe(Id message, bool isWanted = true) =>
            Check(wits_subscribe(Handle, message.Raw, isWanted ? 1u : 0u));
    }
}
