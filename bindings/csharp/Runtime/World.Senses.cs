// Perception: lines of sight, percepts and beliefs.
#nullable enable
using System;
using System.Runtime.InteropServices;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>A line of sight for the game to test.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct SightRay
    {
        wits_ray raw;

        /// <summary>Who is looking.</summary>
        public readonly Agent Agent => new Agent(raw.agent);

        /// <summary>At what.</summary>
        public readonly ulong Entity => raw.entity;

        public readonly Vec3 From => raw.from;
        public readonly Vec3 To => raw.to;

        public bool IsBlocked
        {
            readonly get => raw.is_blocked != 0;
            set => raw.is_blocked = value ? 1u : 0u;
        }
    }

    /// <summary>A sound, a hit, or whatever else the game itself finds that an agent senses.</summary>
    public struct Percept
    {
        public Id Sense;

        /// <summary>The one who senses it, wherever it is; none for all within reach.</summary>
        public Agent Observer;

        /// <summary>What it comes from; or none, and Entity names something that is no agent.</summary>
        public Agent Source;

        public ulong Entity;
        public Vec3 Position;

        /// <summary>How far it carries; zero leaves that to the range of each one's sense.</summary>
        public float Reach;

        /// <summary>The awareness that it adds; zero is 1, which makes the source known at once.</summary>
        public float Strength;

        /// <summary>Also sent to each who senses it.</summary>
        public Id Stimulus;
    }

    /// <summary>What an agent believes of one thing: the language's members of the same names.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Prop
    {
        readonly wits_prop raw;

        public ulong Entity => raw.entity;
        public Duration Age => new Duration(raw.age);
        public Vec3 Position => raw.position;
        public Vec3 Velocity => raw.velocity;
        public Vec3 Predicted => raw.predicted;
        public float Awareness => raw.awareness;
        public float Confidence => raw.confidence;
        public bool IsKnown => raw.is_known != 0;
        public bool IsVisible => raw.is_visible != 0;
        public bool IsIdentified => raw.is_identified != 0;
        public bool IsHostile => raw.is_hostile != 0;
        public bool IsGone => raw.is_gone != 0;
    }

    public sealed unsafe partial class World
    {
        Navmesh? sight;

        /// <summary>
        /// The level's triangles block sight; with null nothing does. A budget of zero rays a step is no limit.
        /// </summary>
        public void SetSight(Navmesh? level, int rayBudget = 0) =>
            SetSenses(level, 0, level?.Up ?? UpAxis.Y, rayBudget);

        /// <summary>The game casts the rays, with ReadRays and AnswerRays after each step.</summary>
        public void SetSightByGame(int rayBudget = 0, UpAxis up = UpAxis.Y) =>
            SetSenses(null, WITS_RAYS_IN_BATCHES, up, rayBudget);

        /// <summary>
        /// Takes as many of the last step's rays as fit, and returns how many. Call it until that is zero.
        /// </summary>
        public int ReadRays(Span<SightRay> rays)
        {
            fixed (SightRay* first = rays)
                return (int)wits_read_rays(Idle, (wits_ray*)first, (uint)sizeof(wits_ray), (uint)rays.Length);
        }

        /// <summary>Hands them back with IsBlocked set, now or some steps later.</summary>
        public void AnswerRays(ReadOnlySpan<SightRay> rays)
        {
            fixed (SightRay* first = rays.Plain())
                Check(wits_answer_rays(Handle, (wits_ray*)first, (uint)sizeof(wits_ray), (uint)rays.Length));
        }

        /// <summary>It is sensed in the next step.</summary>
        public void Emit(in Percept percept)
        {
            var raw = wits_percept.New();
            raw.sense = percept.Sense.Raw;
            raw.observer = percept.Observer.Raw;
            raw.source = percept.Source.Raw;
            raw.entity = percept.Entity;
            raw.position = percept.Position;
            raw.reach = percept.Reach;
            raw.strength = percept.Strength;
            raw.stimulus = percept.Stimulus.Raw;
            Check(wits_emit_percept(Handle, &raw));
        }

        /// <summary>
        /// Writes as many of the agent's beliefs as fit, and returns how many it has, which is at most 64.
        /// </summary>
        public int GetProps(Agent agent, Span<Prop> props)
        {
            uint count, stride = (uint)sizeof(wits_prop);
            fixed (Prop* first = props)
                Check(wits_get_props(Handle, agent.Raw, (wits_prop*)first, stride, (uint)props.Length, &count));
            return (int)count;
        }

        /// <summary>The agent forgets all about the entity. Zero is everything.</summary>
        public void Forget(Agent agent, ulong entity) => Check(wits_forget(Handle, agent.Raw, entity));

        void SetSenses(Navmesh? level, uint flags, UpAxis up, int rayBudget)
        {
            var desc = wits_senses_desc.New();
            desc.flags = flags;
            desc.up = (uint)up;
            desc.ray_budget = checked((uint)rayBudget);
            desc.ground = level == null ? null : level.Handle;
            Check(wits_set_senses(Handle, &desc));
            level?.Hold();
            sight?.Release();
            sight = level;
        }
    }
}
