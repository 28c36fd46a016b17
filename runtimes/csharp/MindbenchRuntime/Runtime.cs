namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Mindbench.Internal;

    /// <summary>What a game calls. Each tick: Set and Observe, Think, act and report each End, then NextTick.</summary>
    public sealed partial class Runtime
    {
        public readonly Config Config;
        internal readonly State State;
        readonly Names names;
        readonly Decider decider;
        readonly Emergencies emergencies;
        readonly Dictionary<string, Subject> byId = new Dictionary<string, Subject>();

        /// <summary>Throws ConfigException if a host function or a query that the config needs is lacking.</summary>
        public Runtime(Config config, Game game = null, IDictionary<string, HostFunction> hosts = null, double tickLength = 0.1, ulong seed = 0)
        {
            game = game ?? new Game();
            names = config.Names;
            HostFunction[] found = names.Of["host"].Select(name => hosts != null && hosts.ContainsKey(name) ? hosts[name] : null).ToArray();
            string[] lacking = names.Of["host"].Where((name, at) => found[at] == null).Select(name => $"the host function '{name}'")
                .Concat(config.Queries.Where(query => !Answers(game, query)).Select(query => $"the query '{query}'")).ToArray();
            if (lacking.Length > 0) throw new ConfigException($"The game does not supply {string.Join(", ", lacking)}.");
            if (!(tickLength > 0)) throw new ArgumentException("The tick length must be above zero.");
            Config = config;
            State = new State(config, game, found, tickLength, seed);
            decider = new Decider(State);
            emergencies = new Emergencies(State);
            Create("world:", "world", config.Defaults).Values[Field.Faction] = Names.None;
            foreach (int index in State.Factions)
            {
                Subject faction = Create("faction:" + names.Of["faction"][index], "faction", config.FactionValues[index - 1]);
                faction.Values[Field.Faction] = index;
                faction.Follow(config.FactionPlans[index - 1], config);
            }
        }

        /// <summary>Given CanStand, the runtime lays places out itself.</summary>
        static bool Answers(Game game, string query) => Overrides(game, query) || (query == "candidate_places" && Overrides(game, "can_stand"));

        internal static bool Overrides(Game game, string query) => game.GetType().GetMethods().Any(method =>
            method.DeclaringType != typeof(Game) && string.Equals(method.Name, query.Replace("_", ""), StringComparison.OrdinalIgnoreCase));

        Subject Create(string id, string owner, Dictionary<int, Value> values)
        {
            if (byId.ContainsKey(id)) throw new ArgumentException($"There is already an entity '{id}'.");
            int vacant = byId.Count < State.Subjects.Count ? State.Subjects.FindIndex(each => each.IsDiscarded) : -1;
            Subject subject = byId[id] = new Subject(id, vacant < 0 ? State.Subjects.Count : vacant, State);
            if (vacant < 0) State.Subjects.Add(subject);
            else State.Subjects[vacant] = subject;
            foreach (var pair in Config.Defaults.Concat(values))
                if (names.Fields[pair.Key].Owner == owner) subject.Values[pair.Key] = pair.Value;
            return subject;
        }

        /// <summary>Score every consideration of every context, and keep them in Breakdown. Thinking then allocates.</summary>
        public bool Debug { get { return State.Debug; } set { State.Debug = value; } }
        public IReadOnlyList<Context> Breakdown => State.Breakdown;
        public int Tick => State.Tick;

        /// <summary>By id. The world is "world:", and a faction is "faction:ID".</summary>
        public Subject this[string id]
        {
            get
            {
                if (!byId.TryGetValue(id, out Subject subject)) throw new ArgumentException($"There is no entity '{id}'. Add it first.");
                return subject;
            }
        }

        /// <summary>The place at a point, to the centimetre, for a call that takes a target.</summary>
        public Subject PlaceAt(Value point)
        {
            long code = PlaceTable.CodeAt(point);
            if (code == PlaceTable.NoCode) throw new ArgumentException("A place must be a known point within 335 km of the origin.");
            return State.At(State.Places.TargetFor(code));
        }

        // Values that stand for names.

        /// <summary>The value for a name of some formula type, such as "faction", "entity" or "option:mood". Null is none.</summary>
        public Value ValueOf(string type, string name)
        {
            if (name == null) return Names.None;
            if (type == "route" && !State.Routes.Contains(name)) State.Routes.Add(name);
            return type == "route" ? State.Routes.IndexOf(name) : type == "entity" ? this[name].Index : names.Code(type, name);
        }

        /// <summary>Null for none and for unknown.</summary>
        public string NameOf(string type, Value value) => value.Index < 0 ? null
            : type == "route" ? State.Routes[value.Index] : type == "entity" || type == "world" ? EntityOf(value).Id : names.Of[type][value.Index];

        public Subject EntityOf(Value value) => State.At(value.Index);

        // The world, as the game tells it.

        /// <summary>
        /// An entity starts with its type's values. Earlier entities win ties. A noise or a flare has the tick on which it
        /// expires. Fittings override the type's domain, space and constraints. The position is also its home.
        /// </summary>
        public Subject Add(string id, string type = null, string archetype = null, string faction = null, int? expires = null,
            IDictionary<string, string> fittings = null, Value? position = null)
        {
            Value typeValue = ValueOf("type", type), side = ValueOf("faction", faction);
            EntityType kind = Config.TypeOf(typeValue.Index);
            Archetype mind = archetype == null ? null : Config.Archetypes[names.Code("archetype", archetype)];
            fittings = fittings ?? new Dictionary<string, string>();
            int domain = fittings.ContainsKey("domain") ? Array.IndexOf(Names.Domains, fittings["domain"]) : (int)kind.Domain;
            if (domain < 0) throw new ArgumentException($"'{fittings["domain"]}' is not one of: {string.Join(", ", Names.Domains)}.");
            string space = fittings.ContainsKey("space") ? fittings["space"] : null;
            if (space != null && space != "room" && space != "no_room") throw new ArgumentException($"'{space}' is not one of: no_room, room.");
            int[] constraints = Names.Constraints.Select((name, at) =>
                fittings.ContainsKey(name) ? ValueOf("constraint", fittings[name]).Index : kind.Constraints[at]).ToArray();
            Subject subject = Create(id, "entity", kind.Values);
            subject.Archetype = mind;
            subject.Follow(mind?.Plan ?? Names.None, Config);
            subject.Expires = expires ?? Names.Forever;
            subject.Domain = (Domain)domain;
            subject.HasRoom = subject.Domain != Domain.Nothing && (space == null ? kind.HasRoom : space == "room");
            subject.Constraints = constraints;
            Value[] builtIn =
            {
                true, Value.Unknown, 0, kind.Radius, typeValue, side, Names.None, Names.None, 1,
                subject.Domain == Domain.ClosedContainer, Value.Unknown, false, false, false,
            };
            builtIn.CopyTo(subject.Values, 0);
            if (position != null)
            {
                Set(subject, "position", position.Value);
                Set(subject, "home", position.Value);
            }
            if (faction != null) TakePart(faction);
            State.NoteMember(subject);
            Memory.KnowSelf(State, subject);
            return subject;
        }

        /// <summary>Tells a true value. An agent knows its own; others know only what they observe.</summary>
        public void Set(Subject subject, string field, Value value)
        {
            subject.Values[names.Code("field", field)] = Math.Abs(value.X + value.Y) <= double.MaxValue ? value : Value.Unknown;
            State.NoteMember(subject);
        }

        /// <summary>For a field that holds a name: an entity, a faction, an option or a route.</summary>
        public void Set(Subject subject, string field, string name) => Set(subject, field, ValueOf(names.Fields[names.Code("field", field)].Kind, name));

        /// <summary>The entity no longer exists. Others go on believing in it.</summary>
        public void Remove(Subject entity)
        {
            entity.Exists = false;
            entity.Wipe(Config);
        }

        /// <summary>Frees the id and the place of an entity that nothing refers to any more. Everyone forgets it.</summary>
        public void Discard(Subject entity)
        {
            if (entity.IsDiscarded) return;
            Remove(entity);
            entity.IsDiscarded = byId.Remove(entity.Id);
            foreach (Subject knower in State.Subjects) knower.Memory.Remove(entity.Index);
        }

        /// <summary>A capture. Its former headquarters has a last look at it, and it breaks off what it was doing.</summary>
        public void ChangeFaction(Subject entity, string faction)
        {
            int former = entity.Faction;
            Set(entity, "faction", faction);
            if (entity.Faction == former) return;
            if (faction != null) TakePart(faction);
            else entity.Values[Field.Stationed] = false;
            entity.HasChangedSides = true;
            entity.IsAwake = true;
            // Otherwise its own detectors would count all its former comrades as losses.
            foreach (Watch watch in entity.Watches) watch?.Forget();
            if (former != Names.None) Observe(State.Subjects[former], entity, 1, Sense.Experience);
        }

        int Faction(string id) => names.Code("faction", id);

        /// <summary>A faction takes part once an entity is added to it, or from this call on.</summary>
        public void TakePart(string faction) => State.Subjects[Faction(faction)].TakesPart = true;
        public void SetStance(string holder, string toward, string stance) => State.Stances[Faction(holder), Faction(toward)] = names.Code("stance", stance);
        public void AddTribute(string giver, string receiver, double amount) => State.Tribute[Faction(giver), Faction(receiver)] += amount;

        /// <summary>A request that is still pending is not made again. Think answers it.</summary>
        public void Ask(string request, string asker, string asked)
        {
            int index = names.Code("request", request), from = Faction(asker), to = Faction(asked);
            if (from == to || State.Answers[index, from, to] == Emergencies.Pending) return;
            State.Answers[index, from, to] = Emergencies.Pending;
            State.AskedAt[index, from, to] = Tick;
        }

        // Memory.

        /// <summary>Merges in a look at a subject's visible fields, as last Set or else as wrongly perceived.</summary>
        public void Observe(Subject knower, Subject subject, double confidence = 1, Sense sense = Sense.Sight, IDictionary<string, Value> perceived = null)
        {
            string owner = subject.Index >= State.FirstEntity ? "entity" : subject.Index > 0 ? "faction" : "world";
            for (int at = 0; at < names.Fields.Length; at++)
            {
                Field field = names.Fields[at];
                bool isVisible = subject.Expires == Names.Forever ? field.Owner == owner && field.IsVisible && !field.IsPublic
                    : at == Field.Position || at == Field.Radius || at == Field.Type;
                if (!(isVisible || at == Field.Seen) || confidence < field.ConfidenceNeeded) continue;
                bool isWrong = perceived != null && perceived.ContainsKey(field.Id);
                Value value = isWrong ? perceived[field.Id] : subject.Values[at];
                Memory.Merge(State, knower, subject, at, new Fact(value, Tick, confidence, knower.Index, sense) { IsMisperceived = isWrong });
            }
        }

        /// <summary>Replaces a fact: for what is found out by trying, for starting knowledge, and for "gone".</summary>
        public void Learn(Subject knower, Subject subject, string field, Value value, double age = 0, double confidence = 1)
        {
            int index = names.Code("field", field);
            Memory.RowOf(knower, subject.Index)[index] = new Fact(value, Tick - State.Ticks(age), confidence, knower.Index, Sense.Experience);
        }

        /// <summary>The subject is not where it was believed to be.</summary>
        public void Miss(Subject knower, Subject subject)
        {
            Fact[] row = knower.Row(subject.Index);
            if (row != null && !Memory.IsMissing(row)) Learn(knower, subject, "missing", Memory.SeenAt(row));
        }

        /// <summary>One subject, or everything.</summary>
        public void Forget(Subject knower, Subject subject = null)
        {
            if (subject == null) knower.Memory.Clear();
            else knower.Memory.Remove(subject.Index);
        }

        /// <summary>A copy of what the sender knows, for a radio message, a briefing or a debriefing, by knowledge types.</summary>
        public Report Report(Subject sender, ICollection<Subject> about = null, IEnumerable<string> kinds = null)
        {
            int[] wanted = kinds?.Select(kind => names.Code("knowledge", kind)).ToArray();
            var report = new Report();
            Memory.KnowSelf(State, sender);
            foreach (Subject subject in about ?? State.Subjects)
            {
                Fact[] row = sender.Archetype?.IsOmniscient == true ? Certain(sender, subject) : (Fact[])sender.Row(subject.Index)?.Clone();
                if (row == null) continue;
                for (int field = 0; field < row.Length; field++)
                {
                    row[field].Hops++;
                    row[field].IsHeld &= wanted == null || wanted.Contains(Config.TypeOf(subject.Type).Kinds[field]);
                }
                report.Rows[subject] = row;
            }
            return report;
        }

        Fact[] Certain(Subject sender, Subject subject) => !subject.Exists || subject.Index < State.FirstEntity ? null
            : names.Fields.Select((field, at) => new Fact(subject.Values[at], Tick, 1, sender.Index, Sense.Experience) { IsHeld = field.IsOwn }).ToArray();

        /// <summary>Merges a report in, now or after a delay. What has expired on the way is dropped.</summary>
        public void Receive(Subject listener, Report report)
        {
            foreach (var pair in report.Rows)
            {
                var row = (Fact[])pair.Value.Clone();
                if (pair.Key == listener || pair.Key.IsDiscarded || pair.Key.Expires <= Tick || !Memory.DropExpired(State, pair.Key, row)) continue;
                for (int field = 0; field < row.Length; field++) Memory.Merge(State, listener, pair.Key, field, row[field]);
            }
        }

        public Value Believed(Subject knower, Subject subject, string field)
        {
            using (Frame frame = Frame.Of(State, knower, knower.Index)) return frame.Read(names.Code("field", field), subject.Index);
        }

        // Deciding and acting.

        /// <summary>
        /// Forgets, answers requests, runs detectors and phases, and lets every agent that is due decide. The list is the
        /// runtime's own, and is filled again by the next call.
        /// </summary>
        public List<MindEvent> Think()
        {
            if (State.HasDecided) throw new InvalidOperationException("The agents have already thought on this tick. Call NextTick first.");
            State.Events.Clear();
            State.Breakdown.Clear();
            State.KeysForOthers.Clear();
            foreach (Subject subject in State.Subjects)
            {
                Memory.KnowSelf(State, subject);
                if (subject.Memory.Count > 0) Memory.ForgetExpired(State, subject);
            }
            emergencies.AnswerRequests();
            if (Config.Plans.Length > 0) emergencies.Run();
            State.Places.Tidy();
            State.Candidates.SettleReservations();
            foreach (Subject subject in State.Subjects)
                if (subject.Exists && subject.Archetype != null) decider.Decide(subject);
            State.HasDecided = true;
            return State.Events;
        }

        public void NextTick()
        {
            State.Tick++;
            State.HasDecided = false;
        }

        /// <summary>
        /// Reports that a behavior completed, or why it failed. A tandem that failed needs its target named. The spare time
        /// is how many seconds before the end of this tick it was over. Its cooldown counts from then.
        /// </summary>
        public void End(Subject agent, string behavior, string failure = null, Subject target = null, double? spare = null)
        {
            if (spare != null && !(spare >= 0 && spare < Names.Forever)) throw new ArgumentException($"The spare time must be zero or more seconds, not {spare}.");
            Behavior ended = Config.Behavior(behavior);
            double moment = Lifecycle.ReportedMoment(State, agent, ended, failure, spare);
            if (failure == null) Lifecycle.End(State, agent, ended, Outcome.Completed, moment);
            else Lifecycle.Fail(State, agent, ended, target == null ? agent.Doings[ended.Index].Target : State.TargetFor(target), failure, moment);
        }

        /// <summary>What the agent is doing to one entity goes on with another, as when it has merged one stack into another.</summary>
        public void ReplaceTarget(Subject agent, Subject former, Subject target)
        {
            foreach (Doing doing in agent.Doings)
                if (doing.IsRunning && doing.Target == former.Index) doing.Target = target.Index;
        }

        /// <summary>In seconds, how long before its first tick a behavior was due to start. Its timed steps count from then.</summary>
        public double HeadStart(Subject agent, string behavior) => agent.Doings[Config.Behavior(behavior).Index].Lag * State.TickLength;

        /// <summary>For a key from the agent's own behavior, name that one's cycle. Unless it is Update, the agent wakes.</summary>
        public void GiveKey(Subject agent, string key, Cycle? cycle = null)
        {
            int index = names.Code("key", key), firstTick = Tick + (State.HasDecided ? 1 : 0);
            agent.IsAwake |= cycle == null && !agent.Holds(index, firstTick);
            agent.IsAwake |= cycle == Cycle.Fixed && !agent.Holds(index, Tick) && !State.FirstRules;
            State.GiveKey(agent, index, firstTick, cycle ?? Cycle.Update, true);
        }

        public void TakeKey(Subject agent, string key) => agent.Keys[names.Code("key", key)] = HeldKey.None;

        /// <summary>
        /// Adds to a list what a behavior, or one step, does at a moment. Amounts each second are for one second. For a
        /// tandem that has just fired the moment is "fired". The keys that it gave its own agent are left out.
        /// </summary>
        public void Effects(Subject agent, string behavior, Subject target, string when, List<Effect> found, int? step = null)
        {
            if (when != "start" && when != "each_second" && when != "completion" && when != "interruption" && when != "fired")
                throw new ArgumentException($"'{when}' is not one of: start, each_second, completion, interruption, fired.");
            EffectPlan[] plans = step == null ? Config.Behavior(behavior).Effects : Config.Behavior(behavior).Steps[step.Value].Effects;
            foreach (Effect effect in State.KeysForOthers)
                if (when == "fired" && effect.Actor == agent && Array.IndexOf(plans, effect.Plan) >= 0) found.Add(effect);
            foreach (EffectPlan plan in plans)
                if (when == "fired" ? plan.When != "interruption" && !plan.IsSettledInWave : plan.When == when)
                    Internal.Effects.Evaluate(State, plan, agent, State.TargetFor(target), found);
        }

        /// <summary>One formula of a step, on the agent's beliefs; "requires" reads the truth. An empty one is unknown.</summary>
        public Value Operand(Subject agent, string behavior, Subject target, int step, string name)
        {
            if (!Config.Behavior(behavior).Steps[step].Operands.TryGetValue(name, out Formula formula)) return Value.Unknown;
            using (Frame frame = Frame.Of(State, agent, State.TargetFor(target), name == "requires" ? View.Truth : View.Usual)) return formula.Run(frame);
        }

        /// <summary>What a step says, with its blanks filled in on the agent's beliefs. Null if it has none.</summary>
        public string Text(Subject agent, string behavior, Subject target, int step)
        {
            Speech speech = Config.Behavior(behavior).Steps[step].Speech;
            using (Frame frame = Frame.Of(State, agent, State.TargetFor(target))) return speech?.FilledIn(frame);
        }

        /// <summary>
        /// Judges a move on the truth: into a destination or, with none, to a point. No amount means all. The spot is a
        /// point within a destination that has room.
        /// </summary>
        public Refusal Refusal(Subject thing, Subject destination, Subject mover = null, double amount = double.NaN, Way way = Way.Actor, Value? point = null,
            Value? spot = null)
        {
            if (mover == null && (way == Way.Actor || way == Way.Walk)) throw new ArgumentException($"A move of the way {way} needs a mover.");
            using (Frame frame = Frame.Of(State, mover ?? State.Subjects[0], 0, View.Truth))
                return Moves.Judge(frame, way, mover?.Index ?? Names.None, thing?.Index ?? Names.None, destination?.Index ?? Names.None,
                    (destination == null ? point ?? spot : spot) ?? Value.Unknown, amount, true);
        }

        /// <summary>The target of a behavior that is running, or else null.</summary>
        public Subject Running(Subject agent, string behavior)
        {
            Doing doing = agent.Doings[names.Code("behavior", behavior)];
            return doing.IsRunning ? State.At(doing.Target) : null;
        }

        public bool HoldsKey(Subject agent, string key) => agent.Holds(names.Code("key", key), Tick);

        /// <summary>As "HANDLER.PHASE", or "resigned", or null.</summary>
        public string Phase(Subject owner) =>
            owner.Own.Phase == Standing.Resigned ? "resigned" : owner.Own.Phase == Names.None ? null : Config.PhaseIds[owner.Own.Phase];
    }
}
