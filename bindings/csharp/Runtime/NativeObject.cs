// The lifetime of whatever owns native memory.
#nullable enable
using System;
using System.Threading;

namespace Wits
{
    /// <summary>
    /// Dispose these in any order: one that another still needs is freed with the last of them. There is no finalizer,
    /// as it would run on a thread of its own, perhaps while the low layer still uses the pointer.
    /// </summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        readonly void* pointer;
        int holders = 1;
        int isDisposed;

        private protected NativeObject(void* pointer) => this.pointer = pointer;

        private protected void* Pointer => isDisposed == 0 ? pointer : throw Disposed();

        // For what stays in use for as long as another holds it.
        private protected void* HeldPointer => Volatile.Read(ref holders) > 0 ? pointer : throw Disposed();

        public virtual void Dispose()
        {
            if (Interlocked.Exchange(ref isDisposed, 1) == 0) Release();
        }

        internal void Hold() => Interlocked.Increment(ref holders);

        internal void Release()
        {
            if (Interlocked.Decrement(ref holders) == 0) Free(pointer);
        }

        private protected abstract void Free(void* pointer);

        ObjectDisposedException Disposed() => new ObjectDisposedException(GetType().Name);
    }
}
