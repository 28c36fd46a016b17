namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using UnityEngine;

    /// <summary>
    /// Runs a config for all the scene's MindAgents, at its own tick whatever the frame rate. A scene has one. Subclass it
    /// to supply host functions, queries and hooks.
    /// </summary>
    [AddComponentMenu("Mindbench/Mind Runtime")]
    [DisallowMultipleComponent]
    public class MindRuntime : MonoBehaviour
    {
        [Tooltip("The JSON file that Mindbench exported.")]
        public TextAsset config;
        [Tooltip("In seconds.")]
        public double tickLength = 0.1;
        public int seed;
        [Tooltip("The most agents that think on one tick, or 0 for no limit.")]
        public int maxAgents;
        [Tooltip("Each is named as its route, and its children are the points.")]
        public Transform[] routes = new Transform[0];

        [Header("Senses")]
        [Tooltip("Turn it off to call Observe yourself.")]
        public bool senses = true;
        [Tooltip("Seconds between one agent's looks.")]
        public double lookInterval = 0.2;
        [Tooltip("The layers that block sight. Leave out those of the agents.")]
        public LayerMask walls;
        public float eyeHeight = 1.5f;

        [Header("Workbench")]
        [Tooltip("Connect to the workbench, from the editor or a development build.")]
        public bool connect;
        public string host = "127.0.0.1";
        public int port = Internal.StreamLink.Port;
        [Tooltip("For a workbench on another computer.")]
        public string token = "";
        [Tooltip("Record to a new file in the persistent data folder.")]
        public bool record;

        /// <summary>Null before Start, and if the config was refused. Restore replaces it.</summary>
        public Runtime Runtime => Actor?.Runtime;
        public MindActor Actor { get; private set; }
        /// <summary>By the workbench, which has set Time.timeScale to 0.</summary>
        public bool IsPaused { get; private set; }

        /// <summary>Each event of a tick, once the tick is over.</summary>
        public event Action<MindEvent> Happened;
        public event Action<MindLine> Said;
        /// <summary>To give the new entity a body, make an object whose MindAgent has its id.</summary>
        public event Action<MindSpawn> Spawned;

        readonly List<MindSpawn> signals = new List<MindSpawn>();
        MindRoster roster;
        MindSenses organs;
        /// <summary>Seconds until the next tick is due.</summary>
        double wait;
        float timeScaleBeforePause;
        string linkStatus = "", recordingStatus = "";

        /// <summary>The answers to the config's queries. This one has only LineOfSight.</summary>
        protected virtual Game MakeGame() => new MindQueries(this);

        protected virtual IDictionary<string, HostFunction> MakeHosts() => null;

        /// <summary>All but Move and Station, which a game adds if its config needs them.</summary>
        protected virtual MindHooks MakeHooks() => new MindHooks
        {
            Walk = Walk, Face = Face, Route = Route, Spawn = Spawn, Destroy = Vanish, Changed = Changed,
            Stop = agent => (agent.Tag as MindAgent)?.Stop(),
            Say = line => Said?.Invoke(line),
        };

        /// <summary>Whether eyes above one position see those above another.</summary>
        public virtual bool IsClear(Vector3 start, Vector3 end)
        {
            var up = new Vector3(0, eyeHeight, 0);
            return !Physics.Linecast(start + up, end + up, walls.value, QueryTriggerInteraction.Ignore);
        }

        /// <summary>All the minds. Objects and their positions are the game's to save.</summary>
        public string Save() => (Runtime ?? throw new InvalidOperationException("The runtime has not started.")).Save();

        /// <summary>Objects find their minds by id on the next tick. If it throws, as Runtime.Restore does, the game goes on as it was.</summary>
        public void Restore(string saved) => Use(Runtime.Restore(Runtime?.Config ?? LoadConfig(), saved, MakeGame(), MakeHosts()));

        /// <summary>Agents within the distance that it carries hear it on the next tick. They can target it for so many seconds.</summary>
        public void MakeNoise(Vector3 position, double carries, double seconds)
        {
            if (Runtime == null) throw new InvalidOperationException("The runtime has not started.");
            Value point = MindSpace.ToPoint(position);
            Subject noise = roster.AddNoise(point, seconds);
            signals.Add(new MindSpawn { Entity = noise, Type = "noise", Position = point, Carries = carries });
        }

        protected virtual void Start()
        {
            if (Runtime != null) return;
            try { Use(new Runtime(LoadConfig(), MakeGame(), MakeHosts(), tickLength, unchecked((ulong)seed))); }
            catch (Exception error) when (error is ConfigException || error is ArgumentException)
            {
                Debug.LogError($"Mindbench cannot start. {error.Message}", this);
            }
        }

        protected virtual void OnEnable()
        {
            if (Runtime != null) OpenStreams();
        }

        protected virtual void OnDisable()
        {
            Pause(false);
            Runtime?.Close();
        }

        protected virtual void OnDestroy() => roster?.Release();

        /// <summary>Unity caps deltaTime, so after a hitch the game drops time and does not race.</summary>
        protected virtual void Update()
        {
            if (Runtime == null) return;
            double left = IsPaused ? 0 : Time.deltaTime;
            while (left >= wait)
            {
                left -= wait;
                Glide(wait);
                Pause(!Runtime.Poll());
                if (IsPaused) break;
                wait = Runtime.TickLength;
                Tick();
                // A handler may have ended the game.
                if (!isActiveAndEnabled) return;
            }
            if (!IsPaused) Glide(left);
            LogNews(Runtime.LinkStatus, ref linkStatus);
            LogNews(Runtime.RecordingStatus, ref recordingStatus);
        }

        void Glide(double seconds)
        {
            wait -= seconds;
            foreach (Subject member in roster.Members) (member.Tag as MindAgent)?.Glide((float)seconds);
        }

        void Tick()
        {
            roster.Update();
            foreach (Subject member in roster.Members) (member.Tag as MindAgent)?.TellPose();
            if (senses)
            {
                organs.Look((int)Math.Max(1, Math.Round(lookInterval / Runtime.TickLength)));
                foreach (MindSpawn signal in signals)
                    if (!signal.Entity.IsDiscarded) organs.Notice(signal.Entity, signal.Type == "noise", signal.Position, signal.Carries);
            }
            signals.Clear();
            foreach (MindEvent news in maxAgents > 0 ? Actor.Tick(maxAgents) : Actor.Tick()) Happened?.Invoke(news);
        }

        Config LoadConfig() => config == null ? throw new ConfigException("Give the Mind Runtime a config.") : Config.Load(config.text);

        void Use(Runtime runtime)
        {
            var actor = new MindActor(runtime, MakeHooks());
            Runtime?.Close();
            roster?.Release();
            signals.Clear();
            Actor = actor;
            roster = new MindRoster(this, runtime);
            organs = new MindSenses(this, runtime, roster.Members);
            wait = 0;
            if (isActiveAndEnabled) OpenStreams();
        }

        void OpenStreams()
        {
            // Both need a thread, and a browser gives none.
#if UNITY_EDITOR || !UNITY_WEBGL
            var options = new MindStreamOptions { Name = Application.productName, Token = token, CanPause = true };
            if (record) Runtime.Record(Path.Combine(Application.persistentDataPath, $"mindbench-{DateTime.Now:yyyyMMdd-HHmmss-fffffff}.jsonl"), options);
            if (!connect || !Debug.isDebugBuild) return;
            // Otherwise the game would stop whenever the designer clicks on the workbench.
            Application.runInBackground = true;
            try { Runtime.Connect(host, port, options); }
            catch (ArgumentException error) { Debug.LogError($"Mindbench cannot connect. {error.Message}", this); }
#endif
        }

        void Pause(bool on)
        {
            if (on == IsPaused) return;
            if (on) timeScaleBeforePause = Time.timeScale;
            Time.timeScale = on ? 0 : timeScaleBeforePause;
            IsPaused = on;
        }

        void LogNews(string status, ref string last)
        {
            if (status != last && status != "") Debug.Log($"Mindbench: {status}", this);
            last = status;
        }

        // The actor's hooks. An entity with no object lives in the runtime alone.

        string Walk(MindWalk walk)
        {
            if (walk.Agent.Tag is MindAgent body) return body.Walk(walk);
            Runtime.Set(walk.Agent, "position", walk.Straight);
            Face(walk.Agent, walk.Heading);
            return null;
        }

        void Face(Subject agent, double heading)
        {
            if (agent.Tag is MindAgent body) body.Face(heading);
            else Runtime.Set(agent, "heading", heading);
        }

        IReadOnlyList<Value> Route(string id)
        {
            Transform route = Array.Find(routes, each => each != null && each.name == id);
            if (route == null) return null;
            var points = new Value[route.childCount];
            for (int at = 0; at < points.Length; at++) points[at] = MindSpace.ToPoint(route.GetChild(at).position);
            return points;
        }

        void Spawn(MindSpawn spawn)
        {
            if (spawn.Type == "noise" || spawn.Type == "flare") signals.Add(spawn);
            Spawned?.Invoke(spawn);
        }

        void Vanish(Subject entity)
        {
            roster.NoteDestroyed(entity);
            (entity.Tag as MindAgent)?.Vanish();
        }

        void Changed(Subject subject, string field)
        {
            if (field == "position") (subject.Tag as MindAgent)?.Teleport(Actor.Value(subject, field));
        }
    }
}
