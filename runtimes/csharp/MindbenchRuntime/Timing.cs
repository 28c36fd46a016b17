namespace Mindbench.Internal
{
    using System;

    /// <summary>
    /// Time between ticks, by which repeated acts keep their pace at any tick length. A moment is a time counted in ticks,
    /// which need not be whole. What falls due at a moment happens on the first tick at or after it. The lag is how much
    /// too late that is, and whatever is timed next is that much shorter.
    /// </summary>
    static class Timing
    {
        const double Slack = 1e-6;

        /// <summary>Whole where only rounding kept it from that, as with 0.3 / 0.1.</summary>
        public static double Snapped(double moment) => Math.Abs(moment - Math.Round(moment)) < Slack ? Math.Round(moment) : moment;

        public static double Fraction(double ticks) => ticks - Math.Floor(ticks);

        /// <summary>No more than one whole tick is ever made up, so that each duration stays within a tick of its length.</summary>
        public static double Capped(double lag) => lag < 2 ? lag : 1 + Fraction(lag);

        /// <summary>The latest multiple of a period. It is due if it is later than the tick before.</summary>
        public static double LatestBeat(double now, double period) => Snapped(Math.Floor((now + Slack) / period) * period);
    }
}
