// A value of any of the language's types.
#nullable enable
using System;
using System.Globalization;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>
    /// Made by conversion from bool, int, float, Duration, Vec3, string or ulong (an entity), and read as its own type.
    /// It may be kept, but for a list that came from Wits: its Items throw after the next such call, so copy them.
    /// </summary>
    public readonly struct Value
    {
        // A list's items are in `reference`, an array or a reader, from `start`. The low half of `integer` is their
        // count, and the high half says which of the reader's reads they are from. A float is the vector's X.
        internal readonly long integer;
        internal readonly Vec3 vector;
        internal readonly object? reference;
        readonly int start;

        internal Value(DataType type, long integer = 0, Vec3 vector = default, object? reference = null, int start = 0)
        {
            Type = type;
            this.integer = integer;
            this.vector = vector;
            this.reference = reference;
            this.start = start;
        }

        public DataType Type { get; }

        public static implicit operator Value(bool value) => new Value(DataType.Bool, value ? 1 : 0);
        public static implicit operator Value(int value) => new Value(DataType.Int, value);
        public static implicit operator Value(float value) => new Value(DataType.Float, 0, new Vec3(value, 0, 0));
        public static implicit operator Value(Duration value) => new Value(DataType.Duration, value.Microseconds);
        public static implicit operator Value(Vec3 value) => new Value(DataType.Vec3, 0, value);
        public static implicit operator Value(ulong entity) => new Value(DataType.Entity, unchecked((long)entity));
        public static implicit operator Value(string text) => new Value(DataType.Text, reference: NotNull(text));
#if UNITY_5_3_OR_NEWER
        public static implicit operator Value(UnityEngine.Vector3 value) => new Value(DataType.Vec3, 0, value);
#endif

        /// <summary>An enum's member, by its place in the declaration.</summary>
        public static Value FromEnum(int place) => new Value(DataType.Enum, place);

        public static Value FromEnum(string name) => new Value(DataType.Enum, WITS_BY_NAME, reference: NotNull(name));

        /// <summary>The items are not copied.</summary>
        public static Value FromList(ArraySegment<Value> items) =>
            new Value(DataType.List, items.Count, default, items.Array, items.Offset);

        internal static Value FromReader(ValueReader reader, int read, int start, int count) =>
            new Value(DataType.List, (long)read << 32 | (uint)count, default, reader, start);

        public bool Bool => As(DataType.Bool).integer != 0;

        /// <summary>An int, or an enum's place in its declaration.</summary>
        public int Int => (int)As(Type == DataType.Enum ? Type : DataType.Int).integer;

        public float Float => As(DataType.Float).vector.X;
        public Duration Duration => new Duration(As(DataType.Duration).integer);
        public Vec3 Vec3 => As(DataType.Vec3).vector;
        public ulong Entity => unchecked((ulong)As(DataType.Entity).integer);

        /// <summary>A text, or an enum's name.</summary>
        public string Text => (string?)As(Type == DataType.Enum ? Type : DataType.Text).reference ?? "";

        public Span<Value> Items => As(DataType.List).reference is ValueReader reader
            ? reader.ItemsOf((int)(integer >> 32), start, unchecked((int)integer))
            : new Span<Value>((Value[]?)reference, start, (int)integer);

        public override string ToString() => Type switch
        {
            DataType.None => "none",
            DataType.Bool => Bool ? "true" : "false",
            DataType.Float => Float.ToString(CultureInfo.InvariantCulture),
            DataType.Duration => Duration.ToString(),
            DataType.Vec3 => Vec3.ToString(),
            DataType.Entity => $"entity {Entity}",
            DataType.List => $"[{string.Join(", ", Items.ToArray())}]",
            _ => (string?)reference ?? integer.ToString(CultureInfo.InvariantCulture),
        };

        Value As(DataType type) => Type == type ? this : throw Mismatch(type);

        WitsException Mismatch(DataType type) => new WitsException(Status.Type, $"the value is {Type}, not {type}");

        static string NotNull(string text) => text ?? throw new ArgumentNullException(nameof(text));
    }
}
