// Values, to and from C, in memory that is used again.
#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;
using Wits.Interop;

namespace Wits
{
    // Copies C's values, so that nothing that the game is given points into memory that Wits may free.
    sealed unsafe class ValueReader
    {
        Value[] values = Array.Empty<Value>();
        int reads;

        // They last until the next call.
        public Span<Value> Read(wits_value* from, uint count)
        {
            reads = unchecked(reads + 1);
            int needed = (int)count;
            for (int i = 0; i < count; i++) needed += IsList(from[i]) ? (int)from[i].count : 0;
            if (needed > values.Length) values = new Value[2 * needed];
            int free = (int)count;
            for (int i = 0; i < count; i++)
            {
                values[i] = IsList(from[i]) ? Value.FromReader(this, reads, free, (int)from[i].count) : Item(from[i]);
                for (int j = 0; IsList(from[i]) && j < from[i].count; j++) values[free++] = Item(from[i].items[j]);
            }
            return Latest((int)count);
        }

        public Span<Value> Latest(int count) => values.AsSpan(0, count);

        public Value ReadOne(wits_value* from) => IsList(*from) ? Read(from, 1)[0] : Item(*from);

        public Span<Value> ItemsOf(int read, int start, int count) => read == reads
            ? values.AsSpan(start, count)
            : throw new InvalidOperationException("A later read has taken this list's place. Keep Items.ToArray().");

        static bool IsList(in wits_value value) => (DataType)value.type == DataType.List;

        static Value Item(in wits_value value) => (DataType)value.type switch
        {
            DataType.Float => (Value)value.number,
            DataType.Vec3 => (Value)(Vec3)value.vector,
            DataType.Entity => (Value)value.entity,
            DataType.Text => (Value)Utf8.Intern(value.text),
            DataType.Enum => new Value(DataType.Enum, value.integer, reference: Utf8.Intern(value.text)),
            DataType type => new Value(type, value.integer),
        };
    }

    // Lays values out for C, with their texts and items. What it gives lasts until its next call.
    sealed unsafe class ValueWriter
    {
        [ThreadStatic] static ValueWriter? shared;

        IntPtr memory;
        int capacity;
        byte* next;

        ~ValueWriter() => Marshal.FreeHGlobal(memory);

        // This thread's, for the arguments of a call that runs none of the game's code.
        public static ValueWriter Shared => shared ??= new ValueWriter();

        public wits_value* Write(Value value) => Write(MemoryMarshal.CreateReadOnlySpan(ref value, 1));

        public byte* WriteText(string? text) => text == null ? null : Write(text)->text;

        public wits_value* Write(ReadOnlySpan<Value> values)
        {
            int needed = Measure(values.Plain(), false);
            if (needed > capacity)
            {
                IntPtr larger = Marshal.AllocHGlobal(checked(2 * needed));
                Marshal.FreeHGlobal(memory);
                (memory, capacity) = (larger, 2 * needed);
            }
            next = (byte*)memory;
            return Place(values.Plain());
        }

        static int RoomFor(string text) => (Encoding.UTF8.GetByteCount(text) + 8) & ~7;

        static int Measure(Span<Value> values, bool isInList)
        {
            int bytes = checked(values.Length * sizeof(wits_value));
            foreach (ref readonly Value value in values)
            {
                if (value.reference is string text) bytes = checked(bytes + RoomFor(Utf8.Whole(text)));
                if (value.Type != DataType.List) continue;
                if (isInList) throw new WitsException(Status.Type, "a list cannot hold lists");
                bytes = checked(bytes + Measure(value.Items, true));
            }
            return bytes;
        }

        wits_value* Place(Span<Value> values)
        {
            var placed = (wits_value*)next;
            next += values.Length * sizeof(wits_value);
            for (int i = 0; i < values.Length; i++)
            {
                ref readonly Value value = ref values[i];
                wits_value* to = placed + i;
                *to = new wits_value { type = (uint)value.Type };
                switch (value.Type)
                {
                    case DataType.Float: to->number = value.Float; break;
                    case DataType.Vec3: to->vector = value.vector; break;
                    case DataType.Entity: to->entity = value.Entity; break;
                    case DataType.List:
                        to->count = (uint)value.Items.Length;
                        to->items = Place(value.Items);
                        break;
                    default: to->integer = value.integer; break;
                }
                if (value.reference is string text) to->text = Place(text);
            }
            return placed;
        }

        byte* Place(string text)
        {
            byte* placed = next;
            int room = RoomFor(text);
            placed[Encoding.UTF8.GetBytes(text, new Span<byte>(placed, room))] = 0;
            next += room;
            return placed;
        }
    }
}
