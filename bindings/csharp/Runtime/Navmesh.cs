// Baking, loading and asking a navmesh.
#nullable enable
using System;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>The agent that a navmesh is for, and how finely it is baked. Zero always means the default.</summary>
    public struct BakeSettings
    {
        public UpAxis Up;

        /// <summary>
        /// Ground is the side toward which the cross product (b - a) x (c - a) points, as in glTF and in Unity.
        /// Set this if it is the other, as in Godot.
        /// </summary>
        public bool FlipsWinding;

        /// <summary>How far the ground keeps from walls and drops; 0.6. For none, give -1.</summary>
        public float Radius;

        /// <summary>The headroom that an agent needs; 2.</summary>
        public float Height;

        /// <summary>The tallest step; 0.9. For none, give -1.</summary>
        public float Climb;

        /// <summary>The steepest ground; 45.</summary>
        public float SlopeDegrees;

        /// <summary>A voxel's width; 0.3.</summary>
        public float Cell;

        /// <summary>A voxel's height; 0.2.</summary>
        public float CellHeight;
    }

    /// <summary>The ground of a level, with its triangles. Any number of worlds and threads may share one.</summary>
    public sealed unsafe class Navmesh : NativeObject
    {
        Navmesh(wits_navmesh* navmesh) : base(navmesh) { }

        /// <summary>For the low layer.</summary>
        public wits_navmesh* Handle => (wits_navmesh*)Pointer;

        public UpAxis Up => (UpAxis)Info.up;

        /// <summary>Of the walkable ground, in square meters.</summary>
        public float Area => Info.area;

        wits_nav_info Info
        {
            get
            {
                var info = wits_nav_info.New();
                WitsException.Check(wits_nav_get_info(Handle, &info));
                return info;
            }
        }

        /// <summary>
        /// Bakes a triangle soup, which need not be closed or welded. There are three indices for each.
        /// </summary>
        public static Navmesh Bake(
            ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices, BakeSettings settings = default)
        {
            if (indices.Length % 3 != 0) throw new ArgumentException("Each triangle has three.", nameof(indices));
            var raw = wits_nav_settings.New();
            raw.up = (uint)settings.Up;
            raw.radius = settings.Radius;
            raw.height = settings.Height;
            raw.climb = settings.Climb;
            raw.slope_degrees = settings.SlopeDegrees;
            raw.cell = settings.Cell;
            raw.cell_height = settings.CellHeight;
            wits_navmesh* navmesh;
            wits_error error;
            fixed (Vec3* points = vertices.Plain())
            fixed (int* corners = settings.FlipsWinding ? Flipped(indices) : indices.Plain())
            {
                var geometry = wits_nav_geometry.New();
                geometry.vertices = (wits_vec3*)points;
                geometry.vertex_count = (uint)vertices.Length;
                geometry.indices = (uint*)corners;
                geometry.triangle_count = (uint)indices.Length / 3;
                WitsException.Check(wits_nav_bake(&geometry, &raw, null, &navmesh, &error), &error);
            }
            return new Navmesh(navmesh);
        }

        /// <summary>Reads what Save or `wits bake` wrote.</summary>
        public static Navmesh Load(ReadOnlySpan<byte> bytes)
        {
            wits_navmesh* navmesh;
            wits_error error;
            fixed (byte* first = bytes.Plain())
                WitsException.Check(wits_nav_load(first, (ulong)bytes.Length, null, &navmesh, &error), &error);
            return new Navmesh(navmesh);
        }

        public byte[] Save()
        {
            ulong size;
            WitsException.Check(wits_nav_save(Handle, null, 0, &size));
            var bytes = new byte[size];
            fixed (byte* first = bytes) WitsException.Check(wits_nav_save(Handle, first, size, &size));
            return bytes;
        }

        /// <summary>The nearest ground within `reach`, which may be infinite.</summary>
        public bool TryFindNearest(Vec3 position, float reach, out Vec3 ground)
        {
            wits_nav_point point = default;
            bool isFound = IsFound(wits_nav_nearest(Handle, (wits_vec3*)&position, reach, &point));
            ground = point.position;
            return isFound;
        }

        /// <summary>Whether one of the level's triangles is in the way.</summary>
        public bool IsBlocked(Vec3 from, Vec3 to) =>
            IsFound(wits_nav_raycast(Handle, (wits_vec3*)&from, (wits_vec3*)&to, null));

        private protected override void Free(void* pointer) => wits_nav_destroy((wits_navmesh*)pointer);

        static bool IsFound(int status)
        {
            if (status != WITS_ERROR_NOT_FOUND) WitsException.Check(status);
            return status == WITS_OK;
        }

        static int[] Flipped(ReadOnlySpan<int> indices)
        {
            int[] flipped = indices.ToArray();
            for (int i = 0; i < flipped.Length; i += 3) Array.Reverse(flipped, i, 3);
            return flipped;
        }
    }
}
