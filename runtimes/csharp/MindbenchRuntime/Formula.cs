namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>One node of a formula's tree.</summary>
    sealed class Formula
    {
        // Named as in the config. From add on, an unknown operand makes the result unknown.
        enum Op
        {
            constant, time, world, spot, variable, field, age, confidence, in_view, knows_of, is_known, random, and, or, @if, host,
            known, known_and_self, factions, contents, deep_contents,
            count_over, sum_over, mean_over, centroid_over, min_over, max_over, any_over, all_over, best_over,
            add, subtract, multiply, divide, power, negate, less, at_most, greater, at_least, equal, unequal, not, x, y,
            min, max, abs, clamp, mod, remainder, floor, ceil, sqrt, log, exp, point, distance, angle, flank_angle,
            line_of_sight, path_length, terrain_at, height_at, nearest_unexplored, explored, time_unseen,
            is_a, stance, is_ally, is_enemy, is_inside, in_play, is_wiped_out, answer, tribute_from, cost, can_afford,
            in_emergency, phase_time, has_key, since_ran, running_for, last_failure, acting_on, can_move, could_move,
            can_move_at, could_move_at,
        }

        static readonly string[] Ops = Enum.GetNames(typeof(Op));
        static readonly string[] ByOperandCount =
        {
            " constant time world spot variable known known_and_self factions explored in_emergency phase_time ",
            " field age confidence in_view knows_of is_known random contents deep_contents negate not x y abs floor ceil sqrt log exp angle "
                + "terrain_at height_at time_unseen nearest_unexplored in_play is_wiped_out tribute_from cost can_afford has_key since_ran running_for last_failure acting_on ",
            " and or add subtract multiply divide power less at_most greater at_least equal unequal min max mod remainder point distance "
                + "flank_angle line_of_sight path_length is_a stance is_ally is_enemy is_inside answer ",
            " if clamp can_move could_move count_over sum_over mean_over centroid_over min_over max_over any_over all_over best_over ",
            " can_move_at could_move_at ",
        };
        public static readonly string[] Pair = { "self", "target" };
        const double NeverRan = 1e6;

        public readonly string Type;
        readonly Op op;
        readonly Formula[] args;
        readonly Value constant;
        readonly int index;
        readonly byte[] purpose;
        readonly bool isPoint, isNumber, isBoolean;

        public static Formula Optional(Part part, Names names, string[] scope = null) => part.IsNull ? null : new Formula(part, names, scope);

        /// <summary>The scope names a frame's variables, in order.</summary>
        public Formula(Part part, Names names, string[] scope = null, bool isSource = false)
        {
            scope = scope ?? Pair;
            op = (Op)part["op"].Among(Ops);
            Type = part["type"].Text;
            isPoint = Type == "point";
            isNumber = Type == "number";
            isBoolean = Type == "boolean";
            Part[] given = part.Has("args") ? part["args"].Items : new Part[0];
            if (isSource != (op >= Op.known && op <= Op.deep_contents)) throw part["op"].Fault($"names '{op}', which does not belong there");
            if (op != Op.host && (given.Length >= ByOperandCount.Length || !ByOperandCount[given.Length].Contains($" {op} ")))
                throw part.Fault($"gives '{op}' the wrong number of operands");
            bool ranges = op >= Op.count_over && op <= Op.best_over;
            string[] inner = ranges ? scope.Concat(new[] { part["value"].Text }).ToArray() : scope;
            if (inner.Length > Frame.MostVariables) throw part.Fault("nests aggregates too deep");
            if (op == Op.random) purpose = Chance.Bytes($"{given[0]["value"].Text}#{(int)part["value"].Number}.0");
            else args = given.Select((arg, at) => new Formula(arg, names, at == 0 ? scope : inner, ranges && at == 0)).ToArray();
            if (op == Op.constant) constant = names.Cell(Type, part["value"]);
            if (op == Op.variable && !isNumber) index = part["value"].Among(scope);
            if (op == Op.host) index = part["value"].Among(names.Of["host"]);
            if (op == Op.field || op == Op.age || op == Op.confidence || op == Op.cost) index = part["value"].Among(names.Of["field"]);
        }

        public bool Holds(Frame frame) => Run(frame).X == 1;

        public Value Run(Frame frame)
        {
            switch (op)
            {
                case Op.constant: return constant;
                case Op.time: return frame.State.Since(0);
                case Op.world: return 0;
                case Op.spot: return frame.Spot;
                case Op.variable:
                    if (isPoint) return frame.PositionOf(frame.Variables[index]);
                    return isNumber ? frame.Amount : frame.Variables[index];
                case Op.field: return Read(frame, args[0].Run(frame).Index);
                case Op.age: return frame.Age(index, args[0].Run(frame).Index);
                case Op.confidence: return frame.Confidence(index, args[0].Run(frame).Index);
                case Op.in_view: return frame.InView(args[0].Run(frame).Index);
                case Op.knows_of: return frame.Read(Field.Gone, args[0].Run(frame).Index).X == 0;
                case Op.is_known: return args[0].Run(frame).IsKnown;
                case Op.random: return frame.Roll(purpose, frame.Depth);
                case Op.and: return Logic(frame, 0);
                case Op.or: return Logic(frame, 1);
                case Op.@if:
                    Value test = args[0].Run(frame);
                    return test.IsKnown ? args[test.X == 1 ? 1 : 2].Run(frame) : Value.Unknown;
                case Op.host: return CallHost(frame);
            }
            if (op <= Op.best_over) return Aggregate(frame);
            Value a = 0, b = 0, c = 0;
            if (args.Length > 0 && !(a = args[0].Run(frame)).IsKnown) return Value.Unknown;
            if (args.Length > 1 && !(b = args[1].Run(frame)).IsKnown) return Value.Unknown;
            if (args.Length > 2 && !(c = args[2].Run(frame)).IsKnown) return Value.Unknown;
            return Finite(op <= Op.distance ? Compute(a, b, c) : Consult(frame, a, b, c));
        }

        Value Finite(Value value) =>
            (isPoint ? value.DistanceTo(0) <= 1e12 : Math.Abs(value.X) <= double.MaxValue) ? value : Value.Unknown;

        Value Read(Frame frame, int subject)
        {
            Value value = frame.Read(index, subject);
            if (value.IsKnown || !frame.UsesDefaults || !(isNumber || isBoolean)) return value;
            double usual = frame.KnowledgeOf(index, subject).Default;
            return isNumber ? usual : usual != 0 ? 1 : 0;
        }

        Value Logic(Frame frame, double decisive)
        {
            Value a = args[0].Run(frame);
            if (a.X == decisive) return a;
            Value b = args[1].Run(frame);
            return b.X == decisive || a.IsKnown ? b : Value.Unknown;
        }

        Value CallHost(Frame frame)
        {
            List<Value> given = frame.State.Values.Take();
            bool isKnown = true;
            foreach (Formula arg in args)
            {
                Value value = arg.Run(frame);
                given.Add(value);
                isKnown &= value.IsKnown;
            }
            Value result = isKnown ? Finite(frame.State.Hosts[index](given)) : Value.Unknown;
            frame.State.Values.Return(given);
            return isBoolean && result.IsKnown ? (Value)(result.X != 0) : result;
        }

        Value Compute(Value a, Value b, Value c)
        {
            switch (op)
            {
                case Op.add: return new Value(a.X + b.X, a.Y + b.Y);
                case Op.subtract: return new Value(a.X - b.X, a.Y - b.Y);
                case Op.multiply: return new Value(a.X * b.X, a.Y * b.X);
                case Op.divide: return Divided(a, b.X);
                case Op.power: return Math.Pow(a.X, b.X);
                case Op.negate: return -a.X;
                case Op.less: return a.X < b.X;
                case Op.at_most: return a.X <= b.X;
                case Op.greater: return a.X > b.X;
                case Op.at_least: return a.X >= b.X;
                case Op.equal: return a.X == b.X && a.Y == b.Y;
                case Op.unequal: return a.X != b.X || a.Y != b.Y;
                case Op.not: return 1 - a.X;
                case Op.x: return a.X;
                case Op.y: return a.Y;
                case Op.min: return Math.Min(a.X, b.X);
                case Op.max: return Math.Max(a.X, b.X);
                case Op.abs: return Math.Abs(a.X);
                case Op.clamp: return Math.Min(Math.Max(a.X, b.X), c.X);
                case Op.mod: return Mod(a.X, b.X);
                case Op.remainder: return a.X % b.X;
                case Op.floor: return Math.Floor(a.X);
                case Op.ceil: return Math.Ceiling(a.X);
                case Op.sqrt: return Math.Sqrt(a.X);
                case Op.log: return Math.Log(a.X);
                case Op.exp: return Math.Exp(a.X);
                case Op.point: return new Value(a.X, b.X);
                default: return a.DistanceTo(b);
            }
        }

        Value Divided(Value a, double by) => isPoint ? new Value(a.X * (1 / by), a.Y * (1 / by)) : (Value)(a.X / by);

        static double Mod(double a, double b)
        {
            double rest = a % b;
            return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
        }

        static double Angle(Frame frame, int entity, Value point)
        {
            Value here = frame.Read(Field.Position, entity);
            double bearing = Math.Atan2(point.Y - here.Y, point.X - here.X) * (180 / Math.PI);
            return Math.Abs(Mod(bearing - frame.Read(Field.Heading, entity).X + 180, 360) - 180);
        }

        Value Consult(Frame frame, Value a, Value b, Value c)
        {
            State state = frame.State;
            Subject me = frame.Me;
            switch (op)
            {
                case Op.angle: return Angle(frame, me.Index, a);
                case Op.flank_angle: return Angle(frame, a.Index, b);
                case Op.time_unseen: return state.Game.TimeUnseen(me, frame.IsTruth, a);
                case Op.line_of_sight: return state.Game.LineOfSight(me, frame.IsTruth, a, b);
                case Op.path_length: return state.Game.PathLength(me, frame.IsTruth, a, b);
                case Op.terrain_at:
                    string terrain = state.Game.TerrainAt(me, frame.IsTruth, a);
                    return terrain == null ? double.NaN : terrain == "" ? Names.None : state.Config.Names.Code("terrain", terrain);
                case Op.height_at: return state.Game.HeightAt(me, frame.IsTruth, a);
                case Op.nearest_unexplored: return state.Game.NearestUnexplored(me, frame.IsTruth, a);
                case Op.explored: return state.Game.Explored(me, frame.IsTruth);
                case Op.is_a: return b.Index >= 0 && state.Config.TypeOf(a.Index).IsA[b.Index];
                case Op.stance: return state.Stance(a.Index, b.Index);
                case Op.is_ally: return state.Stance(a.Index, b.Index) == 1;
                case Op.is_enemy: return state.Stance(a.Index, b.Index) == 2;
                case Op.is_inside: return frame.IsInside(a.Index, b.Index);
                case Op.in_play: return state.InPlay(a.Index);
                case Op.is_wiped_out: return state.IsWipedOut(a.Index);
                case Op.answer: return frame.OwnFaction < 0 || a.Index < 0 || b.Index < 0 ? 0 : state.Answers[a.Index, frame.OwnFaction, b.Index];
                case Op.tribute_from: return frame.OwnFaction < 0 || a.Index < 0 ? 0 : state.Tribute[a.Index, frame.OwnFaction];
                case Op.cost: return state.Config.TypeOf(a.Index).Cost[index];
                case Op.can_afford: return CanAfford(frame, state.Config.TypeOf(a.Index).Cost);
                case Op.in_emergency: return me.Own.IsAlarmed || me.Shared.IsAlarmed;
                case Op.phase_time: return state.Since(me.Own.Phase >= 0 ? me.Own.Since : me.Shared.Phase >= 0 ? me.Shared.Since : state.Tick);
                case Op.has_key: return a.Index >= 0 && me.Holds(a.Index, state.Tick);
                case Op.acting_on: return IsActingOn(me, a.Index, state.Tick);
                case Op.can_move:
                case Op.could_move:
                    return Moves.Judge(frame, Way.Actor, me.Index, a.Index, args[1].isPoint ? Names.None : b.Index,
                        args[1].isPoint ? b : Value.Unknown, c.X, op == Op.can_move).IsAllowed;
                case Op.can_move_at:
                case Op.could_move_at:
                    Value spot = args[3].Run(frame);
                    if (!spot.IsKnown) return Value.Unknown;
                    return Moves.Judge(frame, Way.Actor, me.Index, a.Index, b.Index, spot, c.X, op == Op.can_move_at).IsAllowed;
            }
            if (a.Index < 0) return Value.Unknown;
            Doing doing = me.Doings[a.Index];
            if (op == Op.last_failure) return doing.Failure;
            if (op == Op.running_for) return doing.IsRunning ? state.Since(doing.Started) : 0;
            return doing.IsRunning ? 0 : doing.LastRan == Names.Never ? NeverRan : state.Since(doing.LastRan);
        }

        /// <summary>A solo that has just completed counts until its cycle picks another, so that repeating it is no break.</summary>
        static bool IsActingOn(Subject agent, int entity, int tick)
        {
            foreach (Doing doing in agent.Doings)
            {
                bool hasCompleted = doing.Outcome == Outcome.Completed && doing.LastRan >= tick - 1;
                bool isUndecided = doing.Parent == Names.None && agent.Solos[(int)doing.Cycle] == Names.None;
                if (doing.Target == entity && (doing.IsRunning || (hasCompleted && isUndecided))) return true;
            }
            return false;
        }

        static double CanAfford(Frame frame, double[] cost)
        {
            double answer = 1;
            for (int stock = 0; stock < cost.Length; stock++)
            {
                if (cost[stock] == 0) continue;
                Value held = frame.Read(stock, frame.OwnFaction);
                if (held.X < cost[stock]) return 0;
                if (!held.IsKnown) answer = double.NaN;
            }
            return answer;
        }

        bool IsMember(Frame frame, int member, int box)
        {
            if (op == Op.factions || op == Op.known_and_self) return true;
            if (op == Op.known) return member != frame.Me.Index;
            bool isInside = op == Op.contents ? frame.Read(Field.Container, member).X == box : frame.IsInside(member, box);
            return box != Names.None && isInside && frame.Read(Field.Missing, member).X != 1;
        }

        Value Aggregate(Frame frame)
        {
            Formula source = args[0];
            int box = source.args.Length > 0 ? source.args[0].Run(frame).Index : Names.None;
            int known = 0, unknown = 0, ones = 0, best = Names.None, place = frame.Depth++;
            double x = 0, y = 0, least = double.NaN, most = double.NaN;
            foreach (int member in source.op == Op.factions ? frame.State.Factions : frame.Known)
            {
                frame.Variables[place] = member;
                if (!source.IsMember(frame, member, box) || !args[2].Holds(frame)) continue;
                Value value = args[1].Run(frame);
                if (!value.IsKnown) { unknown++; continue; }
                known++;
                x += value.X;
                y += value.Y;
                if (value.X == 1) ones++;
                if (!(value.X >= least)) least = value.X;
                if (!(value.X <= most)) { most = value.X; best = member; }
            }
            frame.Depth--;
            switch (op)
            {
                case Op.count_over: return ones;
                case Op.sum_over: return Finite(x);
                case Op.min_over: return least;
                case Op.max_over: return most;
                case Op.any_over: return ones > 0 ? 1 : unknown > 0 ? double.NaN : 0;
                case Op.all_over: return ones < known ? 0 : unknown > 0 ? double.NaN : 1;
                case Op.best_over: return known > 0 ? best : double.NaN;
                default: return Finite(Divided(new Value(x, y), known));
            }
        }
    }
}
