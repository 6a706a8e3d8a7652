// Recording a world, and asking why an agent did what it did.
#nullable enable
using System;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>The bytes of a .witsrec file, opened for questions.</summary>
    public sealed unsafe class Recording : NativeObject
    {
        GCHandle pin;

        Recording(wits_recording* recording, GCHandle pin) : base(recording) => this.pin = pin;

        /// <summary>For the low layer.</summary>
        public wits_recording* Handle => (wits_recording*)Pointer;

        /// <summary>The bytes are copied. One that is cut short or damaged opens up to that place.</summary>
        public static Recording Open(ReadOnlySpan<byte> bytes)
        {
            var pin = GCHandle.Alloc(bytes.ToArray(), GCHandleType.Pinned);
            wits_recording* recording;
            wits_error error;
            int status =
                wits_recording_open((void*)pin.AddrOfPinnedObject(), (ulong)bytes.Length, null, &recording, &error);
            if (status != WITS_OK) pin.Free();
            WitsException.Check(status, &error);
            return new Recording(recording, pin);
        }

        /// <summary>
        /// What the agent of that name was running after a step, and why it was not running each alternative. A world's
        /// first step is 1. `node` is the end of a path, such as "grenade", or null for the whole tree.
        /// </summary>
        public string Why(string agent, long step, string? node = null)
        {
            byte* text;
            wits_error error;
            fixed (byte* who = Utf8.Terminated(agent), what = Utf8.Terminated(node))
                WitsException.Check(wits_why(Handle, who, unchecked((ulong)step), what, &text, &error), &error);
            return Utf8.Read(text);
        }

        private protected override void Free(void* pointer)
        {
            wits_recording_destroy((wits_recording*)pointer);
            pin.Free();
        }
    }

    // Passes a recording on to a stream, and keeps the exception that ended it, if one did.
    sealed unsafe class StreamRecorder
    {
        static readonly wits_recorder_desc_write trampoline = Write;

        readonly Stream stream;
        GCHandle self;

        public StreamRecorder(Stream stream, wits_recorder_desc* desc)
        {
            this.stream = stream ?? throw new ArgumentNullException(nameof(stream));
            self = GCHandle.Alloc(this);
            desc->context = (void*)GCHandle.ToIntPtr(self);
            desc->write = Marshal.GetFunctionPointerForDelegate(trampoline);
        }

        public ExceptionDispatchInfo? Thrown { get; private set; }

        public void Free() => self.Free();

        [AOT.MonoPInvokeCallback(typeof(wits_recorder_desc_write))]
        static int Write(void* context, void* bytes, ulong count)
        {
            var recorder = (StreamRecorder)GCHandle.FromIntPtr((IntPtr)context).Target!;
            try
            {
                recorder.stream.Write(new ReadOnlySpan<byte>(bytes, checked((int)count)));
                return 0;
            }
            catch (Exception exception) // which cannot pass through C
            {
                recorder.Thrown = ExceptionDispatchInfo.Capture(exception);
                return 1;
            }
        }
    }

    public sealed unsafe partial class World
    {
        StreamRecorder? recorder;

        /// <summary>Keeps at least this much of the latest game time in memory, for CopyRecording.</summary>
        public void StartRecording(Duration keep)
        {
            var desc = wits_recorder_desc.New();
            desc.keep = keep.Microseconds;
            Check(wits_record_start(Handle, &desc));
        }

        /// <summary>
        /// Writes a .witsrec file as the game goes on. The stream must not call the world. If it throws, the recording
        /// ends, the game goes on, and StopRecording throws the exception.
        /// </summary>
        public void StartRecording(Stream stream)
        {
            wits_world* world = Idle;
            var desc = wits_recorder_desc.New();
            var started = new StreamRecorder(stream, &desc);
            int status = wits_record_start(world, &desc);
            if (status == WITS_OK)
            {
                recorder = started;
                return;
            }
            started.Free();
            started.Thrown?.Throw();
            Check(status);
        }

        /// <summary>What is kept in memory, as a .witsrec file.</summary>
        public byte[] CopyRecording()
        {
            ulong size;
            Check(wits_record_copy(Handle, null, 0, &size));
            var bytes = new byte[size];
            fixed (byte* first = bytes) Check(wits_record_copy(Handle, first, size, &size));
            return bytes;
        }

        /// <summary>A stream is left open.</summary>
        public void StopRecording()
        {
            int status = wits_record_stop(Idle);
            StreamRecorder? stopped = recorder;
            recorder = null;
            stopped?.Free();
            stopped?.Thrown?.Throw();
            Check(status);
        }
    }
}
