// Moving, perception, dispatchers, state and recording.
using System;
using System.IO;
using System.Linq;
using Wits;

static partial class Checks
{
    const string Coward = @"
        fact health: float = 100
        action rest(); action flee(speed: float)
        behavior mind { priority { flee(3) while health < 25; rest() } }
        character coward { runs mind }";

    // A floor of 20 by 20 m, and a wall across its middle from z = -10 to z = 5.
    static Navmesh BakeYard(BakeSettings settings = default) => Navmesh.Bake(
        new[]
        {
            new Vec3(-10, 0, -10), new Vec3(-10, 0, 10), new Vec3(10, 0, 10), new Vec3(10, 0, -10),
            new Vec3(0, 0, -10), new Vec3(0, 3, -10), new Vec3(0, 3, 5), new Vec3(0, 0, 5),
        },
        new[] { 0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7 },
        settings);

    public static void ANavmeshIsBakedSavedAndAsked()
    {
        using Navmesh baked = BakeYard(), wide = BakeYard(new BakeSettings { Radius = 2 });
        byte[] file = baked.Save();
        using Navmesh yard = Navmesh.Load(file);
        True(yard.Area == baked.Area && yard.Area > 300 && wide.Area < 250);
        True(yard.TryFindNearest(new Vec3(5, 1, 5), 2, out Vec3 ground) && ground.X == 5 && Math.Abs(ground.Y) < 0.3);
        True(!yard.TryFindNearest(new Vec3(50, 0, 0), 2, out _));
        True(yard.IsBlocked(new Vec3(-5, 1, 0), new Vec3(5, 1, 0)) &&
            !yard.IsBlocked(new Vec3(-5, 1, 8), new Vec3(5, 1, 8)));
        Equal(Throws<WitsException>(() => Navmesh.Load(file.AsSpan(0, 99))).Status, Status.Data);
        Equal(Throws<WitsException>(() => BakeYard(new BakeSettings { FlipsWinding = true })).Status, Status.Data);
        Throws<WitsException>(() => Navmesh.Bake(new Vec3[3], new[] { 0, 1, -1 }), "triangle");
    }

    public static unsafe void AWalkerGoesRoundTheWallUnlessTheGapIsBlocked()
    {
        using WitsProgram program = Compile("behavior m { go(vec3(5, 0, 0)); wait }\ncharacter c { runs m }");
        using var world = new World(program);
        using (Navmesh yard = BakeYard())
        {
            world.SetGround(yard);
            GiveTerrain(world, yard);
        }
        Id position = world.Fact("position");
        Move Walk(out float farthest)
        {
            Agent agent = world.Spawn("c");
            world.Set(position, agent, new Vec3(-5, 0, 0));
            farthest = 0;
            Move move = default;
            for (int i = 0; i < 200; i++)
            {
                world.Step(Frame);
                move = world.GetMove(agent);
                world.Set(position, agent, move.Position);
                farthest = Math.Max(farthest, move.Position.Z);
            }
            world.Despawn(agent);
            return move;
        }
        True(Walk(out float z).Position.X > 4 && z > 5);
        world.SetObstacle(1, new Vec3(0, 0, 8), new Vec3(1, 2, 4));
        Equal(Walk(out _).Failure, GoFailure.Unreachable);
        world.RemoveObstacle(1);
        True(Walk(out _).Position.X > 4);

        // An eighth of a turn takes a bar along z to where x and z are equal, as Unity's and Godot's yaw do.
        world.SetObstacle(2, new Vec3(5, 0, 0), new Vec3(0.2f, 2, 4), (float)Math.PI / 4);
        world.Step(Frame);
        Wits.Interop.wits_navmesh* changed;
        world.Check(Wits.Interop.Api.wits_get_ground(world.Handle, 0.4f, &changed));
        Wits.Interop.wits_vec3 under = new Vec3(7, 0, 2), beside = new Vec3(7, 0, -2);
        Wits.Interop.wits_nav_point point;
        Equal((Status)Wits.Interop.Api.wits_nav_nearest(changed, &under, 0.3f, &point), Status.NotFound);
        Equal((Status)Wits.Interop.Api.wits_nav_nearest(changed, &beside, 0.3f, &point), Status.Ok);
    }

    public static void AGuardSeesOnlyWithAClearLineAndHearsThroughWalls()
    {
        using WitsProgram program = Compile(@"
            faction guards { hostile thieves }; faction thieves
            sense sight; sense hearing
            behavior m { wait }
            character guard { runs m; faction = guards }; character thief { faction = thieves }");
        using var world = new World(program);
        using (Navmesh yard = BakeYard()) world.SetSight(yard);
        Agent guard = world.Spawn("guard", 1), thief = world.Spawn("thief", 2);
        world.Set(world.Fact("position"), new[] { guard, thief }, new[] { new Vec3(-5, 0, 0), new Vec3(5, 0, 0) });
        var (props, rays) = (new Prop[4], new SightRay[4]);
        int Watch(bool isBlocked)
        {
            for (int i = 0; i < 20; i++)
            {
                world.Step(Frame);
                if (world.ReadRays(rays) == 0) continue;
                Equal((rays[0].Agent, rays[0].Entity, rays[0].From.X, rays[0].To.X), (guard, 2ul, -5f, 5f));
                rays[0].IsBlocked = isBlocked;
                world.AnswerRays(rays.AsSpan(0, 1));
            }
            return world.GetProps(guard, props);
        }
        Equal(Watch(false), 0);
        world.Emit(
            new Percept { Sense = program.Find(Kind.Sense, "hearing"), Source = thief, Position = new Vec3(4, 0, 1) });
        True(Watch(false) == 1 && props[0].IsKnown && !props[0].IsVisible && props[0].Position.Z == 1);
        world.Forget(guard, 2);
        world.SetSightByGame();
        Equal(Watch(true), 0);
        True(Watch(false) == 1 && props[0].IsVisible && props[0].IsHostile && props[0].Entity == 2);
    }

    public static void DispatchersLeadSpawnAndTalk()
    {
        using WitsProgram program = Compile(@"
            command eat(course: int); report fed(course: int)
            behavior live { await eat { report fed(course) } }
            character diner { runs live }
            behavior fill { spawn diner when members.count == 0 }
            collective inn { leads diner; runs fill }
            dispatcher waiter { leads diner }");
        using var world = new World(program);
        Agent inn = world.Spawn("inn"), ann = world.Spawn("waiter"), bob = world.Spawn("waiter");
        world.Step(Frame);
        True(world.TryReadTurnover(out Turnover made) && !world.TryReadTurnover(out _));
        Equal((made.Kind, made.Dispatcher, program.NameOf(made.Character)), (TurnoverKind.Spawned, inn, "diner"));
        world.SetEntity(made.Agent, 7);
        world.Join(made.Agent, ann);
        world.Transfer(made.Agent, ann, bob);
        var found = new Agent[2];
        True(world.GetDispatchers(made.Agent, found) == 2 && found[1] == bob);
        True(world.GetMembers(bob, found) == 1 && found[0] == made.Agent);
        world.Withdraw(made.Agent, bob);
        Equal(world.GetMembers(bob, default), 0);
        Throws<WitsException>(() => world.Join(ann, bob), "waiter");
        Throws<WitsException>(() => world.GiveOrder(ann, "charge"), "squad");
        world.Subscribe(program.Find(Kind.Report, "fed"));
        world.Post(program.Find(Kind.Command, "eat"), made.Agent, new Value[] { 3 });
        Equal(world.Stepped() + world.Stepped(), "Report fed(3)");
    }

    public static void SnapshotsSavesAndReloadsKeepTheState()
    {
        WitsProgram program = Compile(Coward);
        using World world = new World(program, seed: 5), other = new World(program);
        Agent agent = world.Spawn("coward", 9);
        Id health = world.Fact("health");
        world.SetName(agent, "Zoë");
        Equal(world.Stepped(), "Start rest()");
        ulong hash = world.Hash();
        using Snapshot snapshot = world.TakeSnapshot();
        world.Set(health, agent, 10f);
        Equal(world.Stepped(), "Cancel rest(); Start flee(3)");
        byte[] save = world.Save();
        True(world.Hash() != hash);
        world.Restore(snapshot);
        Equal((world.Hash(), world.Time), (hash, Frame));

        Equal(Throws<WitsException>(() => other.Load(save.AsSpan(1))).Status, Status.Data);
        Equal(other.Load(save), "");
        Equal(other.Requests(), "Resume flee(3)");
        AgentInfo info = other.ListAgents().Single();
        Equal((info.Agent, info.Entity, info.Name), (agent, 9ul, "Zoë"));

        var edited = new[] { new Source("game.wits", Coward.Replace("rest", "doze")) };
        using WitsProgram next = WitsProgram.Compile(edited, previous: program);
        program.Dispose();
        True(world.Reload(next).Contains("rest"));
        Equal(world.Stepped(), "Cancel rest(); Start doze()");
        Equal(world.Fact("health"), health);
        Throws<WitsException>(() => world.Restore(snapshot), "program");
        other.Step(Frame); // which still holds the first program
    }

    public static void ARecordingSaysWhy()
    {
        using WitsProgram program = Compile(Coward);
        using var world = new World(program);
        world.SetName(world.Spawn("coward"), "ann");
        void Ask(byte[] file)
        {
            using Recording recording = Recording.Open(file);
            string why = recording.Why("ann", world.StepCount, "flee");
            if (!why.Contains("health (100) < 25")) throw new Exception(why);
            Throws<WitsException>(() => recording.Why("bob", world.StepCount), "ann");
        }
        world.StartRecording(Duration.FromSeconds(5));
        world.Step(Frame);
        Ask(world.CopyRecording());
        world.StopRecording();

        var stream = new MemoryStream();
        world.StartRecording(stream);
        Throws<WitsException>(() => world.StartRecording(Stream.Null), "record");
        GC.Collect();
        world.Step(Frame);
        world.StopRecording();
        Ask(stream.ToArray());

        world.StartRecording(stream);
        stream.Dispose();
        world.Step(Frame);
        Throws<ObjectDisposedException>(world.StopRecording);
        Throws<WitsException>(() => Recording.Open(new byte[9]), "recording");
    }
}
