// A position or a direction.
#nullable enable
using System;
using Wits.Interop;

namespace Wits
{
    /// <summary>
    /// In meters. Any engine's vectors of three floats can be cast to a span of these, without a copy.
    /// </summary>
    [Serializable]
    public struct Vec3 : IEquatable<Vec3>
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vec3(wits_vec3 v) => new Vec3(v.x, v.y, v.z);
        public static implicit operator wits_vec3(Vec3 v) => new wits_vec3 { x = v.X, y = v.Y, z = v.Z };
        public static implicit operator Vec3(System.Numerics.Vector3 v) => new Vec3(v.X, v.Y, v.Z);
        public static implicit operator System.Numerics.Vector3(Vec3 v) => new System.Numerics.Vector3(v.X, v.Y, v.Z);
#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec3(UnityEngine.Vector3 v) => new Vec3(v.x, v.y, v.z);
        public static implicit operator UnityEngine.Vector3(Vec3 v) => new UnityEngine.Vector3(v.X, v.Y, v.Z);
#endif

        public readonly bool Equals(Vec3 other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);
        public override readonly bool Equals(object? other) => other is Vec3 same && Equals(same);
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
