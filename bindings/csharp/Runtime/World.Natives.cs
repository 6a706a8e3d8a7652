// Conditions, actions and composites that are written in C#. A game needs none.
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using Wits.Interop;
using static Wits.Interop.Api;

namespace Wits
{
    /// <summary>
    /// Runs inside a step, on any of the world's threads, and must not call the world. A condition gives Success for
    /// true. If it throws, that counts as its failure, and the step throws the exception when it is complete.
    /// </summary>
    public delegate Outcome Native(Call call);

    /// <summary>One call of a native.</summary>
    public readonly unsafe ref struct Call
    {
        readonly wits_call* call;
        readonly CallFrame frame;

        internal Call(wits_call* call, CallFrame frame)
        {
            this.call = call;
            this.frame = frame;
            frame.Begin(call);
        }

        /// <summary>For the low layer.</summary>
        public wits_call* Handle => call;

        public Phase Phase => (Phase)call->phase;
        public Agent Agent => new Agent(call->agent);
        public ulong Entity => call->entity;
        public Duration Time => new Duration(call->time);

        /// <summary>Read them again after TickChild or HaltChild, which may change them.</summary>
        public Span<Value> Arguments => frame.ArgumentsOf(call);

        /// <summary>
        /// The action's own: zero at the start, then as it was left. It is hashed, saved and rolled back.
        /// </summary>
        public ref ulong State => ref call->state;

        /// <summary>Like State, for a composite, but it outlasts the run.</summary>
        public ref ulong Memory => ref call->memory;

        public int ChildCount => (int)call->child_count;

        /// <summary>For an action that declares a result, as it succeeds.</summary>
        public void SetResult(Value result) => frame.Result = result;

        /// <summary>Writes the memory that was given as this argument, which is declared with `writes`.</summary>
        public void SetOutput(int argument, Value value)
        {
            if (call->outputs == null) throw new InvalidOperationException("The native is not declared with `writes`.");
            frame.Outputs[argument] = value;
        }

        /// <summary>Starts a composite's child, or ticks it if it is running.</summary>
        public Outcome TickChild(int child) => (Outcome)wits_tick_child(frame.Flush(call), unchecked((uint)child));

        public void HaltChild(int child) => wits_halt_child(frame.Flush(call), unchecked((uint)child));
    }

    // The managed memory of a call. A composite's children run inside its call, so each thread has a stack of them.
    sealed unsafe class CallFrame
    {
        [ThreadStatic] static Stack<CallFrame>? spare;

        readonly ValueReader reader = new ValueReader();
        readonly ValueWriter writer = new ValueWriter();
        Value[] written = Array.Empty<Value>(); // an output for each argument, and then the result
        int count;
        bool isRead; // the reader has the arguments as they now are

        public Span<Value> Outputs => written.AsSpan(0, count);
        public ref Value Result => ref written[count];

        public static CallFrame Take() => (spare ??= new Stack<CallFrame>()).Count > 0 ? spare.Pop() : new CallFrame();

        public void GiveBack() => spare!.Push(this);

        public void Begin(wits_call* call)
        {
            count = (int)call->argument_count;
            isRead = false;
            if (written.Length <= count) written = new Value[count + 1];
            Array.Clear(written, 0, count + 1);
        }

        public Span<Value> ArgumentsOf(wits_call* call)
        {
            if (isRead) return reader.Latest(count);
            isRead = true;
            return reader.Read(call->arguments, call->argument_count);
        }

        // Wits takes the outputs at the end of the call, and also before each child, which may read them.
        public wits_call* Flush(wits_call* call)
        {
            wits_value* values = writer.Write(written.AsSpan(0, count + 1));
            for (int i = 0; i < count; i++)
                if (values[i].type != WITS_TYPE_NONE) call->outputs[i] = values[i];
            if (values[count].type != WITS_TYPE_NONE) call->result = values[count];
            Outputs.Clear();
            isRead = false;
            return call;
        }
    }

    public sealed unsafe partial class World
    {
        // IL2CPP can give C only a static method with this attribute, so all natives go through one.
        static readonly wits_native trampoline = RunNative;

        readonly Dictionary<uint, GCHandle> natives = new Dictionary<uint, GCHandle>();
        bool isRunning;
        ExceptionDispatchInfo? thrown;

        /// <summary>
        /// Gives whatever is declared `native` its function. A world steps once all of them have one.
        /// </summary>
        public void Bind(Id id, Native function)
        {
            wits_world* world = Idle;
            var context =
                GCHandle.Alloc(Tuple.Create(this, function ?? throw new ArgumentNullException(nameof(function))));
            IntPtr entry = Marshal.GetFunctionPointerForDelegate(trampoline);
            int status = wits_bind(world, id.Raw, entry, (void*)GCHandle.ToIntPtr(context));
            if (status != WITS_OK) context.Free();
            Check(status);
            if (natives.TryGetValue(id.Raw, out GCHandle earlier)) earlier.Free();
            natives[id.Raw] = context;
        }

        [AOT.MonoPInvokeCallback(typeof(wits_native))]
        static uint RunNative(void* context, wits_call* call)
        {
            var (world, function) = (Tuple<World, Native>)GCHandle.FromIntPtr((IntPtr)context).Target!;
            CallFrame frame = CallFrame.Take();
            try
            {
                Outcome outcome = function(new Call(call, frame));
                frame.Flush(call);
                return (uint)outcome;
            }
            catch (Exception exception) // which cannot pass through C
            {
                Interlocked.CompareExchange(ref world.thrown, ExceptionDispatchInfo.Capture(exception), null);
                return WITS_FAILURE;
            }
            finally
            {
                frame.GiveBack();
            }
        }

        wits_world* Idle => isRunning ? throw Busy() : Handle;

        // These two go round a call that may run the game's code.
        wits_world* Enter()
        {
            wits_world* world = Idle;
            isRunning = true;
            return world;
        }

        void Leave(int status)
        {
            isRunning = false;
            Interlocked.Exchange(ref thrown, null)?.Throw();
            Check(status);
        }
    }
}

#if !UNITY_5_3_OR_NEWER
namespace AOT
{
    // Unity has its own. Compilers that work ahead of time know it by its name.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
#endif
