namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Whether a move is allowed, on the truth or on an agent's beliefs.</summary>
    static class Moves
    {
        const int None = Names.None;

        /// <summary>The first check that fails. The point is in the destination, or with none in the open world. An unknown amount means all.</summary>
        public static Refusal Judge(Frame outer, Way way, int mover, int thing, int destination, Value point, double amount, bool withReach)
        {
            using (Frame frame = Frame.Of(outer.State, outer.Me, mover, outer.View))
            {
                int container = frame.Read(Field.Container, thing).Index;
                frame.Variables[2] = thing;
                frame.Variables[3] = container;
                frame.Variables[4] = destination;
                frame.Depth = 5;
                frame.Amount = double.IsNaN(amount) ? frame.Read(Field.Amount, thing).X : amount;
                frame.Spot = point.IsKnown ? point : NearestSpot(frame, thing, destination);
                bool acts = way == Way.Actor, hasMover = acts || way == Way.Walk, isSimulated = acts || way == Way.Simulation;
                var found = new Refusal();
                bool isRefused =
                    (acts && Fails(ref found, "mover", Constraint(frame, mover, 0, hasMover)))
                    || (acts && Fails(ref found, "reach_thing", Reach(frame, mover, thing, Value.Unknown, withReach, true)))
                    || (isSimulated && Fails(ref found, "move", Constraint(frame, thing, 1, hasMover)))
                    || (isSimulated && Fails(ref found, "contain", Constraint(frame, container, 2, hasMover)))
                    || (acts && Fails(ref found, "reach_destination", Reach(frame, mover, destination, point, withReach, false)))
                    || (way != Way.Forced && destination != container && Fails(ref found, "destination", Constraint(frame, destination, 3, hasMover)))
                    || (way != Way.Walk && Fails(ref found, "structure", Structure(frame, acts, mover, thing, destination, point)));
                return isRefused ? found : new Refusal();
            }
        }

        /// <summary>Where a thing goes if no point is given: the nearest place where it fits in a room, or else the middle.</summary>
        static Value NearestSpot(Frame frame, int thing, int destination)
        {
            Value middle = frame.Read(Field.Position, destination);
            if (destination == None || !frame.State.Subjects[destination].HasRoom) return middle;
            double farthest = frame.Read(Field.Radius, destination).X;
            if (frame.Read(Field.Container, thing).X != destination) farthest = Math.Max(farthest - frame.Read(Field.Radius, thing).X, 0);
            Value from = frame.Read(Field.Position, thing);
            double share = Math.Min(farthest / Math.Max(from.DistanceTo(middle), 1e-12), 1);
            return new Value(middle.X + (from.X - middle.X) * share, middle.Y + (from.Y - middle.Y) * share);
        }

        static bool Fails(ref Refusal found, string check, string message)
        {
            found = new Refusal { Check = check, Message = message };
            return message != null;
        }

        static string Constraint(Frame frame, int owner, int slot, bool hasMover)
        {
            int constraint = (owner == None ? frame.State.Config.OpenWorld : frame.State.Subjects[owner].Constraints)[slot];
            if (constraint == None) return null;
            foreach (Condition condition in frame.State.Config.Constraints[constraint])
                if (condition.Formula != null && (hasMover || !condition.NeedsMover) && !condition.Formula.Holds(frame)) return condition.Message;
            return null;
        }

        static string Reach(Frame frame, int mover, int goal, Value point, bool withReach, bool isThing)
        {
            List<int> aroundGoal = frame.Containers(goal), aroundMover = frame.Containers(mover);
            string fault = withReach && !aroundGoal.Contains(mover) ? Distance(frame, mover, goal, point, aroundGoal, isThing) : null;
            foreach (int box in aroundGoal) fault = fault ?? Crossing(frame, box, mover, aroundMover, false);
            if (!isThing) fault = fault ?? Crossing(frame, goal, mover, aroundMover, true);
            foreach (int box in aroundMover) fault = fault ?? Crossing(frame, box, goal, aroundGoal, true);
            frame.State.Indexes.Return(aroundMover);
            frame.State.Indexes.Return(aroundGoal);
            return fault;
        }

        static string Distance(Frame frame, int mover, int goal, Value point, List<int> aroundGoal, bool isThing)
        {
            bool isPoint = goal == None || point.IsKnown;
            Value here = frame.Read(Field.Position, mover), there = isPoint ? point : frame.Read(Field.Position, goal);
            double edge = isPoint ? 0 : frame.Read(Field.Radius, goal).X, reach = frame.State.Subjects[mover].Archetype?.Reach ?? 0;
            // What lies in a container with no room is as near as that container's edge.
            foreach (int box in aroundGoal)
            {
                if (frame.State.Subjects[box].HasRoom) continue;
                if (double.IsNaN(edge) || frame.Read(Field.Radius, box).X > edge) edge = frame.Read(Field.Radius, box).X;
            }
            if (!(there.DistanceTo(here) - frame.Read(Field.Radius, mover).X - edge <= reach + 1e-6))
                return isThing ? "The thing is out of reach." : "The destination is out of reach.";
            if (frame.State.Game.LineOfSight(frame.Me, frame.IsTruth, here, there)) return null;
            return isThing ? "The thing is behind a wall." : "The destination is behind a wall.";
        }

        static string Crossing(Frame frame, int box, int otherEnd, List<int> aroundOtherEnd, bool mayBeInventory)
        {
            if (box == None || box == otherEnd || aroundOtherEnd.Contains(box)) return null;
            if (frame.Read(Field.Closed, box).X == 1) return "A closed container is in the way.";
            return frame.State.Subjects[box].Domain == Domain.Inventory && !mayBeInventory ? "Someone else is carrying it." : null;
        }

        static bool IsSolid(Frame frame, int index) => index >= frame.State.FirstEntity && frame.State.Subjects[index].Expires == Names.Forever;

        static bool IsPresent(Frame frame, int index)
        {
            bool isPresent = IsSolid(frame, index) && frame.Read(Field.Gone, index).X == 0
                && frame.Read(Field.Stationed, index).X == 0 && frame.Read(Field.Missing, index).X != 1;
            List<int> boxes = frame.Containers(index);
            foreach (int box in boxes) isPresent &= frame.Read(Field.Stationed, box).X != 1;
            frame.State.Indexes.Return(boxes);
            return isPresent;
        }

        static string Structure(Frame frame, bool acts, int mover, int thing, int destination, Value point)
        {
            if (!IsPresent(frame, thing)) return "The thing is not in the world.";
            if (acts && IsSolid(frame, mover) && !IsPresent(frame, mover)) return "The mover is not on the map.";
            if (acts && destination == None && mover == thing && point.IsKnown && !frame.State.Game.CanStand(frame.Me, frame.IsTruth, point))
                return "It cannot stand there.";
            if (destination == None ? !point.IsKnown : !IsPresent(frame, destination) || frame.State.Subjects[destination].Domain == Domain.Nothing)
                return "The destination cannot hold anything.";
            if (destination != None && point.IsKnown)
            {
                if (!frame.State.Subjects[destination].HasRoom) return "The destination has no room for positions.";
                if (!(point.DistanceTo(frame.Read(Field.Position, destination)) <= frame.Read(Field.Radius, destination).X + 1e-6))
                    return "The spot is outside the destination.";
            }
            if (destination != None && (destination == thing || frame.IsInside(destination, thing))) return "Nothing can go inside itself.";
            bool isWhole = frame.Amount >= 1 && frame.Amount <= frame.Read(Field.Amount, thing).X && frame.Amount % 1 == 0;
            return isWhole ? null : "The amount must be a whole number from one to as many as there are.";
        }
    }
}
