// Text, to and from C.
#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Wits.Interop
{
    public static unsafe class Utf8
    {
        const int MostKept = 4096;

        [ThreadStatic] static Dictionary<ulong, (byte[] Bytes, string Text)>? kept;

        /// <summary>A new string, which is empty for null.</summary>
        public static string Read(byte* text) => text == null ? "" : Encoding.UTF8.GetString(BytesOf(text));

        /// <summary>The bytes with a zero after them, to be pinned with `fixed`. Null stays null.</summary>
        public static byte[]? Terminated(string? text) =>
            text == null ? null : Encoding.UTF8.GetBytes(Whole(text) + '\0');

        internal static string Whole(string text) =>
            text.IndexOf('\0') < 0 ? text : throw new ArgumentException("A text cannot hold the character zero.");

        // The same string each time, so that a text in a request is garbage only once. It goes by the bytes, as a load
        // may put another text at the same address.
        internal static string Intern(byte* text)
        {
            if (text == null) return "";
            Span<byte> bytes = BytesOf(text);
            ulong hash = 14695981039346656037;
            foreach (byte part in bytes) hash = unchecked((hash ^ part) * 1099511628211);
            kept ??= new Dictionary<ulong, (byte[], string)>();
            if (kept.TryGetValue(hash, out var entry) && bytes.SequenceEqual(entry.Bytes)) return entry.Text;
            if (kept.Count == MostKept) kept.Clear();
            kept[hash] = entry = (bytes.ToArray(), Encoding.UTF8.GetString(bytes));
            return entry.Text;
        }

        static Span<byte> BytesOf(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return new Span<byte>(text, length);
        }
    }
}
