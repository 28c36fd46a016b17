namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>The places that an agent is offered, and those that its teammates have reserved.</summary>
    sealed class Candidates
    {
        struct Offer { public long Code; public double Farness; }
        struct Reservation { public int Started, Holder, Behavior, Target, Side; public Value Point; public double Radius; public bool IsLate; }

        static readonly Comparison<Offer> NearestFirst = (a, b) => a.Farness != b.Farness ? a.Farness.CompareTo(b.Farness) : a.Code.CompareTo(b.Code);
        static readonly Comparison<Reservation> OldestFirst = (a, b) => a.Started != b.Started ? a.Started.CompareTo(b.Started) : a.Holder.CompareTo(b.Holder);

        readonly State state;
        readonly bool asksGame, gameKnowsGround;
        readonly List<Value> points = new List<Value>();
        readonly List<Offer> offers = new List<Offer>();
        readonly List<int> listed = new List<int>();
        readonly List<Reservation> reservations = new List<Reservation>();

        public Candidates(State state)
        {
            this.state = state;
            if (Array.IndexOf(state.Config.Queries, "candidate_places") < 0) return;
            asksGame = Runtime.Overrides(state.Game, "candidate_places");
            gameKnowsGround = Runtime.Overrides(state.Game, "can_stand");
        }

        /// <summary>A game that supplies all candidates itself need not say.</summary>
        bool CanStand(Frame frame, long code) => !gameKnowsGround || state.Game.CanStand(frame.Me, frame.IsTruth, PlaceTable.PointAt(code));

        /// <summary>Such a place stays on offer when the area moves on, so that momentum keeps it.</summary>
        bool IsHeadedFor(Frame frame, Behavior behavior, int target)
        {
            Doing doing = frame.Me.Doings[behavior.Index];
            return doing.IsRunning && doing.Target == target && target >= PlaceTable.First && CanStand(frame, state.Places.CodeOf(target));
        }

        public bool Includes(Frame frame, Behavior behavior, int target) =>
            target >= PlaceTable.First && (IsHeadedFor(frame, behavior, target) || Of(frame, behavior).Contains(target));

        /// <summary>The nearest first, so that it wins a tie. The list is good until the next call.</summary>
        public List<int> Of(Frame frame, Behavior behavior)
        {
            offers.Clear();
            listed.Clear();
            Value here = frame.Read(Field.Position, frame.Me.Index);
            if (!here.IsKnown) here = 0;
            OfferAround(frame, behavior, here);
            int current = frame.Me.Doings[behavior.Index].Target;
            if (IsHeadedFor(frame, behavior, current)) Add(state.Places.CodeOf(current), here);
            offers.Sort(NearestFirst);
            for (int at = 0; at < offers.Count; at++)
                if (at == 0 || offers[at].Code != offers[at - 1].Code) listed.Add(state.Places.TargetFor(offers[at].Code));
            return listed;
        }

        void OfferAround(Frame frame, Behavior behavior, Value here)
        {
            frame.Variables[1] = frame.Me.Index;
            Value centre = behavior.Places.Around.Run(frame);
            if (!(centre.DistanceTo(0) < 1e9)) return;
            points.Clear();
            bool areSupplied = asksGame && state.Game.CandidatePlaces(frame.Me, frame.IsTruth, behavior, centre, points);
            if (!areSupplied)
            {
                points.Clear();
                behavior.Places.LayOut(centre, points);
            }
            foreach (Value point in points)
            {
                long code = PlaceTable.CodeAt(point);
                if (code != PlaceTable.NoCode && (areSupplied || CanStand(frame, code))) Add(code, here);
            }
        }

        void Add(long code, Value here)
        {
            Value point = PlaceTable.PointAt(code);
            double dx = point.X - here.X;
            double dy = point.Y - here.Y;
            offers.Add(new Offer { Code = code, Farness = dx * dx + dy * dy });
        }

        static bool Clashes(Reservation held, int agent, int side, Value point, double radius) =>
            held.Side == side && held.Holder != agent && held.Point.DistanceTo(point) < Math.Max(held.Radius, radius) - PlaceLayout.Slack;

        /// <summary>Whether a teammate had a place too near this one when the tick's decisions began.</summary>
        public bool IsReserved(Frame frame, Behavior behavior, int target)
        {
            if (target < PlaceTable.First || reservations.Count == 0) return false;
            int side = frame.OwnFaction;
            Value point = state.Places.PointOf(target);
            foreach (Reservation held in reservations)
                if (!held.IsLate && Clashes(held, frame.Me.Index, side, point, behavior.Places.Reserve)) return true;
            return false;
        }

        /// <summary>Before anyone decides, whoever was too late for a place fails, as when two agents chose on one tick.</summary>
        public void SettleReservations()
        {
            reservations.Clear();
            foreach (Behavior behavior in state.Config.Behaviors)
                if (behavior.Places != null && behavior.Places.Reserve > 0) NoteReservations(behavior);
            if (reservations.Count == 0) return;
            reservations.Sort(OldestFirst);
            for (int at = 0; at < reservations.Count; at++)
            {
                Reservation own = reservations[at];
                for (int older = 0; older < at; older++) own.IsLate |= Clashes(reservations[older], own.Holder, own.Side, own.Point, own.Radius);
                reservations[at] = own;
            }
            foreach (Behavior behavior in state.Config.Behaviors)
                foreach (Reservation each in reservations)
                {
                    Subject holder = state.Subjects[each.Holder];
                    // A goal that failed has taken its children with it.
                    if (each.IsLate && each.Behavior == behavior.Index && holder.Doings[behavior.Index].IsRunning)
                        Lifecycle.Fail(state, holder, behavior, each.Target, "reserved");
                }
        }

        void NoteReservations(Behavior behavior)
        {
            foreach (Subject holder in state.Subjects)
            {
                Doing doing = holder.Doings[behavior.Index];
                if (!doing.IsRunning || doing.Target < PlaceTable.First) continue;
                using (Frame frame = Frame.Of(state, holder, holder.Index))
                    reservations.Add(new Reservation
                    {
                        Started = doing.Started, Holder = holder.Index, Behavior = behavior.Index, Target = doing.Target,
                        Side = frame.OwnFaction, Point = state.Places.PointOf(doing.Target), Radius = behavior.Places.Reserve,
                    });
            }
        }
    }
}
