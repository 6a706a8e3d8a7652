// Failures.
#nullable enable
using System;
using System.Collections.Generic;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>Wits refused a call. The message is its own.</summary>
    public class WitsException : Exception
    {
        public WitsException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }

        /// <summary>
        /// Throws unless a call of the low layer gave WITS_OK. Give it the call's error, if it has one.
        /// </summary>
        public static unsafe void Check(int status, wits_error* error = null)
        {
            if (status == WITS_OK) return;
            throw new WitsException(
                (Status)status, Utf8.Read(error != null ? error->message : wits_status_text(status)));
        }
    }

    /// <summary>The source has errors. The message has them all, each with its source line.</summary>
    public sealed class CompileException : WitsException
    {
        internal CompileException(string message, Diagnostic[] diagnostics) : base(Status.Source, message) =>
            Diagnostics = diagnostics;

        /// <summary>The errors and the warnings, in source order.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }
}
