namespace Mindbench
{
    using System.Collections.Generic;
    using System.Linq;
    using Mindbench.Internal;

    public sealed class Step
    {
        static readonly string[] Possible =
            { "requires", "place", "distance", "nearest", "farthest", "duration", "route", "radius", "thing", "destination", "amount", "spot" };

        public readonly string Kind;
        public readonly Part Settings;
        internal readonly Dictionary<string, Formula> Operands;
        internal readonly Speech Speech;
        internal readonly EffectPlan[] Effects;

        internal Step(Part part, Names names)
        {
            Settings = part;
            Kind = part["kind"].Text;
            Effects = EffectPlan.AllOf(part, names);
            Speech = Speech.Optional(part, names, Formula.Pair);
            Operands = Possible.Where(part.Has).ToDictionary(name => name, name => new Formula(part[name], names));
        }

        internal static bool IsTimed(Part step) => step["kind"].Text == "build" || (step.Has("duration") && !IsZero(step["duration"]));
        static bool IsZero(Part formula) => formula["op"].Text == "constant" && Equals(formula["value"].Data, 0.0);
    }

    public sealed class Behavior
    {
        public readonly string Id, Mode, Payload;
        public readonly Step[] Steps;
        /// <summary>Null unless it is aimed at places.</summary>
        public readonly PlaceLayout Places;
        internal readonly int Index;
        internal readonly bool IsEnabled, IsInterruptible, TargetsSelf, TargetsOthers, CoolsPerTarget, CoolsAfterInterruption;
        internal readonly double RetryDelay, RetryGrowth, RetryLimit;
        internal double Weight, Rank, Cooldown;
        internal readonly bool HasTimedStep;
        internal Consideration[] Considerations;
        internal readonly int[] CheapestFirst;
        internal readonly BehaviorLock[] Locks;
        internal readonly Layer[] Layers;
        internal readonly EffectPlan[] Effects;

        internal Behavior(Part part, Names names)
        {
            Id = part["id"].Text;
            Index = part["id"].Among(names.Of["behavior"]);
            Mode = part["mode"].OneOf("solo", "tandem", "goal");
            Payload = part["payload"].Text;
            IsEnabled = part["enabled"].Flag;
            IsInterruptible = part["interruptible"].Flag;
            TargetsSelf = part["targets_self"].Flag;
            TargetsOthers = part["targets_others"].Flag;
            Places = part.Has("places") ? new PlaceLayout(part["places"], names) : null;
            Weight = part["weight"].Number;
            Rank = part["rank"].Number;
            RetryDelay = part["retry_delay"].Number;
            RetryGrowth = part.Has("retry_growth") ? part["retry_growth"].Number : 1;
            RetryLimit = part.Has("retry_limit") ? part["retry_limit"].Number : 60;
            if (RetryGrowth < 1 || RetryGrowth > 100) throw part["retry_growth"].Fault("is not from 1 to 100");
            HasTimedStep = part["steps"].Items.Any(Step.IsTimed);
            Cooldown = part["cooldown"]["duration"].Number;
            CoolsPerTarget = part["cooldown"]["per_target"].Flag;
            CoolsAfterInterruption = part["cooldown"]["after_interruption"].Flag;
            Considerations = part["considerations"].Each(item => new Consideration(item, names));
            CheapestFirst = part["cheapest_first"].AllAmong(part["considerations"].Ids);
            if (!CheapestFirst.OrderBy(place => place).SequenceEqual(Enumerable.Range(0, Considerations.Length)))
                throw part["cheapest_first"].Fault("does not name each consideration once");
            Locks = part["locks"].Each(item => new BehaviorLock
            {
                Condition = Formula.Optional(item["condition"], names), Keys = item["keys"].AllAmong(names.Of["key"]),
                IsOnlyToStart = item["needed_to"].OneOf("start", "start_and_go_on") == "start", Attractiveness = item["attractiveness"].Number,
            });
            Layers = part["layers"].Each(item => new Layer
            {
                Finish = item["finish"].OneOf("all", "any", "none"), Patience = item["patience"].NumberOrNaN,
                Children = item["children"].AllAmong(names.Of["behavior"]),
            });
            Steps = part["steps"].Each(item => new Step(item, names));
            Effects = EffectPlan.AllOf(part, names);
        }

        /// <summary>The same behavior, under the same index, with an archetype's own numbers.</summary>
        internal Behavior Overridden(Part part)
        {
            var own = (Behavior)MemberwiseClone();
            own.Weight = part["weight"].Number;
            own.Rank = part["rank"].Number;
            own.Cooldown = part["cooldown"].Number;
            Part[] considerations = part["considerations"].Items;
            if (considerations.Length != Considerations.Length) throw part["considerations"].Fault("does not match the behavior's");
            own.Considerations = Considerations.Select((each, at) => each.Overridden(considerations[at])).ToArray();
            return own;
        }
    }
}
