namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using Mindbench.Internal;

    /// <summary>Where the places lie that a behavior is aimed at.</summary>
    public sealed class PlaceLayout
    {
        /// <summary>So that rounding never decides about a point that is just on an edge.</summary>
        internal const double Slack = 1e-6;
        const int MostPlaces = 10000;

        /// <summary>In metres. Reserve is 0 if the behavior reserves nothing.</summary>
        public readonly double Radius, Inner, Spacing, Reserve;
        /// <summary>0 for a grid.</summary>
        public readonly int Rings;
        internal readonly Formula Around;

        internal PlaceLayout(Part part, Names names)
        {
            Around = new Formula(part["around"], names);
            Radius = part["radius"].Number;
            Inner = part["inner"].Number;
            Spacing = part["spacing"].Number;
            Rings = part["pattern"].OneOf("grid", "rings") == "rings" ? (int)part["rings"].Number : 0;
            Reserve = part["reserve"].IsNull ? 0 : part["reserve"].Number;
            if (Inner < 0 || Inner > Radius || Radius > 1000 || Spacing < 0.1 || Rings < 0 || Rings > 50)
                throw part.Fault("has a radius, a spacing or a number of rings that is out of range");
            double count = Rings > 0 ? Radius / Spacing * Rings : (Radius * Radius - Inner * Inner) / (Spacing * Spacing);
            if (count > MostPlaces) throw part.Fault("has too many places");
        }

        double Origin => Math.Min(Spacing, 1) / 2;
        double StepTo(double coordinate, double pitch) => Math.Floor((coordinate - Origin) / pitch + 0.5 + Slack);

        /// <summary>Adds points of the grid that is fixed in the world, whatever the terrain.</summary>
        internal void LayOut(Value centre, List<Value> found)
        {
            if (Rings > 0) OnRings(centre, found);
            else OnGrid(centre, found);
        }

        void OnGrid(Value centre, List<Value> found)
        {
            for (double row = StepTo(centre.Y - Radius, Spacing); row <= StepTo(centre.Y + Radius, Spacing); row++)
            {
                double y = row * Spacing + Origin;
                double half = Math.Sqrt(Math.Max((Radius + Slack) * (Radius + Slack) - (y - centre.Y) * (y - centre.Y), 0));
                double column = StepTo(centre.X - half, Spacing);
                while (column <= StepTo(centre.X + half, Spacing))
                {
                    var point = new Value(column * Spacing + Origin, y);
                    double distance = point.DistanceTo(centre);
                    if (distance >= Inner - Slack && distance <= Radius + Slack) found.Add(point);
                    column += Math.Max(1, Math.Floor((Inner - distance) / Spacing));
                }
            }
        }

        /// <summary>Each point is moved to the nearest of the world's grid, which for rings is at most a metre wide.</summary>
        void OnRings(Value centre, List<Value> found)
        {
            double pitch = Math.Min(Spacing, 1);
            for (int ring = 1; ring <= Rings; ring++)
            {
                double reach = Inner + (Radius - Inner) * ring / Rings;
                double count = Math.Max(1, Math.Ceiling(2 * Math.PI * reach / Spacing));
                for (int step = 0; step < count; step++)
                {
                    double angle = 2 * Math.PI * step / count;
                    double column = StepTo(centre.X + reach * Math.Cos(angle), pitch);
                    double row = StepTo(centre.Y + reach * Math.Sin(angle), pitch);
                    found.Add(new Value(column * pitch + Origin, row * pitch + Origin));
                }
            }
        }
    }
}
