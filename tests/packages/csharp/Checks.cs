// Runs the checks of the C# binding. There is no test framework, as one assembly runs on both .NET and Mono.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Wits;
using Wits.Interop;

static partial class Checks
{
    static readonly Duration Frame = Duration.FromSeconds(0.05);

    // The checks are the public methods.
    static void Main(string[] words)
    {
        if (words.Contains("layouts"))
        {
            PrintLayouts();
            return;
        }
        foreach (MethodInfo check in typeof(Checks).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            try
            {
                check.Invoke(null, null);
                Console.WriteLine($"ok {check.Name}");
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {check.Name}: {failure.InnerException}");
            }
        }
    }

    static void PrintLayouts()
    {
        Marshal.PrelinkAll(typeof(Api)); // throws if the library lacks a function
        foreach (MethodInfo function in typeof(Api).GetMethods().Where(method => method.IsStatic))
            Console.WriteLine(function.Name);
        foreach (Type type in typeof(Api).Assembly.GetTypes().Where(t => t.IsValueType && t.Name.StartsWith("wits_")))
        {
            Console.WriteLine($"{type.Name} is {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields())
                Console.WriteLine($"{type.Name}.{field.Name} at {Marshal.OffsetOf(type, field.Name)}");
        }
    }

    static void Equal<T>(T actual, T expected, [CallerLineNumber] int line = 0)
    {
        if (!Equals(actual, expected)) throw new Exception($"line {line}: {actual}, and not {expected}");
    }

    static void True(bool condition, [CallerLineNumber] int line = 0) => Equal(condition, true, line);

    static T Throws<T>(Action action, string words = "", [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception) when (exception.Message.Contains(words))
        {
            return exception;
        }
        throw new Exception($"line {line}: nothing was thrown");
    }

    static WitsProgram Compile(string text) => WitsProgram.Compile(new Source("game.wits", text));
    static Id Fact(this World world, string name) => world.Program.Find(Kind.Fact, name);
    static Id Memory(this World world, string name) => world.Program.Find(Kind.Memory, name);

    static Agent Spawn(this World world, string character, ulong entity = 0) =>
        world.Spawn(world.Program.Find(Kind.Character, character), entity);

    // Such as "Cancel rest(); Start flee(3)".
    static string Requests(this World world)
    {
        string all = "";
        while (world.TryReadRequest(out Request request))
        {
            string arguments = string.Join(", ", request.Arguments.ToArray());
            all += $"; {request.Kind} {world.Program.NameOf(request.Action)}({arguments})";
        }
        return all.TrimStart(';', ' ');
    }

    static string Stepped(this World world)
    {
        world.Step(Frame);
        return world.Requests();
    }
}
