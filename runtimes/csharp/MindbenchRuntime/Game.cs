// What passes between the runtime and the game.
namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using Mindbench.Internal;

    /// <summary>A host function. Read names with Runtime.NameOf and Runtime.EntityOf. Return Value.Unknown if it cannot tell.</summary>
    public delegate Value HostFunction(IReadOnlyList<Value> arguments);

    /// <summary>
    /// What the runtime asks of the game. Override each query that the config lists. Answer for the true map if
    /// <c>truly</c>, and else for the map as the agent knows it. NaN means unknown.
    /// </summary>
    public class Game
    {
        public virtual bool LineOfSight(Subject agent, bool truly, Value start, Value end) { throw Lacks("LineOfSight"); }
        public virtual double PathLength(Subject agent, bool truly, Value start, Value end) { throw Lacks("PathLength"); }
        public virtual bool CanStand(Subject agent, bool truly, Value point) { throw Lacks("CanStand"); }
        /// <summary>A terrain type's id, "" for none, or null for unknown.</summary>
        public virtual string TerrainAt(Subject agent, bool truly, Value point) { throw Lacks("TerrainAt"); }
        public virtual double HeightAt(Subject agent, bool truly, Value point) { throw Lacks("HeightAt"); }
        public virtual Value NearestUnexplored(Subject agent, bool truly, Value point) { throw Lacks("NearestUnexplored"); }
        public virtual double Explored(Subject agent, bool truly) { throw Lacks("Explored"); }
        /// <summary>Seconds since the agent had the point in view, or a million if it never did.</summary>
        public virtual double TimeUnseen(Subject agent, bool truly, Value point) { throw Lacks("TimeUnseen"); }

        /// <summary>
        /// Adds the points that a behavior is to score, as from a navigation mesh, and returns true. Otherwise the runtime
        /// lays out the grid or the rings of behavior.Places, and asks CanStand about each point.
        /// </summary>
        public virtual bool CandidatePlaces(Subject agent, bool truly, Behavior behavior, Value centre, List<Value> found) => false;

        /// <summary>Carry out effects of a phase or a request, and tell the runtime what changed, before returning.</summary>
        public virtual void Apply(IReadOnlyList<Effect> effects) { throw Lacks("Apply"); }

        static Exception Lacks(string method) => new NotSupportedException($"The game must override {method}.");
    }

    public enum EventKind { Started, Stopped, Fired, Stalled, Emergency, Phase, Recovered, Resigned, Answered }

    /// <summary>Not named Event, which would be ambiguous in any script that uses UnityEngine.</summary>
    public struct MindEvent
    {
        public EventKind Kind;
        public Subject Agent, Target;
        /// <summary>The behavior, detector, phase, handler or request.</summary>
        public string Name;
        /// <summary>The cycle of a start or a firing, the outcome of a stop, the handler of an emergency, or an answer.</summary>
        public string Detail;
    }

    /// <summary>An effect with its recipient found and its operands computed.</summary>
    public struct Effect
    {
        public Subject Actor, Recipient;
        /// <summary>What a chat says, with its blanks filled in. Null if it has none.</summary>
        public string Text;
        internal EffectPlan Plan;
        internal Value First, Second, Third;

        public string Kind => Plan.Kind;
        public string Property => Plan.Property;
        /// <summary>The effect as the config has it, for its plain fields such as <c>key</c>.</summary>
        public Part Settings => Plan.Settings;

        /// <summary>An operand, or unknown if the effect has none of that name.</summary>
        public Value this[string name]
        {
            get
            {
                int at = Array.IndexOf(Plan.OperandNames, name);
                return at == 0 ? First : at == 1 ? Second : at == 2 ? Third : Value.Unknown;
            }
        }
    }

    [Flags]
    public enum Bars { None = 0, Disabled = 1, Cooldown = 2, Retry = 4, Lock = 8, Threshold = 16, Busy = 32, Rank = 64, Limit = 128, Reserved = 256 }

    public struct Reading { public double Raw, Normalized, Response, Compensated; }

    /// <summary>A behavior and a target, as scored with the debug switch on.</summary>
    public sealed class Context
    {
        public Subject Agent, Target;
        public Cycle Cycle;
        public Behavior Behavior;
        public double Score;
        public Bars BlockedBy;
        public Reading[] Considerations;
    }

    /// <summary>How a move is issued. Walk asks whether the mover, as the thing, may enter a zone.</summary>
    public enum Way { Actor, Simulation, Into, Forced, Walk }

    public struct Refusal
    {
        public string Check, Message;
        public bool IsAllowed => Message == null;
    }

    /// <summary>Facts copied out of one memory.</summary>
    public sealed class Report
    {
        internal readonly Dictionary<Subject, Fact[]> Rows = new Dictionary<Subject, Fact[]>();
    }
}
