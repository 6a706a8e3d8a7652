// Stand-ins for what docs/godot.md uses of Godot, written from its manual, and a scene that plays the page's script.
using System;
using Godot;

static partial class Checks
{
    public static void TheGodotScriptWalksItsBody()
    {
        // Godot's front faces run clockwise, in right-handed axes.
        Vector3 a = new Vector3(-20, 0, -20), b = new Vector3(20, 0, -20),
            c = new Vector3(20, 0, 20), d = new Vector3(-20, 0, 20);
        var body = new CharacterBody3D();
        var minds = new Minds
        {
            Level = new MeshInstance3D { Mesh = new Mesh { Faces = new[] { a, b, c, a, c, d } } },
            Body = body,
        };
        minds._Ready();
        for (int i = 0; i < 300; i++) minds._PhysicsProcess(1 / 60.0);
        minds._Notification((int)Node.NotificationPredelete);
        True(body.GlobalPosition.X > 9);
        Equal(GD.Printed, "All quiet.");
    }
}

namespace Godot
{
    public class ExportAttribute : Attribute { }
    public static class FileAccess
    {
        public static byte[] GetFileAsBytes(string path) => System.IO.File.ReadAllBytes(path.Replace("res://", ""));
    }

    public static class GD
    {
        public static string Printed = "";
        public static void Print(string what) => Printed += what;
    }

    public struct Vector3
    {
        public float X, Y, Z;
        public Vector3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
    }

    public class Node
    {
        public const long NotificationPredelete = 1;
        public virtual void _Ready() { }
        public virtual void _PhysicsProcess(double delta) { }
        public virtual void _Notification(int what) { }
    }

    public class Mesh
    {
        public Vector3[] Faces;
        public Vector3[] GetFaces() => Faces;
    }

    public class MeshInstance3D : Node
    {
        public Mesh Mesh { get; set; }
        public Vector3 ToGlobal(Vector3 point) => point;
    }

    public class CharacterBody3D : Node
    {
        public Vector3 GlobalPosition { get; set; }
        public Vector3 Velocity { get; set; }

        public bool MoveAndSlide()
        {
            GlobalPosition = new Vector3(GlobalPosition.X + Velocity.X / 60, 0, GlobalPosition.Z + Velocity.Z / 60);
            return false;
        }
    }
}
