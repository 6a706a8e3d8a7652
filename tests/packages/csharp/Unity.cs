// Stand-ins for what the Unity package uses of Unity, written from its manual, and a scene that plays the sample.
using System;
using System.Reflection;
using UnityEditor.AssetImporters;
using UnityEngine;
using Wits;

static class Scene
{
    static void Main(string[] words)
    {
        var import = new AssetImportContext { assetPath = words[0] };
        new WitsImporter().OnImportAsset(import);
        // Unity's front faces run clockwise, in left-handed axes.
        var floor = new Mesh
        {
            vertices = new[]
            {
                new Vector3(-30, 0, -30), new Vector3(-30, 0, 30), new Vector3(30, 0, 30), new Vector3(30, 0, -30),
            },
            triangles = new[] { 0, 1, 2, 0, 2, 3 },
        };
        Transform guard = new Transform(), thief = new Transform { position = new Vector3(25, 0, 25) };
        var guards = new Guards
        {
            sources = new[] { (WitsAsset)import.mainObject },
            level = new[] { new MeshFilter { sharedMesh = floor } },
            thief = thief,
            guards = new[] { guard },
        };
        void Send(string message, int times = 1)
        {
            MethodInfo method = typeof(Guards).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance);
            while (times-- > 0) method.Invoke(guards, null);
        }
        Send("OnEnable");
        Send("FixedUpdate", 50);
        Console.WriteLine($"patrols: {guard.position.x > 1}");
        thief.position = new Vector3(10, 0, 4);
        Send("FixedUpdate", 200);
        Console.WriteLine($"catches: {guard.position.x > 8 && guard.position.z > 2}");
        Send("OnDisable");
    }
}

namespace AOT
{
    public class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }
}

namespace UnityEngine
{
    public class Object { }
    public class MonoBehaviour : Object { }
    public class SerializeField : Attribute { }
    public class HideInInspector : Attribute { }
    public class ScriptableObject : Object { public static T CreateInstance<T>() where T : new() => new T(); }
    public static class Time { public static float fixedDeltaTime => 0.02f; }
    public static class Debug { public static void Log(object message, Object context) => Console.WriteLine(message); }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public float sqrMagnitude => x * x + y * y + z * z;
    }

    public class Transform : Object
    {
        public Vector3 position { get; set; }
        public Vector3 forward { get; set; } = new Vector3(0, 0, 1);
        public Vector3 TransformPoint(Vector3 point) => point;
    }

    public class Mesh
    {
        public Vector3[] vertices { get; set; }
        public int[] triangles { get; set; }
    }

    public class MeshFilter
    {
        public Mesh sharedMesh { get; set; }
        public Transform transform { get; } = new Transform();
    }
}

namespace UnityEditor.AssetImporters
{
    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string ext) { } }
    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext context); }

    public class AssetImportContext
    {
        public string assetPath { get; set; }
        public UnityEngine.Object mainObject { get; private set; }
        public void AddObjectToAsset(string identifier, UnityEngine.Object asset) { }
        public void SetMainObject(UnityEngine.Object asset) => mainObject = asset;
    }
}
