// Runs guard.wits. Put it on any object, and fill in its fields.
using System;
using System.Collections.Generic;
using UnityEngine;
using Wits;

public sealed class Guards : MonoBehaviour
{
    public WitsAsset[] sources;
    public MeshFilter[] level; // their meshes must be readable
    public Transform thief;
    public Transform[] guards;

    World world;
    Id position, facing, shout;
    Agent thiefAgent;
    Agent[] agents;

    void OnEnable()
    {
        using WitsProgram program = WitsProgram.Compile(Array.ConvertAll(sources, asset => asset.ToSource()));
        using Navmesh navmesh = Bake();
        world = new World(program); // it holds both for as long as it needs them
        world.SetGround(navmesh);
        world.SetSight(navmesh);
        position = program.Find(Kind.Fact, "position");
        facing = program.Find(Kind.Fact, "facing");
        shout = program.Find(Kind.Action, "shout");

        // A guard's entity is its index plus one, as zero is none.
        agents = new Agent[guards.Length];
        for (int i = 0; i < guards.Length; i++)
        {
            agents[i] = world.Spawn(program.Find(Kind.Character, "guard"), (ulong)i + 1);
            world.Set(program.Find(Kind.Fact, "post"), agents[i], guards[i].position);
        }
        thiefAgent = world.Spawn(program.Find(Kind.Character, "thief"), (ulong)guards.Length + 1);
    }

    void FixedUpdate()
    {
        if (world == null) return; // OnEnable has thrown, and the console says why
        world.Set(position, thiefAgent, thief.position);
        for (int i = 0; i < guards.Length; i++)
        {
            world.Set(position, agents[i], guards[i].position);
            world.Set(facing, agents[i], guards[i].forward);
        }

        world.Step(Duration.FromSeconds(Time.fixedDeltaTime));

        while (world.TryReadRequest(out Request request))
            if (request.Action == shout) Debug.Log(request.Arguments[0].Text, guards[request.Entity - 1]);
        for (int i = 0; i < guards.Length; i++)
        {
            Move move = world.GetMove(agents[i]);
            Vector3 velocity = move.Velocity;
            guards[i].position = move.Position;
            if (velocity.sqrMagnitude > 0.01f) guards[i].forward = velocity;
        }
    }

    void OnDisable()
    {
        world?.Dispose();
        world = null;
    }

    Navmesh Bake()
    {
        var vertices = new List<Vec3>();
        var indices = new List<int>();
        foreach (MeshFilter part in level)
        {
            foreach (int index in part.sharedMesh.triangles) indices.Add(vertices.Count + index);
            foreach (Vector3 vertex in part.sharedMesh.vertices) vertices.Add(part.transform.TransformPoint(vertex));
        }
        return Navmesh.Bake(vertices.ToArray(), indices.ToArray(), new BakeSettings { Radius = 0.4f });
    }
}
