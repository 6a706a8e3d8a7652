// The ground that a world stands on, and the velocities that its agents want.
#nullable enable
using System;
using System.Runtime.InteropServices;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>What the last step worked out for a body. The game moves it, and writes the fact `position`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Move
    {
        readonly wits_move raw;

        /// <summary>That the agent wants, in the plane, in meters a second.</summary>
        public Vec3 Velocity => raw.velocity;

        /// <summary>Where on the ground that leads in a step like the last; for a game with no physics.</summary>
        public Vec3 Position => raw.position;

        public MoveState State => (MoveState)raw.state;

        /// <summary>Of its last `go`, until another finds a path.</summary>
        public GoFailure Failure => (GoFailure)raw.failure;

        /// <summary>While it is walking, where its path ends.</summary>
        public Vec3 Goal => raw.goal;
    }

    public sealed unsafe partial class World
    {
        /// <summary>
        /// One level, baked for each size of agent. With none the ground is level, endless and without walls.
        /// </summary>
        public void SetGround(params Navmesh[] navmeshes)
        {
            var handles = new wits_navmesh*[navmeshes.Length];
            for (int i = 0; i < handles.Length; i++) handles[i] = navmeshes[i].Handle;
            fixed (wits_navmesh** first = handles)
            {
                var desc = wits_ground_desc.New();
                desc.up = handles.Length > 0 ? (uint)navmeshes[0].Up : WITS_NAV_UP_Y;
                desc.navmeshes = first;
                desc.navmesh_count = (uint)handles.Length;
                Check(wits_set_ground(Handle, &desc));
            }
        }

        public Move GetMove(Agent agent)
        {
            Move move;
            GetMoves(new ReadOnlySpan<Agent>(&agent, 1), new Span<Move>(&move, 1));
            return move;
        }

        public void GetMoves(ReadOnlySpan<Agent> agents, Span<Move> moves)
        {
            uint count = Rows(agents, moves.Length);
            fixed (ulong* who = Raw(agents))
            fixed (Move* first = moves)
                Check(wits_get_moves(Handle, who, (wits_move*)first, (uint)sizeof(wits_move), count));
        }

        /// <summary>
        /// Blocks the ground in an upright box, from the next step on. `id` is the game's own, and not zero; setting it
        /// again moves the box. `angle` is in radians, and turns the z axis toward the x axis if y is up.
        /// </summary>
        public void SetObstacle(ulong id, Vec3 center, Vec3 halfSize, float angle = 0)
        {
            var volume = wits_nav_volume.New();
            volume.id = id;
            volume.center = center;
            volume.half_size = halfSize;
            volume.angle = angle;
            volume.surface = WITS_NAV_BLOCKED;
            Check(wits_set_volume(Handle, &volume));
        }

        public void RemoveObstacle(ulong id) => Check(wits_remove_volume(Handle, id));
    }
}
