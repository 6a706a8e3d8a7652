// Compiling source, and looking up what it declares.
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>A .wits file. Its name is for diagnostics.</summary>
    public sealed class Source
    {
        /// <summary>From the bytes of a file: UTF-8 or UTF-16, with any line ends.</summary>
        public Source(string name, byte[] bytes)
        {
            Name = name ?? throw new ArgumentNullException(nameof(name));
            Bytes = bytes ?? throw new ArgumentNullException(nameof(bytes));
        }

        public Source(string name, string text) : this(name, Encoding.UTF8.GetBytes(text)) { }

        public static Source FromFile(string path) => new Source(path, File.ReadAllBytes(path));

        public string Name { get; }
        public byte[] Bytes { get; }
    }

    /// <summary>An error or a warning. Lines and columns count from 1, in characters.</summary>
    public sealed class Diagnostic
    {
        internal unsafe Diagnostic(in wits_diagnostic raw)
        {
            IsError = raw.is_error != 0;
            (File, Code, Message) = (Utf8.Read(raw.file), Utf8.Read(raw.code), Utf8.Read(raw.message));
            (Line, Column, Length) = ((int)raw.line, (int)raw.column, (int)raw.length);
        }

        public bool IsError { get; }
        public string File { get; }
        public int Line { get; }
        public int Column { get; }
        public int Length { get; }

        /// <summary>Such as "unknown-name".</summary>
        public string Code { get; }

        public string Message { get; }

        public override string ToString() => $"{File}:{Line}:{Column}: {(IsError ? "error" : "warning")}: {Message}";
    }

    /// <summary>
    /// Compiled source. It never changes, so any number of worlds may share it, on any threads. Once disposed, it can
    /// still be used for as long as a world holds it.
    /// </summary>
    public sealed unsafe class WitsProgram : NativeObject
    {
        WitsProgram(wits_program* program, Diagnostic[] warnings) : base(program) => Warnings = warnings;

        /// <summary>For the low layer.</summary>
        public wits_program* Handle => (wits_program*)HeldPointer;

        public IReadOnlyList<Diagnostic> Warnings { get; }

        /// <exception cref="CompileException">The source has errors.</exception>
        public static WitsProgram Compile(params Source[] sources) => Compile(sources, null);

        /// <summary>
        /// Each setting is "NAME=VALUE", and replaces a parameter's value. `previous` is the program that this one is
        /// to replace by World.Reload, and whose ids it keeps.
        /// </summary>
        /// <exception cref="CompileException">The source has errors.</exception>
        public static WitsProgram Compile(
            IEnumerable<Source> sources, IEnumerable<string>? settings = null, WitsProgram? previous = null)
        {
            var pins = new List<GCHandle>();
            IntPtr Pin(object? array)
            {
                pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            }

            try
            {
                wits_source[] files = sources.Select(source => new wits_source
                {
                    name = (byte*)Pin(Utf8.Terminated(source.Name)),
                    bytes = (void*)Pin(source.Bytes),
                    length = (ulong)source.Bytes.Length,
                }).ToArray();
                IntPtr[] texts =
                    (settings ?? Array.Empty<string>()).Select(text => Pin(Utf8.Terminated(text))).ToArray();
                var desc = wits_program_desc.New();
                desc.sources = (wits_source*)Pin(files);
                desc.source_count = (uint)files.Length;
                desc.settings = (byte**)Pin(texts);
                desc.setting_count = (uint)texts.Length;
                desc.previous = previous == null ? null : previous.Handle;
                return Compile(&desc);
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }

        static WitsProgram Compile(wits_program_desc* desc)
        {
            wits_program* program;
            wits_diagnostics* diagnostics;
            int status = wits_compile(desc, &program, &diagnostics);
            if (status != WITS_ERROR_SOURCE) WitsException.Check(status);
            var found = new List<Diagnostic>();
            var one = wits_diagnostic.New();
            while (wits_diagnostics_get(diagnostics, (uint)found.Count, &one) == WITS_OK)
                found.Add(new Diagnostic(one));
            string text = Utf8.Read(wits_diagnostics_text(diagnostics));
            wits_diagnostics_destroy(diagnostics);
            if (status != WITS_OK) throw new CompileException(text, found.ToArray());
            return new WitsProgram(program, found.ToArray());
        }

        /// <summary>Throws if the program declares no such thing. Find each name once, at load.</summary>
        public Id Find(Kind kind, string name)
        {
            if (TryFind(kind, name, out Id id)) return id;
            throw new WitsException(
                Status.NotFound, $"the program has no {kind.ToString().ToLowerInvariant()} '{name}'");
        }

        public bool TryFind(Kind kind, string name, out Id id)
        {
            id = new Id(wits_find(Handle, (uint)kind, ValueWriter.Shared.WriteText(name)));
            return !id.IsNone;
        }

        public string NameOf(Id id)
        {
            var info = wits_info.New();
            WitsException.Check(wits_inspect(Handle, id.Raw, &info));
            return Utf8.Intern(info.name);
        }

        /// <summary>
        /// The members of an enum, in their places. It is the type of a fact, a memory, a parameter or a result, or of
        /// the argument with this index; for a list, that of its items. Empty if that is no enum.
        /// </summary>
        public List<string> ListMembers(Id id, int argument = WITS_OWN_TYPE)
        {
            var names = new List<string>();
            for (byte* name; (name = wits_enum_member(Handle, id.Raw, argument, (uint)names.Count)) != null;)
                names.Add(Utf8.Read(name));
            return names;
        }

        private protected override void Free(void* pointer) => wits_program_destroy((wits_program*)pointer);
    }
}
