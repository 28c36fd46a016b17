namespace Mindbench
{
    using System;

    /// <summary>
    /// Any value: a number, 0 or 1, the index of a name or an entity with -1 for none, or a point. NaN is unknown.
    /// </summary>
    public struct Value
    {
        public readonly double X, Y;
        public static readonly Value Unknown = new Value(double.NaN, double.NaN);

        public Value(double x, double y) { X = x; Y = y; }
        public bool IsKnown => !double.IsNaN(X);
        internal int Index => IsKnown ? (int)X : -1;
        public static implicit operator Value(double number) => new Value(number, 0);
        public static implicit operator Value(bool flag) => new Value(flag ? 1 : 0, 0);

        public double DistanceTo(Value other) => Math.Sqrt((X - other.X) * (X - other.X) + (Y - other.Y) * (Y - other.Y));
    }

    public enum Cycle { Update, Fixed }
    public enum Sense { Self, Sight, Hearing, Experience, Start, Planted }
    public enum Domain { Nothing, OpenContainer, ClosedContainer, Inventory }
}
