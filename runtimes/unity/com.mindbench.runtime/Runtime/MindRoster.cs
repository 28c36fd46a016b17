namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using UnityEngine;

    /// <summary>Keeps one runtime's entities in step with the scene's MindAgents. It changes only between ticks.</summary>
    sealed class MindRoster
    {
        const string NoiseName = "noise ";

        /// <summary>The subjects that had an object at the start of this tick, which is their Tag until it is disabled.</summary>
        public readonly List<Subject> Members = new List<Subject>();
        readonly List<Subject> destroyed = new List<Subject>();
        /// <summary>Those that the game made. The actor clears away its own.</summary>
        readonly List<Subject> noises = new List<Subject>();
        readonly List<MindAgent> newcomers = new List<MindAgent>();
        readonly HashSet<MindAgent> added = new HashSet<MindAgent>();
        readonly MindRuntime minds;
        readonly Runtime runtime;
        int joined;

        public MindRoster(MindRuntime minds, Runtime runtime)
        {
            this.minds = minds;
            this.runtime = runtime;
            noises.AddRange(runtime.State.Subjects.Where(IsGamesNoise));
        }

        /// <summary>A restored runtime may have some, which must be cleared away too.</summary>
        static bool IsGamesNoise(Subject subject) => subject.Expires != Internal.Names.Forever && subject.Id.StartsWith(NoiseName, StringComparison.Ordinal);

        public void NoteDestroyed(Subject entity) => destroyed.Add(entity);

        public Subject AddNoise(Value point, double seconds)
        {
            string name = Numbered(NoiseName + runtime.Tick, id => runtime.Find(id) != null);
            Subject noise = runtime.Add(name, "noise", expires: runtime.Tick + (int)Math.Ceiling(seconds / runtime.TickLength), position: point);
            noises.Add(noise);
            return noise;
        }

        public void Update()
        {
            DiscardLeavers();
            JoinNewcomers();
        }

        void DiscardLeavers()
        {
            foreach (Subject noise in noises)
                if (noise.Expires <= runtime.Tick) runtime.Discard(noise);
            noises.RemoveAll(noise => noise.IsDiscarded);
            foreach (Subject entity in destroyed) runtime.Discard(entity);
            destroyed.Clear();
            foreach (Subject member in Members)
            {
                if (member.Tag == null) runtime.Discard(member);
                else if (member.IsDiscarded) Refuse((MindAgent)member.Tag);
            }
            Members.RemoveAll(member => member.IsDiscarded);
        }

        void JoinNewcomers()
        {
            newcomers.Clear();
            added.Clear();
            foreach (MindAgent agent in MindAgent.Enabled)
                if (agent.Subject == null && !agent.IsRefused) newcomers.Add(agent);
            // All are added first, since a property may name another of them.
            foreach (MindAgent agent in newcomers) Try(agent, Join);
            foreach (MindAgent agent in newcomers)
                if (added.Contains(agent)) Try(agent, SetProperties);
            foreach (MindAgent agent in newcomers)
                if (agent.Subject != null) agent.Announce();
        }

        /// <summary>Frees the objects for another runtime.</summary>
        public void Release()
        {
            foreach (Subject member in Members) (member.Tag as MindAgent)?.Unbind();
        }

        void Try(MindAgent agent, Action<MindAgent> step)
        {
            try { step(agent); }
            catch (ArgumentException error)
            {
                Debug.LogError($"{agent.name} is left out of Mindbench. {error.Message}", agent);
                if (agent.Subject != null) runtime.Discard(agent.Subject);
                Refuse(agent);
            }
        }

        /// <summary>It stays out until it is enabled again.</summary>
        static void Refuse(MindAgent agent)
        {
            agent.Unbind();
            agent.IsRefused = true;
        }

        /// <summary>An entity that has no object yet was restored or spawned, and the object takes it over.</summary>
        void Join(MindAgent agent)
        {
            string id = OrNull(agent.id) ?? FreeId(agent.name);
            Subject subject = runtime.Find(id);
            if (subject?.Tag != null) throw new ArgumentException($"Another object has the id '{id}'.");
            if (subject == null)
            {
                subject = runtime.Add(id, OrNull(agent.type), OrNull(agent.archetype), OrNull(agent.faction),
                    position: MindSpace.ToPoint(agent.transform.position), thinkOffset: ThinkOffset(agent));
                added.Add(agent);
            }
            agent.Bind(minds, subject);
            Members.Add(subject);
        }

        string FreeId(string name) => Numbered(name, id => runtime.Find(id)?.Tag != null);

        static string Numbered(string name, Func<string, bool> isTaken)
        {
            string id = name;
            for (int number = 2; isTaken(id); number++) id = $"{name} {number}";
            return id;
        }

        /// <summary>Deals agents out over the ticks of their think interval.</summary>
        int ThinkOffset(MindAgent agent)
        {
            Part archetype = Find("archetypes", agent.archetype);
            if (archetype == null) return 0;
            return joined++ % (int)Math.Max(1, Math.Round(archetype["think_interval"].Number / runtime.TickLength));
        }

        void SetProperties(MindAgent agent)
        {
            foreach (MindProperty property in agent.properties)
            {
                string text = (property.value ?? "").Trim();
                Part declared = Find("properties", property.id) ?? throw new ArgumentException($"The config has no property '{property.id}'.");
                string kind = declared["kind"].Text;
                string[] parts = text.Split(',');
                if (kind != "number" && kind != "boolean" && kind != "point") runtime.Set(agent.Subject, property.id, OrNull(text));
                else if (kind == "number" && IsNumber(text, out double number)) runtime.Set(agent.Subject, property.id, number);
                else if (kind == "boolean" && bool.TryParse(text, out bool flag)) runtime.Set(agent.Subject, property.id, flag);
                else if (kind == "point" && parts.Length == 2 && IsNumber(parts[0], out double x) && IsNumber(parts[1], out double y))
                    runtime.Set(agent.Subject, property.id, new Value(x, y));
                else throw new ArgumentException($"The property '{property.id}' holds a {kind}, so it cannot be '{text}'.");
            }
        }

        Part Find(string collection, string id) => runtime.Config.Root[collection].Items.FirstOrDefault(item => item["id"].Text == id);

        static bool IsNumber(string text, out double number) => double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out number);

        static string OrNull(string text) => string.IsNullOrEmpty(text) ? null : text;
    }
}
