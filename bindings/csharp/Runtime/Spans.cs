// Reading spans on every runtime.
using System;
using System.Runtime.InteropServices;

namespace Wits
{
    static class Spans
    {
        // In Debian's Mono a ReadOnlySpan cannot be indexed or pinned: those members lack a modifier that .NET Standard
        // gives them. So the binding reads them through this, and gives the game only plain spans.
        public static Span<T> Plain<T>(this ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);
    }
}
