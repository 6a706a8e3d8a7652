// Game time.
#nullable enable
using System;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>Whole microseconds. It is no TimeSpan, whose FromSeconds rounds to milliseconds on Mono.</summary>
    public readonly struct Duration : IEquatable<Duration>
    {
        public readonly long Microseconds;

        public Duration(long microseconds) => Microseconds = microseconds;

        /// <summary>To the nearest microsecond.</summary>
        public static Duration FromSeconds(double seconds)
        {
            double microseconds = Math.Round(seconds * WITS_SECOND);
            if (Math.Abs(microseconds) < long.MaxValue) return new Duration((long)microseconds);
            throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "It is too long, or not a number.");
        }

        public double Seconds => (double)Microseconds / WITS_SECOND;

        public bool Equals(Duration other) => Microseconds == other.Microseconds;
        public override bool Equals(object? other) => other is Duration same && Equals(same);
        public override int GetHashCode() => Microseconds.GetHashCode();
        public override string ToString() => FormattableString.Invariant($"{Seconds}s");
        public static bool operator ==(Duration a, Duration b) => a.Microseconds == b.Microseconds;
        public static bool operator !=(Duration a, Duration b) => a.Microseconds != b.Microseconds;
    }
}
