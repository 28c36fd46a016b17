// Each scene prints what test_unity.py looks at.
using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using Mindbench;
using UnityEngine;

static class Scenes
{
    static readonly TextAsset Heist = new TextAsset(File.ReadAllText("heist.json"));
    static MindRuntime minds;

    static void Main(string[] arguments)
    {
        Thread.CurrentThread.CurrentCulture = new System.Globalization.CultureInfo("de-DE");
        typeof(Scenes).GetMethod(arguments[0]).Invoke(null, null);
        Scene.Unload();
    }

    static void Show(FormattableString text) => Console.WriteLine(FormattableString.Invariant(text));

    static void NewScene()
    {
        Scene.Unload();
        minds = new GameObject("minds").AddComponent<MindRuntime>();
        minds.config = Heist;
        minds.routes = new[] { new GameObject("round").transform };
        foreach (Vector3 corner in new[] { new Vector3(-2, 0, 4), new Vector3(-6, 0, 4) })
        {
            Transform point = new GameObject("point").transform;
            point.position = corner;
            point.SetParent(minds.routes[0]);
        }
    }

    static MindAgent Guard(string property = "patrol_route", string value = "round", GameObject walker = null)
    {
        MindAgent guard = walker?.AddComponent<NavMeshWalker>() ?? new GameObject("guard").AddComponent<MindAgent>();
        guard.transform.position = new Vector3(-2, 1, 0);
        guard.type = guard.archetype = "guard";
        guard.faction = "guards";
        guard.properties = new[] { new MindProperty { id = property, value = value } };
        return guard;
    }

    static MindAgent Thief(float x, float z)
    {
        MindAgent thief = new GameObject("thief").AddComponent<MindAgent>();
        thief.transform.position = new Vector3(x, 1, z);
        thief.type = "thief";
        thief.faction = "thieves";
        return thief;
    }

    static bool Knows(MindAgent guard, MindAgent thief) => minds.Runtime.Believed(guard.Subject, thief.Subject, "position").IsKnown;

    public static void Sample()
    {
        new GameObject("sample").AddComponent<GuardSample>().config = Heist;
        Scene.Play(30);
        minds = (MindRuntime)Scene.Components.Find(each => each is MindRuntime);
        Show($"caught {minds.Actor.Value(minds.Runtime["thief"], "caught").X}");
    }

    public static void FrameRates()
    {
        foreach (double frame in new[] { 0.01, 0.35 })
        {
            NewScene();
            Transform guard = Guard().transform;
            Scene.Play(1.05, frame);
            Value point = minds.Actor.Value(minds.Runtime["guard"], "position");
            Show($"{minds.Runtime.Tick} {guard.position.x:F3} {guard.position.y:F3} {guard.position.z:F3} {guard.eulerAngles.y:F3} {point.Y:F3}");
        }
    }

    public static void Senses()
    {
        NewScene();
        minds.walls = new LayerMask { value = 1 };
        MindAgent guard = Guard("health", "99.5");
        MindAgent[] thieves = { Thief(-2, 5), Thief(-2, -5), Thief(-2, 12), Thief(1, 5) };
        Scene.Play(0.02);
        Show($"{string.Join(" ", Array.ConvertAll(thieves, thief => Knows(guard, thief)))} {minds.Actor.Value(guard.Subject, "health").X}");

        NewScene();
        Guard();
        minds.Happened += news => Show($"{news.Kind} {news.Name}");
        Scene.Play(0.5);
        minds.MakeNoise(new Vector3(-2, 0, -30), 10, 5);
        Scene.Play(0.5);
        Show($"nearer");
        minds.MakeNoise(new Vector3(-2, 0, -3), 10, 5);
        Scene.Play(0.5);
        Subject noise = minds.Runtime.Running(minds.Runtime["guard"], "investigate_noise");
        Scene.Play(5);
        Show($"over {noise.IsDiscarded}");
    }

    public static void Escape()
    {
        NewScene();
        Guard();
        MindAgent thief = Thief(-2, 5);
        minds.Happened += news =>
        {
            if (news.Kind == EventKind.Started) Show($"{news.Name}");
        };
        Scene.Play(0.5);
        thief.transform.position = new Vector3(50, 1, 50);
        Scene.Play(4);
    }

    public static void Pooling()
    {
        NewScene();
        MindAgent guard = Guard(), thief = Thief(-2, 5);
        Scene.Play(0.5);
        Subject former = thief.Subject;
        Show($"{Knows(guard, thief)}");
        thief.gameObject.SetActive(false);
        thief.gameObject.SetActive(true);
        thief.transform.position = new Vector3(50, 1, 50);
        Scene.Play(0.5);
        Show($"{Knows(guard, thief)} {former.IsDiscarded} {thief.Subject.Id} {minds.Actor.Value(thief.Subject, "home").X}");
    }

    public static void Saving()
    {
        NewScene();
        MindAgent guard = Guard(), thief = Thief(-2, 5);
        Scene.Play(0.5);
        string saved = minds.Save();

        NewScene();
        guard = Guard();
        thief = Thief(50, 50);
        minds.Restore(saved);
        try { minds.Restore("{}"); }
        catch (MindSaveException) { Show($"refused"); }
        Scene.Play(0.02);
        Show($"{Knows(guard, thief)} {minds.Runtime.Tick}");
    }

    public static void TakingOver()
    {
        NewScene();
        Guard();
        Scene.Play(0.02);
        minds.MakeNoise(new Vector3(90, 0, 90), 1, 0.5);
        string saved = minds.Save();

        NewScene();
        MindAgent body = new GameObject("body").AddComponent<MindAgent>(), thief = Thief(0, 0.5f);
        body.id = "guard";
        minds.Restore(saved);
        Subject noise = minds.Runtime["noise 1"];
        Scene.Play(1);
        Show($"sees {Knows(body, thief)}");
        Show($"over {noise.IsDiscarded}");
    }

    public static void Mistakes()
    {
        NewScene();
        minds.config = null;
        Scene.Play(0.5);

        NewScene();
        Guard().archetype = "gaurd";
        Guard("health", "lots");
        Guard("helth", "3");
        Thief(9, 9).id = "twin";
        Thief(9, 9).id = "twin";
        MindAgent guard = Guard();
        Scene.Play(1);
        Show($"walked {guard.transform.position.z > 0.5}");
    }

    public static void NavMesh()
    {
        NewScene();
        var walker = new GameObject("guard");
        walker.AddComponent<UnityEngine.AI.NavMeshAgent>();
        Guard(walker: walker);
        float farthest = 0;
        for (int look = 0; look < 100; look++)
        {
            Scene.Play(0.1);
            farthest = Math.Min(farthest, walker.transform.position.x);
        }
        Show($"{farthest:F2}");
    }

    public static void Link()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        foreach (bool isDebugBuild in new[] { false, true })
        {
            Scene.IsDebugBuild = isDebugBuild;
            NewScene();
            Guard();
            minds.port = ((IPEndPoint)listener.LocalEndpoint).Port;
            minds.connect = true;
            minds.record = isDebugBuild;
            Time.timeScale = 0.5f;
            Scene.Play(0.02);
            Show($"> linking {minds.Runtime.LinkStatus != ""} {Application.runInBackground}");
        }
        using (TcpClient client = listener.AcceptTcpClient())
        {
            var orders = new StreamWriter(client.GetStream()) { AutoFlush = true, NewLine = "\n" };
            orders.WriteLine("{\"kind\":\"pause\",\"paused\":true}");
            PlayUntil(() => minds.IsPaused);
            int tick = minds.Runtime.Tick;
            Scene.Play(1);
            Show($"> paused {Time.timeScale} {minds.Runtime.Tick - tick}");
            orders.WriteLine("{\"kind\":\"step\"}");
            PlayUntil(() => minds.Runtime.Tick > tick && minds.IsPaused);
            Show($"> stepped {minds.Runtime.Tick - tick}");
        }
        PlayUntil(() => !minds.IsPaused);
        Show($"> alone {Time.timeScale}");
    }

    static void PlayUntil(Func<bool> isDone)
    {
        DateTime deadline = DateTime.UtcNow.AddSeconds(30);
        while (!isDone())
        {
            if (DateTime.UtcNow > deadline) throw new TimeoutException();
            Scene.Play(0.02);
            Thread.Sleep(2);
        }
    }
}
