namespace Mindbench
{
    using System;
    using System.Collections.Generic;

    /// <summary>Sight and hearing, by the numbers that the designer gave each archetype.</summary>
    sealed class MindSenses
    {
        /// <summary>A range or a keenness below zero is a sense that it lacks.</summary>
        sealed class Organs
        {
            public double Range = -1, FieldOfView, ConfirmDistance, FarSight;
            public double Keenness = -1, FarHearing;
        }

        readonly Dictionary<string, Organs> byArchetype = new Dictionary<string, Organs>();
        readonly MindRuntime minds;
        readonly Runtime runtime;
        readonly List<Subject> members;
        Config config;

        public MindSenses(MindRuntime minds, Runtime runtime, List<Subject> members)
        {
            this.minds = minds;
            this.runtime = runtime;
            this.members = members;
        }

        /// <summary>Those whose turn it is look about, and what they see stays in view until their next turn. What is not where they believed is missed.</summary>
        public void Look(int everyTicks)
        {
            for (int at = runtime.Tick % everyTicks; at < members.Count; at += everyTicks)
            {
                var agent = members[at].Tag as MindAgent;
                Organs organs = OrgansOf(agent);
                if (organs == null || organs.Range < 0) continue;
                foreach (Subject member in members)
                {
                    var other = member.Tag as MindAgent;
                    if (member == agent.Subject || other == null) continue;
                    if (See(agent, organs, other, everyTicks * runtime.TickLength)) continue;
                    Value believed = runtime.Believed(agent.Subject, member, "position");
                    if (agent.Point.DistanceTo(believed) <= organs.ConfirmDistance) runtime.Miss(agent.Subject, member);
                }
            }
        }

        bool See(MindAgent agent, Organs organs, MindAgent other, double holdsFor)
        {
            double distance = agent.Point.DistanceTo(other.Point);
            if (distance > organs.Range) return false;
            double bearing = Math.Atan2(other.Point.Y - agent.Point.Y, other.Point.X - agent.Point.X) * 180 / Math.PI;
            bool isAhead = Math.Abs(Math.IEEERemainder(bearing - agent.Heading, 360)) <= organs.FieldOfView / 2;
            if (!isAhead && distance > organs.ConfirmDistance) return false;
            if (!minds.IsClear(agent.transform.position, other.transform.position)) return false;
            double farness = Math.Max(distance - organs.ConfirmDistance, 0) / Math.Max(organs.Range - organs.ConfirmDistance, 1e-9);
            runtime.Observe(agent.Subject, other.Subject, 1 - farness * (1 - organs.FarSight), holdsFor: holdsFor);
            return true;
        }

        /// <summary>A noise or a flare, which carries over walls.</summary>
        public void Notice(Subject signal, bool isNoise, Value point, double carries)
        {
            foreach (Subject member in members)
            {
                var agent = member.Tag as MindAgent;
                Organs organs = OrgansOf(agent);
                if (organs == null || (isNoise ? organs.Keenness : organs.Range) < 0) continue;
                double reach = isNoise ? carries * organs.Keenness : carries;
                double distance = agent.Point.DistanceTo(point);
                if (!(distance <= reach)) continue;
                double confidence = 1 - distance / Math.Max(reach, 1e-9) * (1 - (isNoise ? organs.FarHearing : organs.FarSight));
                runtime.Observe(member, signal, confidence, isNoise ? Sense.Hearing : Sense.Sight);
            }
        }

        Organs OrgansOf(MindAgent agent)
        {
            // Live tuning swaps the config.
            if (config != runtime.Config) ReadConfig();
            // Not the component's archetype, which is empty on a body that took over a spawned or restored mind.
            string archetype = agent?.Subject.Archetype?.Id;
            return archetype != null && byArchetype.TryGetValue(archetype, out Organs organs) ? organs : null;
        }

        void ReadConfig()
        {
            config = runtime.Config;
            byArchetype.Clear();
            foreach (Part archetype in config.Root["archetypes"].Items)
            {
                Organs organs = byArchetype[archetype["id"].Text] = new Organs();
                if (archetype.Has("sight"))
                {
                    Part sight = archetype["sight"];
                    organs.Range = sight["range"].Number;
                    organs.FieldOfView = sight["field_of_view"].Number;
                    organs.ConfirmDistance = sight["confirm_distance"].Number;
                    organs.FarSight = sight["far_confidence"].Number;
                }
                if (archetype.Has("hearing"))
                {
                    organs.Keenness = archetype["hearing"]["keenness"].Number;
                    organs.FarHearing = archetype["hearing"]["far_confidence"].Number;
                }
            }
        }
    }
}
